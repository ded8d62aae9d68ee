/* The sort of the nvidia and gpu rows. docs/architecture.md tells how its kernels fit together. */
#ifndef ADL_PRIMITIVES_SORT_TILES_H
#define ADL_PRIMITIVES_SORT_TILES_H

#include "sort/engine.h"

/* A kernel and its grid. With no groups it is not launched. */
typedef struct adl_stage {
    adl_step step;
    size_t groups;
} adl_stage;

/* Kernels take this by value, as their list_layout. */
typedef struct adl_list_layout {
    uint32_t small_room, short_room, long_room;
    uint32_t longest_small, longest_short;
} adl_list_layout;

typedef struct adl_tile_sort {
    adl_program base; /* the defines that all its programs share */
    uint32_t places;  /* the digits of a key */
    adl_span spare_keys, spare_values, control;

    /* A small input needs no other stage. */
    adl_stage lone;

    /* A whole input starts with a count of every digit, and a plan made from the counts. */
    adl_stage count, plan;
    adl_span digit_counts;

    /* A caller's segments start by being told apart by their lengths. */
    adl_stage plan_segments, tiny_segments;
    size_t segment_count, segment_length, segment_batch;

    /* Passes by look-back. */
    adl_stage sweep;
    adl_span states;
    uint32_t steps_per_sweep;

    /* Passes by runs. */
    adl_stage count_runs, sum_runs, scatter_runs;
    adl_span runs, run_counts;
    size_t run_room, run_length;
    uint32_t run_steps;

    /* Finishing, a work-group to a segment. */
    adl_stage cut, long_segments, finish, finish_small;
    adl_span lists;
    adl_list_layout layout;
    size_t probe_spacing, longest_long;
} adl_tile_sort;

void adl_tile_sort_plan(adl_call *call, const adl_sort_job *job, adl_tile_sort *sort);
void adl_tile_sort_launch(adl_call *call, const adl_sort_job *job, const adl_tile_sort *sort);

#endif
