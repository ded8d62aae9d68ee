/* Fill, sequence, gather, scatter, histogram, search and merge, past 2^31 and 2^32 elements. The
 * data is made and checked on the device: histograms count all of it, and a few places are read. */
#include "claims.h"

static uint64_t element(adl_span span, size_t at) {
    uint64_t bits = 0;
    assert_ok(adl_read(adl_slice(span, at, 1), &bits));
    return bits;
}

static void fill_bytes(adl_span span, size_t first, size_t count, uint8_t value) {
    assert_ran(adl_fill(adl_slice(span, first, count), &value, 1, NULL));
}

static void assert_byte_counts(adl_span bytes, const uint64_t expected[256]) {
    const adl_span bins = guarded_span(ADL_U64, 256, 1, NULL);
    assert_ran(adl_histogram(bytes, bins, NULL));
    assert_span_equal(bins, expected);
    release_guarded(bins);
}

static void assert_counts_up(adl_span bytes) {
    uint64_t expected[256];
    for (size_t i = 0; i < 256; i++) expected[i] = (bytes.count + 255 - i) / 256;
    assert_byte_counts(bytes, expected);
    assert_int_equal(element(bytes, bytes.count - 1), (bytes.count - 1) % 256);
}

static void check_fill(size_t count) {
    const adl_span all = large_span(ADL_U8, count + 2), inner = adl_slice(all, 1, count);
    fill_bytes(all, 0, all.count, 1);
    fill_bytes(inner, 0, count, 2);
    assert_byte_counts(all, (uint64_t[256]){0, 2, count});

    const size_t records = (count - 12) / 12, first = 12 - all.first % 12;
    const uint8_t record[12] = {[11] = 3};
    const adl_span filled = adl_slice(all, first, 12 * records);
    fill_bytes(all, 0, all.count, 1);
    assert_ran(adl_fill(adl_as(filled, ADL_RECORD(12)), record, sizeof record, NULL));
    assert_byte_counts(all, (uint64_t[256]){11 * records, all.count - filled.count, 0, records});
    assert_int_equal(element(filled, filled.count - 1), 3);
}

static void check_gather(size_t count) {
    const adl_span in = large_span(ADL_U8, count), out = large_span(ADL_U8, count);
    const adl_span indices = large_span(ADL_U32, count);
    assert_ran(adl_sequence(in, NULL, NULL, 0, NULL));
    assert_counts_up(in);
    assert_ran(adl_sequence(indices, NULL, NULL, 0, NULL));
    assert_ran(adl_gather(in, indices, out, NULL));
    assert_counts_up(out);

    const adl_span far = guarded_span(ADL_U64, 2, 1, (uint64_t[]){count - 1, count});
    assert_ran(adl_scatter(adl_slice(in, 9, 2), far, out, NULL));
    assert_int_equal(element(out, count - 1), 9);
    assert_int_equal(element(out, 0), 0);
    release_guarded(far);
}

static void check_search(size_t count) {
    const adl_span left = large_span(ADL_U8, count), merged = large_span(ADL_U8, count + 4);
    const adl_span right = guarded_span(ADL_U8, 4, 1, (uint8_t[]){0, 2, 4, 4});
    const adl_span offsets = large_span(ADL_U64, 6), places = large_span(ADL_U64, 4);
    fill_bytes(left, 0, count - 1, 1);
    fill_bytes(left, count - 1, 1, 3);
    assert_ran(adl_merge(left, right, merged, NULL));
    assert_byte_counts(merged, (uint64_t[256]){1, count - 1, 1, 1, 2});

    assert_ran(adl_cell_table(merged, offsets, NULL));
    assert_span_equal(offsets, ((uint64_t[]){0, 1, count, count + 1, count + 2, count + 4}));
    assert_ran(adl_upper_bound(merged, right, places, NULL));
    assert_span_equal(places, ((uint64_t[]){1, count + 1, count + 4, count + 4}));
    if (count > UINT32_MAX) {
        assert_refused(adl_cell_table(merged, adl_as(offsets, ADL_U32), NULL), "make it u64");
    }
    release_guarded(right);
}

static void fills_and_counts(void **state) {
    (void)state;
    at_huge_counts(check_fill, 1, 1);
}

static void counts_up_and_gathers(void **state) {
    (void)state;
    at_huge_counts(check_gather, 4, 6);
}

static void merges_and_searches(void **state) {
    (void)state;
    at_huge_counts(check_search, 1, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        large_test(fills_and_counts),
        large_test(counts_up_and_gathers),
        large_test(merges_and_searches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
