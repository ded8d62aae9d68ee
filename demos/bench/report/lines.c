/* Lines with the same keys stand together, so that the keys are made once. */
#include "report/lines.h"

#include "harness/host.h"

#define REAL_SORT "sort --count 2^27"
#define BIG_SORT "sort --count 2^28"

static const report_line REAL_64[] = {
    {"u64 uniform, for comparison", REAL_SORT " --type u64", {"CUB"}, .is_baseline = true},
    {"f64 in [0, 1)", REAL_SORT " --type f64", {"CUB"}},
    {"f64 normal", REAL_SORT " --type f64 --dist normal", {"CUB"}},
    {"f64 prices", REAL_SORT " --type f64 --dist prices", {"CUB"}},
    {"u64 time stamps", REAL_SORT " --type u64 --dist timestamps", {"CUB"}},
    {"u64 time stamps, nearly sorted", REAL_SORT " --type u64 --dist arrivals", {"CUB"}},
    {"i64 normal, deviation 1,000", REAL_SORT " --type i64 --dist deltas", {"CUB"}},
    {"u64 hashes of Zipf ids", REAL_SORT " --type u64 --dist hashes", {"CUB"}},
    {"a text, 8 bytes at each position", "sort --type u64", {"CUB"}, .source = TEXT_FILE},
    {"a real file as u64", "sort --type u64", {"CUB"}, .source = INPUT_FILE},
};

static const report_line REAL_32[] = {
    {"u32 uniform, for comparison", REAL_SORT, {"CUB"}, .is_baseline = true},
    {"f32 in [0, 1)", REAL_SORT " --type f32", {"CUB"}},
    {"f32 normal", REAL_SORT " --type f32 --dist normal", {"CUB"}},
    {"u32 permutation", REAL_SORT " --dist permutation", {"CUB"}},
    {"u32 below 10^6", REAL_SORT " --dist ids", {"CUB"}},
};

static const report_line MORE_SHAPES[] = {
    {"u64 Morton codes of clustered points", REAL_SORT " --type u64 --dist morton", {"CUB"}},
    {"u64 edges of a power-law graph", REAL_SORT " --type u64 --dist edges", {"CUB"}},
    {"u64, 100 values", REAL_SORT " --type u64 --dist few", {"CUB"}},
};

static const report_line WORST[] = {
    {"2^24 f32, runs of 70", "sort --count 2^24 --type f32 --dist runs", {"CUB"}},
    {"2^27 f32, runs of 70", REAL_SORT " --type f32 --dist runs", {"CUB"}},
    {"2^24 u32, runs of 70", "sort --count 2^24 --dist runs", {"CUB"}},
    {"2^24 f64, runs of 70", "sort --count 2^24 --type f64 --dist runs", {"CUB"}},
    {"2^27 f32, 220,000 values", REAL_SORT " --type f32 --dist few:220000", {"CUB"}},
    {"2^24 f32, crowds", "sort --count 2^24 --type f32 --dist crowds", {"CUB"}},
    {"2^24 f64, crowds", "sort --count 2^24 --type f64 --dist crowds", {"CUB"}},
};

static const report_line SPLATS[] = {
    {"splats with u32 values",
     "sort --type u64 --values u32 --dist splats --count 2^20 --count 2^22 --count 2^24",
     {"CUB"}},
};

static const report_line SIZES[] = {
    {"sort small", "sort --count 2^10..2^13", {"CUB"}},
    {"sort medium", "sort --count 2^14..2^20", {"CUB"}},
    {"sort large", "sort --count 2^21..2^24", {"CUB"}},
};

static const report_line UNIFORM[] = {
    {"sort 2^28 u32, uniform", BIG_SORT, {"CUB"}},
    {"sort 2^28 u32 with u32 values", BIG_SORT " --values u32", {"CUB"}},
    {"sort 2^28 u64", BIG_SORT " --type u64", {"CUB"}},
    {"sort 2^28 u64 with u32 values", BIG_SORT " --type u64 --values u32", {"CUB"}},
    {"sort 300,000,007 u32", "sort --count 300000007", {"CUB"}},
    {"sort 2^30 u32", "sort --count 2^30", {"CUB"}},
    {"sort 2^29 u64", "sort --count 2^29 --type u64", {"CUB"}},
};

