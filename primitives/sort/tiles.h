/* The sort of the nvidia and gpu rows. docs/architecture.md tells how its kernels fit together. */
#ifndef ADL_PRIMITIVES_SORT_TILES_H
#define ADL_PRIMITIVES_SORT_TILES_H

#include "sort/engine.h"

typedef struct adl_tile_sort {
    adl_program base; /* the defines that all its programs share */
    adl_span spare_keys, spare_values, control;

    /* Counting every digit, and planning from the counts. */
    adl_step count, plan;
    adl_span digit_counts;
    size_t counting_groups;

    /* Passes by look-back. */
    adl_step sweep;
    adl_span states;
    size_t sweeping_groups;

    /* Passes by runs. */
    adl_step count_runs, sum_runs, scatter_runs;
    adl_span runs, run_counts;
    size_t run_room, run_length;

    /* Finishing, a work-group to a segment. */
    adl_step cut, long_segments, finish;
    adl_span lists;
    size_t short_room, long_room;
    size_t longest_short, longest_long;

    bool in_one_launch; /* the whole input is one short segment */

    /* A caller's segments. */
    adl_step plan_segments, tiny_segments;
} adl_tile_sort;

void adl_tile_sort_plan(adl_call *call, const adl_sort_job *job, adl_tile_sort *sort);
void adl_tile_sort_launch(adl_call *call, const adl_sort_job *job, const adl_tile_sort *sort);

#endif
