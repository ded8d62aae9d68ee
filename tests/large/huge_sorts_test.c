/* Sort, argsort and top-k, past 2^31 and 2^32 elements. */
#include "claims.h"

/* Each key is the AND of `words` random ones. */
static void assert_keys_sort(adl_span keys, uint64_t words, uint64_t segment_length) {
    const uint64_t length = segment_length ? segment_length : keys.count;
    const rule checksum = {"key_checksum", keys.count, keys, .p = length};
    add_rule((rule){"make_keys", keys.count, keys, .q = words});
    add_rule(checksum);
    assert_ran(adl_sort(keys, ADL_SORT(.segment_length = segment_length)));
    subtract_rule(checksum);
    assert_int_equal(take_total(), 0);
    assert_no("keys_out_of_order", keys.count, keys, .p = length);
}

static void check_keys(size_t count) {
    const adl_span keys = large_span(ADL_U32, count);
    assert_keys_sort(keys, 1, 0);
    assert_keys_sort(keys, 4, 0);
}

static void check_segments(size_t count) {
    const adl_span keys = large_span(ADL_U32, count);
    const uint64_t lengths[] = {33, 3001, 100003, count - count / 7};
    for (size_t i = 0; i < LENGTH_OF(lengths); i++) assert_keys_sort(keys, 1, lengths[i]);
}

static void check_pairs(size_t count) {
    const adl_span keys = large_span(ADL_U16, count), values = large_span(ADL_U32, count);
    const rule checksum = {"key_checksum", count, values, .p = count};
    add_rule((rule){"make_pairs", count, keys, values});
    add_rule(checksum);
    assert_ran(adl_sort(keys, ADL_SORT(.values = values)));
    subtract_rule(checksum);
    assert_int_equal(take_total(), 0);
    assert_no("pairs_out_of_order", count, keys, values);
}

static void check_argsort(size_t count) {
    const adl_span keys = large_span(ADL_U32, count), indices = large_span(ADL_U64, count);
    add_rule((rule){"make_keys", count, keys, .q = 1});
    assert_ran(adl_argsort(keys, indices, NULL));
    assert_no("indices_out_of_order", count, keys, indices, .p = count);
}

static void check_top_k(size_t count) {
    enum { K = 1000 };
    const adl_span keys = large_span(ADL_U32, count), indices = large_span(ADL_U64, K);
    add_rule((rule){"make_keys", count, keys, .q = 1});
    assert_ok(adl_write(adl_slice(keys, count - 1, 1), &(uint32_t){0}));
    assert_ran(adl_top_k(keys, indices, ADL_ABSENT, NULL));
    assert_no("indices_out_of_order", K, keys, indices, .p = count);
    add_rule((rule){"keys_before", count, keys, adl_slice(indices, K - 1, 1)});
    assert_int_equal(take_total(), K - 1);
}

static void sorts_keys(void **state) {
    (void)state;
    at_huge_counts(check_keys, 4, 8);
}

static void sorts_segments(void **state) {
    (void)state;
    at_huge_counts(check_segments, 4, 8);
}

static void sorts_pairs_stably(void **state) {
    (void)state;
    at_huge_counts(check_pairs, 4, 12);
}

static void argsorts(void **state) {
    (void)state;
    at_huge_counts(check_argsort, 8, 28);
}

static void finds_the_top_k(void **state) {
    (void)state;
    at_huge_counts(check_top_k, 4, 8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        large_test(sorts_keys), large_test(sorts_segments),  large_test(sorts_pairs_stably),
        large_test(argsorts),   large_test(finds_the_top_k),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
