/* One call of adl_select or adl_partition, checked against the host. */
#ifndef TESTS_SUPPORT_SELECT_CASE_H
#define TESTS_SUPPORT_SELECT_CASE_H

#include "support/sweeping.h"

typedef struct select_case {
    adl_type type; /* 0 for no `in` */
    size_t count;
    unsigned percent;    /* of the elements to keep */
    adl_type flag_type;  /* 0 for a predicate on U32s */
    adl_type index_type; /* 0 for the elements themselves */
    bool partition;
    size_t lead, out_lead, limit;
    size_t room; /* of the output; 0 for enough */
} select_case;

void check_select(select_case test);

#endif
