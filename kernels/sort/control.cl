/* What the kernels of one tile sort share: three arrays, and the plan that says how the elements
 * travel between them. The plan is made on the device, so the host never waits to hear it. */
#pragma once
#include "sort/element.cl"

typedef struct {
    global element_t *keys;
    global value_t *values;
} sort_array;

/* In place, the input is the output. */
enum { INPUT, OUTPUT, SPARE };

#define SORT_PARAMETERS                                                                            \
    SPAN(element_t, keys_in), SPAN(element_t, keys_out), SPAN(element_t, keys_spare),              \
        SPAN(value_t, values_in), SPAN(value_t, values_out), SPAN(value_t, values_spare),          \
        key_order order

typedef struct {
    sort_array input, output, spare;
} sort_arrays;

#define SORT_ARRAYS                                                                                \
    {                                                                                              \
        {START(keys_in), START(values_in)}, {START(keys_out), START(values_out)}, {                \
            START(keys_spare), START(values_spare)                                                 \
        }                                                                                          \
    }

INLINE sort_array pick_array(sort_arrays arrays, uint which) {
    sort_array array = arrays.spare;
    if (which == INPUT) array = arrays.input;
    if (which == OUTPUT) array = arrays.output;
    return array;
}

INLINE sort_array array_from(sort_array array, index_t first) {
    const sort_array rest = {array.keys + first, array.values + first};
    return rest;
}

/* Loads that a work-item starts before it waits for the first. */
#define IN_FLIGHT 8

/* Copies every `stride`-th element of [first, end), unless it is there already. */
INLINE void copy_elements(sort_array from, sort_array to, index_t first, index_t stride,
                          index_t end) {
    if (from.keys == to.keys && from.values == to.values) return;
    for (; first < end; first += IN_FLIGHT * stride) {
        element_t keys[IN_FLIGHT];
        value_t values[IN_FLIGHT];
        UNROLL
        for (uint i = 0; i < IN_FLIGHT; i++) {
            const index_t at = first + i * stride < end ? first + i * stride : first;
            keys[i] = from.keys[at];
            if (HAS_VALUES) values[i] = from.values[at];
        }
        UNROLL
        for (uint i = 0; i < IN_FLIGHT; i++) {
            if (first + i * stride >= end) continue;
            to.keys[first + i * stride] = keys[i];
            if (HAS_VALUES) to.values[first + i * stride] = values[i];
        }
    }
}

#define MAX_STEPS 8

/* First come `steps` stable passes over everything, each on one digit. Then each listed segment is
 * sorted by itself on its lowest `finish_places` digits, on its way to the output. The host's
 * CONTROL_BYTES covers this struct. */
typedef struct {
    uint steps;
    uint places[MAX_STEPS];
    uint first_target; /* later steps alternate between OUTPUT and SPARE */
    uint finish_places;
    uint likely_bucket; /* few of the buckets that the passes leave are longer */

    uint small_count, short_count, long_count, run_count;
    uint tickets[MAX_STEPS], tiles_done[MAX_STEPS];
    index_t totals[KEY_BYTES][RADIX]; /* how many keys have each digit */
} sort_control;

#define CONTROL_PARAMETERS SPAN(uchar, control)
#define CONTROL ((global sort_control *)START(control))

INLINE uint target_of_step(global const sort_control *control, uint step) {
    return step % 2 ? OUTPUT + SPARE - control->first_target : control->first_target;
}

INLINE uint source_of_step(global const sort_control *control, uint step) {
    return step ? target_of_step(control, step - 1) : INPUT;
}

INLINE void clear_counters(global sort_control *control) {
    control->small_count = control->short_count = control->long_count = control->run_count = 0;
    for (uint step = 0; step < MAX_STEPS; step++) {
        control->tickets[step] = control->tiles_done[step] = 0;
    }
}

/* A part of a long segment, for one work-group. Its segment's runs are [first_run, end_run). */
typedef struct {
    index_t start, end;
    index_t segment_start, segment_end;
    index_t first_run, end_run;
} run;
