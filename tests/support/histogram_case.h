/* One call of adl_histogram, checked against exact arithmetic. Programs that use it link GMP. */
#ifndef TESTS_SUPPORT_HISTOGRAM_CASE_H
#define TESTS_SUPPORT_HISTOGRAM_CASE_H

#include "support/harness.h"

/* Samples are drawn from those next to the bins' edges, the type's extremes and random bits. */
typedef enum sample_skew {
    SKEW_NONE,
    SKEW_HEAVY,
    SKEW_RUNS,
    SKEW_ALL_EQUAL,
    SKEW_COUNT
} sample_skew;

typedef struct histogram_case {
    adl_type type;
    size_t count; /* of elements */
    sample_skew skew;
    size_t lead; /* where the samples start in their buffer */

    uint32_t bins; /* of one channel */
    double lower, upper;
    adl_type edge_type; /* 0 for even bins */
    const void *edges;
    adl_flags flags;

    uint32_t record_size, sample_offset; /* 0 for plain samples */
    uint32_t channels;
    adl_type count_type;  /* 0 for U32 */
    adl_type weight_type; /* 0 for none */
    adl_type limit_type;  /* of .count; 0 for none */
    uint64_t limit;
} histogram_case;

/* Fails the test unless the counts are right, and the guards untouched. */
void assert_counts(histogram_case test);

/* A cmocka setup that grows the scratch pool once. Oclgrind takes a buffer that replaces a smaller
 * one to be unwritten past the old one's end, whatever a kernel stores there. */
int reserve_scratch(void **state);

/* A cmocka teardown that describes the case that failed, if one did. */
int report_failed_histogram(void **state);
#define histogram_test(function) cmocka_unit_test_teardown(function, report_failed_histogram)

#endif
