/* What the kernels of a tile sort hand to each other. All of it lies in one piece of scratch, the
 * workspace, which starts with the sort_counters.
 *
 * A level splits buckets into smaller ones. Levels are numbered by how many are left: level 1 is
 * the last, and the buckets of level 0 are those that get finished. */
#pragma once
#include "common/layout.h"

#define MOST_LEVELS 8

/* Buckets come out uneven, so one of the usual length leaves some digits for the longer ones. */
#define USUAL_DIGITS(most_digits) ((most_digits)*6 / 7)

/* The vectors of four bins for each work-item of bins.cl. An odd number keeps lanes out of each
 * other's banks. */
#define BIN_VECTORS_FOR(items) ((items) / 6 | 1)

/* How much of each list is in use. */
typedef struct level_counters {
    uint32_t buckets, tiles, table_entries, splitters;
} level_counters;

typedef struct sort_counters {
    level_counters levels[MOST_LEVELS + 1];
    uint32_t segments[2]; /* small and short */
    uint32_t oversized_buckets;
    uint32_t offsets_fall; /* a caller's segments may overlap, so the lists may not hold them */
    uint32_t reverses;     /* the input only needs turning round */
} sort_counters;

/* What a group of sort_check_order has ruled out. */
enum { NOT_IN_ORDER = 1, NOT_IN_REVERSE = 2 };

/* Where a bucket's elements lie. A level leaves each tile sorted by digit, so a bucket has a strip
 * in each tile of its parent. The level's table says, digit by digit, where that digit starts in
 * each tile. */
typedef struct strip_list {
    index_t base;    /* the position of the first tile */
    uint32_t entry;  /* in the table, for that tile */
    uint32_t stride; /* from there to the next digit's entry, where the strip ends */
    uint32_t tiles;  /* 0 for a bucket with no parent: it lies whole in the input, from `base` */
} strip_list;

/* A sort_bucket of arrays.cl, packed: beside keys of one byte, the lists are large. */
typedef struct listed_bucket {
    index_t base;
    ordinal_t only_key;
    uint32_t entry, first_slot; /* with no parent, the halves of its length */
    uint32_t tiles;
    uint16_t part, parts; /* no parts unless its keys are all equal */
} listed_bucket;

/* From a key to its digit: see digit_map.cl. */
typedef struct digit_map {
    ordinal_t least, span;
    uint32_t scale;
    uint32_t first_splitter;
    uint32_t digits;
    uint32_t depth; /* of the tree of splitters; 0 for a linear map */
} digit_map;

/* How a bucket is split. */
typedef struct bucket_split {
    digit_map map;
    index_t length;
    uint32_t table_entry, tiles;
} bucket_split;

/* The tile with that `number` in a bucket: `count` elements, from `skip` into the first strip. */
typedef struct tile_job {
    ALIGNED(16) strip_list strips;
    index_t target;
    uint32_t bucket, number;
    uint16_t skip, count;
} tile_job;

typedef struct sort_segment {
    index_t start, length;
} sort_segment;

/* What the host tells the kernels of one level. */
typedef struct sort_level {
    /* Offsets into the workspace, in bytes. */
    uint64_t buckets, children, parent_table, table, tiles, splits, splitters;
    uint32_t number;
    uint32_t tile;        /* the elements in a tile of any level */
    uint32_t most_digits; /* of a bucket */
    /* The length to aim at for the buckets of level 0. Those between sampled splitters vary more
     * than those of a linear map, and so must be shorter. */
    uint32_t linear_length, sampled_length;
    uint32_t seed;
    uint32_t is_root;           /* its only bucket is the whole input */
    uint32_t prefetch_distance; /* down a group's list of work */
} sort_level;

/* Where a caller's segments go, by their lengths. */
typedef struct segment_list {
    uint64_t offset;  /* into the workspace */
    uint64_t longest; /* that belongs in this list */
    uint64_t room;
} segment_list;

/* The lists of small and short segments, and then of each level's buckets, from level 1. */
enum { SMALL_LIST, SHORT_LIST, SEGMENT_LISTS = SHORT_LIST + 1 + MOST_LEVELS };

typedef struct segment_lists {
    segment_list each[SEGMENT_LISTS];
} segment_lists;
