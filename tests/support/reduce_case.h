/* One call of adl_reduce, checked against the host. */
#ifndef TESTS_SUPPORT_REDUCE_CASE_H
#define TESTS_SUPPORT_REDUCE_CASE_H

#include "support/combining.h"

typedef struct reduce_case {
    combining how;
    size_t count;
    adl_type index_type; /* 0 for no indices */
    bool without_result;
    size_t lead, limit;
    cutting cut;
    size_t segment_length;
} reduce_case;

void check_reduce(reduce_case test);

#endif
