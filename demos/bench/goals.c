#include "goals.h"

#define BIG_SORT "sort --count 2^28"

const goal GOALS[] = {
    {"sort 2^28 u32, uniform", BIG_SORT, "CUB", 1.6, 2.2, .must_on_h200 = 1.8},
    {"sort 2^28 u32 with u32 values", BIG_SORT " --values u32", "CUB", 1.3, 1.7},
    {"sort 2^28 u64", BIG_SORT " --type u64", "CUB", 2.2, 3},
    {"sort 2^28 u64 with u32 values", BIG_SORT " --type u64 --values u32", "CUB", 2.2, 3},
    {"sort 2^28 f32, normal", BIG_SORT " --type f32 --dist normal", "CUB", 1.2, 1.7},
    {"sort 2^28 u32, below 2^16", BIG_SORT " --dist below:16", "CUB", 1.8, 3},
    {"sort 2^28 u32, below 16", BIG_SORT " --dist below:4", "CUB", 2.3, 5},
    {"sort 2^28 u32, AND of 3 words", BIG_SORT " --dist and:3", "CUB", 1.2, 1.5},
    {"sort 2^28 u32, Zipf", BIG_SORT " --dist zipf", "CUB", 1.2, 1.5},
    {"sort 2^28 u32, sorted", BIG_SORT " --dist sorted", "CUB", 1.2, 1.5},
    {"sort 2^28 u32, reversed", BIG_SORT " --dist reversed", "CUB", 1.2, 1.5},
    {"sort 2^28 u32, one outlier", BIG_SORT " --dist outlier", "CUB", 1.2, 1.5},
    {"sort a real file as u32", "sort", "CUB", 1.2, 1.5, .takes_input = true},

    {"sort small u32", "sort --count 2^10..2^13", "CUB", 1, 1.3},
    {"sort medium u32", "sort --count 2^14..2^20", "CUB", 1.3, 2},
    {"sort large u32", "sort --count 2^21..2^24", "CUB", 1, 1.3},

    {"segmented sort 2^26 u32, segments of 32", "segmented-sort --count 2^26 --segment-length 32",
     "CUB", 1.5},
    {"segmented sort 2^26 u32, segments of 1,024",
     "segmented-sort --count 2^26 --segment-length 1024", "CUB", 3},
    {"segmented sort 2^26 u32, segments of 65,536",
     "segmented-sort --count 2^26 --segment-length 65536", "CUB", 1.2},
    {"top 1,000 of 2^28 u32", "top-k --count 2^28", "adl_sort", 4},

    {"histogram 2^30 u8, uniform", "histogram --count 2^30 --type u8", "read", 0.9, 0.97, SHARE},
    {"histogram 2^30 u8, all equal", "histogram --count 2^30 --type u8 --dist equal", "read", 0.9,
     0.97, SHARE},
    {"histogram 2^28 u32, 256 bins, uniform", "histogram --count 2^28", "read", 0.9, 0.97, SHARE},
    {"histogram 2^28 u32, 256 bins, all equal", "histogram --count 2^28 --dist equal", "read", 0.9,
     0.97, SHARE},
    {"histogram 2^28 u32, 4,096 bins, uniform", "histogram --count 2^28 --bins 4096", "read", 0.9,
     0.97, SHARE},
    {"histogram 2^28 u32, 4,096 bins, all equal", "histogram --count 2^28 --bins 4096 --dist equal",
     "read", 0.9, 0.97, SHARE},
    {"histogram 2^28 u32, 65,536 bins", "histogram --count 2^28 --bins 65536", "CUB", 10, 25},

    {"fill 2^28 u32", "fill --count 2^28", "cudaMemset", 0.95, .kind = SHARE},
    {"copy 2^28 u32", "copy --count 2^28", "cudaMemcpy", 0.95, .kind = SHARE},
    {"scan 2^28 u32", "scan --count 2^28", "CUB", 1, 1.1},
    {"select half of 2^28 u32", "select --count 2^28", "CUB", 1, 1.1},
    {"run-length encode 2^28 u32", "run-length --count 2^28", "CUB", 0.95},
    {"reduce 2^28 u32", "reduce --count 2^28", "CUB", 0.97},

    {"adl_sort_array, 2^28 u32, with transfers", "sort-array --count 2^28", "cudaMemcpy + CUB", 1.5,
     3},
    {"portable row: sort 2^28 u32", BIG_SORT " --peers boost", "Boost.Compute", 4, 6,
     .environment = "ADL_TUNING=gpu ADL_WARP=local"},
    {"two CPU cores, PoCL: sort 2^24 u32", "sort --count 2^24 --peers vqsort --device portable",
     "vqsort", 2, 3, .environment = "POCL_MAX_PTHREAD_COUNT=2 POCL_CPU_MAX_CU_COUNT=2",
     .on_two_cores = true},
    {"second start: first sort of 2^20 u32", "startup", "opening the device", 0.1,
     .kind = SECOND_START, .environment = ""},
};
const size_t GOAL_COUNT = sizeof GOALS / sizeof *GOALS;