static const report_line PATTERNS[] = {
    {"sort 2^28 u32, sorted", BIG_SORT " --dist sorted", {"CUB"}},
    {"sort 2^28 u32, reversed", BIG_SORT " --dist reversed", {"CUB"}},
    {"sort 2^28 f32, normal", BIG_SORT " --type f32 --dist normal", {"CUB"}},
    {"sort 2^28 u32, below 2^16", BIG_SORT " --dist below:16", {"CUB"}},
    {"sort 2^28 u32, below 16", BIG_SORT " --dist below:4", {"CUB"}},
    {"sort 2^28 u32, AND of 3 words", BIG_SORT " --dist and:3", {"CUB"}},
    {"sort 2^28 u32, Zipf", BIG_SORT " --dist zipf", {"CUB"}},
    {"sort 2^28 u32, one outlier", BIG_SORT " --dist outlier", {"CUB"}},
    {"sort 2^28 u32, half of them equal", BIG_SORT " --dist heavy:50", {"CUB"}},
    {"sort 2^28 u32, top two bytes equal", BIG_SORT " --dist twin-bytes", {"CUB"}},
    {"sort a real file as u32", "sort", {"CUB"}, .source = INPUT_FILE},
};

#define SEGMENTS " --count 2^26 --segment-length "

static const report_line SEGMENTED[] = {
    {"segmented sort 2^26 u32, segments of 32", "segmented-sort" SEGMENTS "32", {"CUB"}},
    {"segmented sort 2^26 u32, segments of 1,024", "segmented-sort" SEGMENTS "1024", {"CUB"}},
    {"segmented sort 2^26 u32, segments of 65,536", "segmented-sort" SEGMENTS "65536", {"CUB"}},
    {"segmented scan 2^26 u32, segments of 32", "segmented-scan" SEGMENTS "32", {"CUB"}},
    {"segmented scan 2^26 u32, segments of 1,024", "segmented-scan" SEGMENTS "1024", {"CUB"}},
    {"segmented scan 2^26 u32, segments of 65,536", "segmented-scan" SEGMENTS "65536", {"CUB"}},
    {"segmented reduce 2^26 u32, segments of 32", "segmented-reduce" SEGMENTS "32", {"CUB"}},
    {"segmented reduce 2^26 u32, segments of 1,024", "segmented-reduce" SEGMENTS "1024", {"CUB"}},
    {"segmented reduce 2^26 u32, segments of 65,536", "segmented-reduce" SEGMENTS "65536", {"CUB"}},
    {"segmented reduce 2^26 u32, mixed", "segmented-reduce --count 2^26 --only mixed", {"CUB"}},
};

#define BYTES "histogram --count 2^30 --type u8"
#define WORDS "histogram --count 2^28"

static const report_line HISTOGRAMS[] = {
    {"histogram 2^30 u8, uniform", BYTES, {"CUB reduce"}},
    {"histogram 2^30 u8, all equal", BYTES " --dist equal", {"CUB reduce"}},
    {"histogram 2^28 u32, 256 bins, all equal", WORDS " --dist equal", {"CUB reduce"}},
    {"histogram 2^28 u32, 4,096 bins, all equal",
     WORDS " --bins 4096 --dist equal",
     {"CUB reduce"}},
    {"histogram 2^28 u32, 256 bins, uniform", WORDS, {"CUB reduce"}},
    {"histogram 2^28 u32, 4,096 bins, uniform", WORDS " --bins 4096", {"CUB reduce"}},
    {"histogram 2^28 u32, 65,536 bins", WORDS " --bins 65536", {"CUB"}},
    {"histogram 2^28 u32 below 2^16, 65,536 bins", WORDS " --bins 65536 --dist below:16", {"CUB"}},
};

#define SEARCH "search --count 2^26"

static const report_line SEARCHES[] = {
    {"search 2^26 u32, uniform in uniform", SEARCH, {"Thrust"}},
    {"search 2^26 u32, clusters in uniform", SEARCH " --dist clusters", {"Thrust"}},
    {"search 2^26 u32, sorted in uniform", SEARCH " --dist sorted", {"Thrust"}},
    {"search 2^26 u32, normal in normal", SEARCH " --dist normal --haystack normal", {"Thrust"}},
    {"search 2^26 u32, clusters in clusters",
     SEARCH " --dist clusters --haystack clusters",
     {"Thrust"}},
    {"cell table of 2^26 u32, 2^20 cells", "cell-table --count 2^26", {"Thrust"}},
};

