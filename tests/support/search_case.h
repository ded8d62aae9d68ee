/* Both bounds, or one cell table, checked against the host. */
#ifndef TESTS_SUPPORT_SEARCH_CASE_H
#define TESTS_SUPPORT_SEARCH_CASE_H

#include "support/sorted_keys.h"

typedef struct search_case {
    test_keys keys;
    size_t needles;
    bool bare_needles;
    const uint64_t *sorted_limit, *needle_limit;
} search_case;

void assert_bounds(search_case test);
void assert_cells(test_keys keys, size_t cells, const uint64_t *limit);

#endif
