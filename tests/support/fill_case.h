/* One call of adl_fill, checked against the host. */
#ifndef TESTS_SUPPORT_FILL_CASE_H
#define TESTS_SUPPORT_FILL_CASE_H

#include "support/sorted_keys.h"

void assert_fills(adl_type type, size_t count, size_t lead, const uint64_t *limit, bool zeros);

#endif
