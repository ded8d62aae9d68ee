/* Checks a sort in linear time, with no reference sort: the result must be in order, and hold what
 * the input held. */
#ifndef BENCH_HARNESS_ORDER_H
#define BENCH_HARNESS_ORDER_H

#include <adl/core.h>

/* Keys on the host, perhaps with values, perhaps in segments. */
typedef struct key_array {
    adl_type type, value_type;
    size_t count;
    const void *keys, *values;
    const uint32_t *offsets; /* from 0 to `count` */
    size_t segment_count;
} key_array;

/* A hash of which keys, with which values, lie in which segment, whatever their order. */
uint64_t fingerprint(key_array array);

/* Whether keys rise within each segment, and the values of equal keys too. */
bool is_in_order(key_array array);

#endif
