/* One call of a primitive on runs, checked against the host. */
#ifndef TESTS_SUPPORT_RUNS_CASE_H
#define TESTS_SUPPORT_RUNS_CASE_H

#include "support/combining.h"

enum { RECORD_KEY_OFFSET = 3 };

typedef struct runs_case {
    adl_type key_type; /* a record has a U16 key at RECORD_KEY_OFFSET */
    size_t count;
    size_t mean_length;
    adl_type length_type; /* for run-length encode; */
    combining how;        /* or this, for reduce by key; or neither, for unique */
    adl_type second_type;
    bool without_keys_out;
    size_t lead, limit;
    size_t room; /* of the outputs; 0 for enough */
} runs_case;

void check_runs(runs_case test);

#endif
