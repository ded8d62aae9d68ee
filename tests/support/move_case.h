/* One call of adl_gather or adl_scatter, checked against the host. */
#ifndef TESTS_SUPPORT_MOVE_CASE_H
#define TESTS_SUPPORT_MOVE_CASE_H

#include "support/sorted_keys.h"

enum { SPARE = 5 };

typedef struct move_case {
    adl_type type, index_type;
    size_t count; /* of the indices; the side that they point into has SPARE more elements */
    const uint64_t *limit;
    bool scatters;
} move_case;

void assert_moves(move_case test);

#endif