#define NORMAL " --type f32 --dist normal"

static const report_line OTHERS[] = {
    {"top 1,000 of 2^28 u32", "top-k --count 2^28", {"CUB", "adl_sort"}},
    {"top 50 of 131,072 f32", "top-k" NORMAL " --count 2^17 --top 50", {"read"}},
    {"top 50 of 64 rows of 131,072",
     "top-k" NORMAL " --count 2^23 --segment-length 2^17 --top 50",
     {"read"}},
    {"top 50 of 4,096 rows of 4,096",
     "top-k" NORMAL " --count 2^24 --segment-length 4096 --top 50",
     {"read"}},
    {"top 1,024 of 2,048 rows of 131,072",
     "top-k" NORMAL " --count 2^28 --segment-length 2^17 --top 1024",
     {"read"}},
    {"top 8 of 2^20 rows of 256",
     "top-k" NORMAL " --count 2^28 --segment-length 256 --top 8",
     {"read"}},
    {"median of 2^28 f32", "nth" NORMAL " --count 2^28", {"adl_sort"}},
    {"99 percentiles of 2^28 f32", "nth" NORMAL " --count 2^28 --bins 100", {"adl_sort"}},
    {"fill 2^28 u32", "fill --count 2^28", {"cudaMemset"}},
    {"copy 2^28 u32", "copy --count 2^28", {"cudaMemcpy"}},
    {"scan 2^28 u32", "scan --count 2^28", {"CUB"}},
    {"reduce 2^28 u32", "reduce --count 2^28", {"CUB"}},
    {"select half of 2^28 u32", "select --count 2^28", {"CUB"}},
    {"partition 2^28 u32", "partition --count 2^28", {"CUB"}},
    {"unique 2^28 u32", "unique --count 2^28", {"CUB"}},
    {"run-length encode 2^28 u32", "run-length --count 2^28", {"CUB"}},
    {"reduce by key 2^28 u32", "reduce-by-key --count 2^28", {"CUB"}},
    {"merge 2^28 u32", "merge --count 2^28", {"CUB"}},
    {"transform 2^28 u32", "transform --count 2^28", {"copy"}},
    {"expand to 2^28 places", "expand --count 2^28", {"copy"}},
    {"join 10^7 with 10^7 i64", "join --type i64 --count 10000000", {"copy"}},
    {"gather 2^26 u32", "gather --count 2^26", {"Thrust"}},
    {"scatter 2^26 u32", "scatter --count 2^26", {"Thrust"}},
};

#define STRINGS "order-strings --count 2^24 --only "

static const report_line TABLES[] = {
    {"order 2^26 rows by three i64 columns",
     "order-by --count 2^26",
     {"CUB merge sort", "CUB radix sorts"}},
    {"order the lines of a text",
     "order-strings --only lines",
     {"CUB merge sort"},
     .source = TEXT_FILE},
    {"order 2^24 pairs of its words",
     "order-strings --only pairs",
     {"CUB merge sort"},
     .source = TEXT_FILE},
    {"order 2^20 equal lines", STRINGS "equal", {"CUB merge sort"}},
    {"order 65,536 lines that share 4 KiB", STRINGS "prefix", {"CUB merge sort"}},
    {"order two lines that share 100 MB, among 2^20", STRINGS "among", {"copy"}},
    {"sort 2^26 records of 100 bytes by 10", "sort-records --count 2^26 --only place", {"CUB"}},
    {"gather the lines of a text", "gather-strings --only lines", {"copy"}, .source = TEXT_FILE},
};

static const report_line FROM_THE_HOST[] = {
    {"adl_sort_array, 2^28 u32, with transfers",
     "sort-array --count 2^28",
     {"cudaMemcpy + CUB", "pinned cudaMemcpy + CUB"}},
    {"second start: first sort of 2^20 u32",
     "startup",
     {"opening the device"},
     "",
     .is_second_start = true},
};

#define PORTABLE_SORT BIG_SORT " --counters local-bytes --peers cub"
#define PORTABLE_ROW "ADL_TUNING=gpu ADL_WARP=local"

