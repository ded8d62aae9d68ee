/* One call of adl_merge, checked against the host. */
#ifndef TESTS_SUPPORT_MERGE_CASE_H
#define TESTS_SUPPORT_MERGE_CASE_H

#include "support/sorted_keys.h"

typedef struct merge_case {
    test_keys keys; /* of the left side */
    size_t right_count;
    test_shape right_shape;
    adl_type values; /* 0 for none */
    const uint64_t *left_limit, *right_limit;
} merge_case;

void assert_merges(merge_case test);

#endif
