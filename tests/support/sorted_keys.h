/* Input for the primitives that take sorted keys. */
#ifndef TESTS_SUPPORT_SORTED_KEYS_H
#define TESTS_SUPPORT_SORTED_KEYS_H

#include "support/ordering.h"

/* make_keys, in sorted order. */
void *make_sorted_keys(test_keys keys);

/* Two arrays of elements as one, for the caller to free. */
void *join_elements(adl_type type, const void *first, size_t first_count, const void *second,
                    size_t second_count);

/* The stable order of all `keys.count` elements, for the caller to free. */
size_t *whole_order(test_keys keys, const void *elements);

/* A guarded span for a desc's .count, which is absent if `limit` is NULL, and how many of `count`
 * elements it leaves. */
adl_span guarded_limit(const uint64_t *limit);
size_t within_limit(size_t count, const uint64_t *limit);

/* Skips a test of this many elements on a device that interprets its kernels. */
void skip_unless_affordable(size_t count);

/* The step through a list of cases: 1, or on such a device, straight from the first to the last. */
size_t stride_through(size_t cases);

#endif
