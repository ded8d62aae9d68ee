/* Scan, reduce, select, the primitives on runs, merge and scatter, past 2^31 and 2^32 elements.
 * huge_spans_test.c has the rest. */
#include "claims.h"

enum { SEGMENT = 1001 };

static adl_span made_bytes(const char *name, size_t count, uint8_t mask) {
    const adl_span bytes = large_span(ADL_U8, count);
    add_rule((rule){name, count, bytes, .p = mask});
    return bytes;
}

static void check_scan(size_t count) {
    const adl_span in = made_bytes("make_bytes", count, 255), out = large_span(ADL_U32, count);
    assert_ran(adl_scan(in, out, NULL));
    assert_no("wrong_prefixes", count, in, out, .p = count);
    assert_ran(adl_scan(in, out, ADL_SCAN(.segment_length = SEGMENT)));
    assert_no("wrong_prefixes", count, in, out, .p = SEGMENT);
}

static void check_reduce(size_t count) {
    const adl_span in = made_bytes("make_bytes", count, 127), result = large_span(ADL_U64, 1);
    add_rule((rule){"byte_sum", count, in});
    const uint64_t sum = take_total();
    assert_ran(adl_reduce(in, result, NULL));
    assert_span_equal(result, &sum);

    const adl_span sums = large_span(ADL_U64, (count + SEGMENT - 1) / SEGMENT);
    assert_ran(adl_reduce(in, sums, ADL_REDUCE(.segment_length = SEGMENT)));
    assert_no("wrong_sums", sums.count, in, sums, .p = SEGMENT, .q = count);

    assert_ok(adl_write(adl_slice(in, count - 1, 1), &(uint8_t){200}));
    assert_ran(adl_reduce(in, ADL_ABSENT, ADL_REDUCE(.op = ADL_MAX, .indices = result)));
    assert_span_equal(result, &(uint64_t){count - 1});
}

static void check_select(size_t count) {
    const adl_span in = made_bytes("make_bytes", count, 255);
    const adl_span keep = made_bytes("make_marks", count, 0);
    const adl_span out = large_span(ADL_U8, count), kept = large_span(ADL_U64, 1);
    assert_ran(adl_select(in, keep, out, kept, NULL));
    assert_no("wrong_selections", count, in, out, kept, .p = POISON);
    assert_ran(adl_partition(in, keep, out, kept, NULL));
    assert_no("wrong_selections", count, in, out, kept, .q = true);
}

static void check_runs(size_t count) {
    const adl_span keys = made_bytes("make_runs", count, 0);
    const adl_span out = large_span(ADL_U8, count), found = large_span(ADL_U64, 1);
    assert_ran(adl_unique(keys, out, found, NULL));
    assert_no("wrong_run_keys", count, out, .c = found, .p = POISON);

    const adl_span values = made_bytes("make_bytes", count, 255);
    assert_ran(adl_reduce_by_key(keys, values, ADL_ABSENT, out, found, NULL));
    assert_no("wrong_run_sums", count, values, out, .p = POISON);
}

static void check_run_lengths(size_t count) {
    const adl_span keys = made_bytes("make_runs", count, 0), out = large_span(ADL_U8, count);
    const adl_span lengths = large_span(ADL_U64, count), found = large_span(ADL_U64, 1);
    assert_ran(adl_run_length_encode(keys, out, lengths, found, NULL));
    assert_no("wrong_run_keys", count, out, .c = found, .p = POISON);
    assert_no("wrong_run_lengths", count, lengths);
}

static void check_merge(size_t count) {
    const adl_span left = large_span(ADL_U32, count - count / 2), out = large_span(ADL_U32, count);
    add_rule((rule){"make_steps", left.count, left, .p = 1});
    assert_ran(adl_merge(left, adl_slice(left, 0, count / 2), out, NULL));
    assert_no("wrong_steps", count, out, .p = 2);
}

static void check_scatter(size_t count) {
    const adl_span in = made_bytes("make_bytes", count, 255), out = large_span(ADL_U8, count);
    const adl_span indices = large_span(ADL_U32, count);
    add_rule((rule){"make_countdown", count, indices});
    assert_ran(adl_scatter(in, indices, out, NULL));
    assert_no("not_reversed", count, in, out);
}

static void scans(void **state) {
    (void)state;
    at_huge_counts(check_scan, 4, 5);
}

static void reduces(void **state) {
    (void)state;
    at_huge_counts(check_reduce, 1, 2);
}

static void selects_and_partitions(void **state) {
    (void)state;
    at_huge_counts(check_select, 1, 3);
}

static void finds_and_reduces_runs(void **state) {
    (void)state;
    at_huge_counts(check_runs, 1, 3);
}

static void measures_runs(void **state) {
    (void)state;
    at_huge_counts(check_run_lengths, 8, 10);
}

static void merges(void **state) {
    (void)state;
    at_huge_counts(check_merge, 4, 6);
}

static void scatters(void **state) {
    (void)state;
    at_huge_counts(check_scatter, 4, 6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        large_test(scans),
        large_test(reduces),
        large_test(selects_and_partitions),
        large_test(finds_and_reduces_runs),
        large_test(measures_runs),
        large_test(merges),
        large_test(scatters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
