/* The sort of the cpu row. kernels/sort/cpu.cl tells how its kernels fit together. */
#ifndef ADL_PRIMITIVES_SORT_CPU_H
#define ADL_PRIMITIVES_SORT_CPU_H

#include "sort/engine.h"

typedef struct adl_cpu_sort {
    adl_step begin, sort_segments, deal, collect, sort_leftovers;
    size_t workers;
    uint32_t rounds, chunk_length;

    /* `own_length` elements and values for each worker. */
    adl_span own_keys, own_values;
    uint32_t own_length;
    adl_span control, worker_states;

    /* For the rounds. */
    adl_span pool_keys, pool_values, links, chunks, indexes;
} adl_cpu_sort;

void adl_cpu_sort_plan(adl_call *call, const adl_sort_job *job, adl_cpu_sort *sort);
void adl_cpu_sort_launch(adl_call *call, const adl_sort_job *job, const adl_cpu_sort *sort);

#endif