static const report_line PORTABLE[] = {
    {"portable row: sort 2^28 u32", PORTABLE_SORT ",boost", {"CUB", "Boost.Compute"}, PORTABLE_ROW},
    {"portable row: sort 2^28 u32 with u32 values",
     PORTABLE_SORT " --values u32",
     {"CUB"},
     PORTABLE_ROW},
    {"portable row: sort 2^28 u64", PORTABLE_SORT " --type u64", {"CUB"}, PORTABLE_ROW},
};

#define TWO_CORES "POCL_MAX_PTHREAD_COUNT=2 POCL_CPU_MAX_CU_COUNT=2 OMP_NUM_THREADS=2"

static const report_line ON_THE_CPU[] = {
    {"two CPU cores, PoCL: sort 2^24 u32",
     "sort --count 2^24 --peers vqsort,ips4o --device portable",
     {"IPS4o", "vqsort"},
     TWO_CORES,
     .on_two_cores = true},
    {"two CPU cores, PoCL: adl_sort_strings of a text's lines",
     "sort-strings --only lines --peers qsort --device portable",
     {"qsort"},
     TWO_CORES,
     TEXT_FILE,
     .on_two_cores = true},
    {"two CPU cores, PoCL: sort 2^20 records of 100 bytes",
     "sort-records --only array --peers qsort --device portable",
     {"qsort"},
     TWO_CORES,
     .on_two_cores = true},
    {"all CPU cores, PoCL: sort 2^26 u32",
     "sort --count 2^26 --peers ips4o --device portable",
     {"IPS4o"},
     ""},
};

#define LINES(lines) lines, LENGTH_OF(lines)
#define ALONE_AND_WITH_VALUES .variants = {{"alone", ""}, {"with u32 values", "--values u32"}}

const report_table REPORT_TABLES[] = {
    {"Real 64-bit keys", LINES(REAL_64), "2^27 keys, unless a count is given.",
     ALONE_AND_WITH_VALUES, .has_means = true},
    {"Real 32-bit keys", LINES(REAL_32), "2^27 keys.", ALONE_AND_WITH_VALUES, .has_means = true},
    {"Curves, graphs and few values", LINES(MORE_SHAPES), "2^27 keys.", ALONE_AND_WITH_VALUES,
     .has_means = true},
    {"The worst keys known", LINES(WORST),
     "Their keys crowd within each bucket, and runs also make many buckets outgrow a tile.",
     ALONE_AND_WITH_VALUES},
    {"Gaussian splats", LINES(SPLATS), "Both sides are told that the keys have 45 bits."},
    {"Sizes", LINES(SIZES),
     .variants = {{"u32, uniform", ""},
                  {"f32, normal", "--type f32 --dist normal"},
                  {"f32, normal, with u32 values", "--type f32 --dist normal --values u32"}}},
    {"Uniform keys", LINES(UNIFORM)},
    {"Patterns", LINES(PATTERNS)},
    {"Segments", LINES(SEGMENTED),
     "CUB's segmented reduce gives each segment a work-group, which suits long, even ones alone."},
    {"Histograms", LINES(HISTOGRAMS),
     "CUB's reduce stands for a plain read of the same bytes. CUB's histogram needs 64-bit levels "
     "for the whole range of u32, and gets 32-bit ones for samples below 2^16."},
    {"Searches", LINES(SEARCHES),
     "Each names its needles, then the keys that it looks in. adl guesses a needle's position from "
     "its value, so uniform keys are its best case."},
    {"Other primitives", LINES(OTHERS),
     "adl's partition keeps both parts in order; CUB's reverses the second. `read` and `copy` are "
     "not rivals but yardsticks: a plain read or copy of the line's first input."},
    {"Tables and text", LINES(TABLES),
     "CUB's radix sorts are not told the columns' ranges, and neither is adl. For records, CUB "
     "makes "
     "two sorts and a gather."},
    {"From the host", LINES(FROM_THE_HOST),
     "adl's array is in ordinary memory. For the pinned copies, CUB's is in memory from "
     "`cudaMallocHost`, whose allocation is not timed."},
    {"The portable row", LINES(PORTABLE),
     "`" PORTABLE_ROW "`: the kernels that other vendors' cards get. Boost.Compute allocates its "
     "scratch within its time."},
    {"On a CPU", LINES(ON_THE_CPU),
     "IPS4o has as many threads as adl; vqsort and qsort have one. None of them promises to be "
     "stable."},
};
const size_t REPORT_TABLE_COUNT = LENGTH_OF(REPORT_TABLES);
