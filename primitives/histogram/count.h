/* Adds samples to their bins' counts. kernels/histogram/count.cl is the other half. */
#ifndef ADL_PRIMITIVES_HISTOGRAM_COUNT_H
#define ADL_PRIMITIVES_HISTOGRAM_COUNT_H

#include "histogram/bins.h"

typedef struct adl_count_job {
    adl_span samples, weights, counts, limit;
    adl_key sample;
    uint32_t channels;
    adl_bins bins;
} adl_count_job;

/* Kernels take this by value, as their count_layout. */
typedef struct adl_count_layout {
    uint32_t chunks, slices, slice_length, columns;
} adl_count_layout;

typedef struct adl_count_plan {
    adl_bin_plan bins;
    adl_count_layout layout;
    adl_step count;
} adl_count_plan;

void adl_plan_count(adl_call *call, const adl_count_job *job, adl_count_plan *plan);
void adl_launch_count(adl_call *call, const adl_count_job *job, const adl_count_plan *plan);

#endif
