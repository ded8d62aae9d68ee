/* Fill, sequence, gather, scatter, histogram, search and merge, past 2^31 and 2^32 elements. The
 * data is made and checked on the device: histograms count all of it, and a few places are read. */
#include "support/harness.h"

static const size_t counts[] = {2137502016, (size_t)1 << 31, ((size_t)1 << 32) + 1};
#define MOST (counts[LENGTH_OF(counts) - 1])

static void need_memory(size_t largest_buffer, size_t in_all) {
    const adl_device_info *device = adl_device_describe(test_device());
    if (device->kind == ADL_DEVICE_GPU && device->max_buffer_size >= largest_buffer &&
        device->global_memory >= in_all + in_all / 4) {
        return;
    }
    print_message("needs a GPU with room for %zu GiB\n", in_all >> 30);
    skip();
}

static adl_span make_span(adl_type type, size_t count) {
    adl_buffer *buffer = NULL;
    assert_ok(adl_buffer_create(test_device(), type, count, &buffer));
    return adl_all(buffer);
}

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

static void fill_sequence_and_histogram(void **state) {
    (void)state;
    need_memory(MOST + 2, MOST);
    const adl_span all = make_span(ADL_U8, MOST + 2);
    for (size_t i = 0; i < LENGTH_OF(counts); i++) {
        fill_bytes(all, 0, all.count, 1);
        fill_bytes(all, 1, counts[i], 2);
        assert_byte_counts(all, (uint64_t[256]){0, all.count - counts[i], counts[i]});
        assert_ran(adl_sequence(adl_slice(all, 1, counts[i]), NULL, NULL, 0, NULL));
        assert_counts_up(adl_slice(all, 1, counts[i]));
        assert_int_equal(element(all, counts[i] + 1), 1);
    }

    const size_t records = MOST / 12;
    const uint8_t record[12] = {[11] = 3};
    fill_bytes(all, 0, all.count, 1);
    assert_ran(adl_fill(adl_as(adl_slice(all, 0, 12 * records), ADL_RECORD(12)), record, 12, NULL));
    assert_byte_counts(all, (uint64_t[256]){11 * records, all.count - 12 * records, 0, records});
    assert_int_equal(element(all, 12 * records - 1), 3);
    adl_buffer_release(all.buffer);
}

static void gather_and_scatter(void **state) {
    (void)state;
    need_memory(4 * MOST, 6 * MOST);
    const adl_span in = make_span(ADL_U8, MOST), out = make_span(ADL_U8, MOST);
    const adl_span indices = make_span(ADL_U32, MOST);
    assert_ran(adl_sequence(in, NULL, NULL, 0, NULL));
    assert_ran(adl_sequence(indices, NULL, NULL, 0, NULL));
    fill_bytes(out, 0, MOST, 7);
    assert_ran(adl_gather(in, indices, out, NULL));
    assert_counts_up(out);

    const adl_span far = guarded_span(ADL_U64, 2, 1, (uint64_t[]){MOST - 1, MOST});
    assert_ran(adl_scatter(adl_slice(in, 9, 2), far, out, NULL));
    assert_int_equal(element(out, MOST - 1), 9);
    assert_int_equal(element(out, 0), 0);
    release_guarded(far);
    adl_buffer_release(in.buffer);
    adl_buffer_release(out.buffer);
    adl_buffer_release(indices.buffer);
}

static void merge_and_search(void **state) {
    (void)state;
    need_memory(MOST + 4, 2 * MOST);
    const adl_span left = make_span(ADL_U8, MOST), out = make_span(ADL_U8, MOST + 4);
    const adl_span right = guarded_span(ADL_U8, 4, 1, (uint8_t[]){0, 2, 4, 4});
    const adl_span places = guarded_span(ADL_U64, 6, 1, NULL);
    for (size_t i = 0; i < LENGTH_OF(counts); i++) {
        const size_t n = counts[i];
        const adl_span merged = adl_slice(out, 0, n + 4);
        fill_bytes(left, 0, n - 1, 1);
        fill_bytes(left, n - 1, 1, 3);
        fill_bytes(out, 0, out.count, 9);
        assert_ran(adl_merge(adl_slice(left, 0, n), right, merged, NULL));
        assert_byte_counts(merged, (uint64_t[256]){1, n - 1, 1, 1, 2});

        assert_ran(adl_cell_table(merged, places, NULL));
        assert_span_equal(places, ((uint64_t[]){0, 1, n, n + 1, n + 2, n + 4}));
        assert_ran(adl_upper_bound(merged, right, adl_slice(places, 0, 4), NULL));
        assert_span_equal(adl_slice(places, 0, 4), ((uint64_t[]){1, n + 1, n + 4, n + 4}));
    }
    assert_refused(adl_cell_table(out, adl_as(places, ADL_U32), NULL), "make it u64");
    release_guarded(right);
    release_guarded(places);
    adl_buffer_release(left.buffer);
    adl_buffer_release(out.buffer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fill_sequence_and_histogram),
        cmocka_unit_test(gather_and_scatter),
        cmocka_unit_test(merge_and_search),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
