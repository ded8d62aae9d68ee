/* Scan and its kin where 32-bit indices run out. The input is bytes of 1, but for a 3 at the end. */
#include "support/sweeping.h"

static const uint64_t counts[] = {2137502016, (uint64_t)1 << 31, ((uint64_t)1 << 32) + 1};

static adl_span ones_then_three(uint64_t count) {
    const adl_device_info *info = adl_device_describe(test_device());
    if (info->kind != ADL_DEVICE_GPU || info->max_buffer_size < count ||
        info->global_memory < 3 * count) {
        print_message("this needs a GPU with room for two buffers of %llu bytes\n",
                      (unsigned long long)count);
        skip();
    }
    adl_buffer *buffer = NULL;
    assert_ok(adl_buffer_create(test_device(), ADL_U8, count, &buffer));
    assert_ok(adl_fill(adl_all(buffer), &(uint8_t){1}, 1, NULL));
    assert_ok(adl_write(adl_slice(adl_all(buffer), count - 1, 1), &(uint8_t){3}));
    return adl_all(buffer);
}

static void expect_sum(adl_span bytes, uint64_t expected) {
    const adl_span sum = counter_span(ADL_U64, 0);
    assert_ran(adl_reduce(bytes, sum, NULL));
    expect_counter(sum, expected);
}

static void reduces(adl_span in) {
    const uint64_t count = in.count;
    expect_sum(in, count + 2);

    const adl_span index = counter_span(ADL_U64, 0);
    assert_ran(adl_reduce(in, ABSENT, ADL_REDUCE(.op = ADL_MAX, .indices = index)));
    expect_counter(index, count - 1);

    const adl_span offsets = guarded_span(ADL_U64, 4, 0, (uint64_t[]){0, 1, count - 1, count});
    const adl_span sums = guarded_span(ADL_U64, 3, 0, NULL);
    assert_ran(adl_reduce(in, sums, ADL_REDUCE(.segments = offsets)));
    assert_span_equal(sums, ((uint64_t[]){1, count - 2, 3}));
    release_guarded(offsets);
    release_guarded(sums);
}

static void finds_runs(adl_span in) {
    const adl_span lengths = guarded_span(ADL_U64, 2, 0, NULL);
    const adl_span found = counter_span(ADL_U64, 0);
    assert_ran(adl_run_length_encode(in, ABSENT, lengths, found, NULL));
    expect_counter(found, 2);
    assert_span_equal(lengths, ((uint64_t[]){in.count - 1, 1}));
    release_guarded(lengths);
}

/* The 3 moves to the front. */
static void partitions(adl_span in, adl_span out) {
    const adl_span kept = counter_span(ADL_U64, 0);
    assert_ran(adl_partition(in, ABSENT, out, kept, ADL_SELECT(.predicate = "x == 3")));
    expect_counter(kept, 1);
    assert_span_equal(adl_slice(out, 0, 1), &(uint8_t){3});
    expect_sum(out, in.count + 2);
}

static void selects(adl_span in, adl_span out) {
    const adl_span kept = counter_span(ADL_U64, 0);
    assert_ran(adl_select(in, in, out, kept, NULL));
    expect_counter(kept, in.count);
    assert_span_equal(adl_slice(out, in.count - 1, 1), &(uint8_t){3});
    expect_sum(out, in.count + 2);
}

/* Element i becomes i, wrapped to a byte. */
static void scans(adl_span span, adl_span scratch) {
    assert_ran(adl_scan(span, span, NULL));
    const adl_span wrong = counter_span(ADL_U64, 1);
    assert_ran(adl_select(span, ABSENT, scratch, wrong, ADL_SELECT(.predicate = "x != i % 256")));
    expect_counter(wrong, 0);
}

static void covers_every_element(void **state) {
    const uint64_t count = *(const uint64_t *)*state;
    const adl_span in = ones_then_three(count);
    const adl_span out = ones_then_three(count);
    reduces(in);
    finds_runs(in);
    partitions(in, out);
    selects(in, out);
    scans(in, out);
    adl_buffer_release(in.buffer);
    adl_buffer_release(out.buffer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(covers_every_element, (void *)&counts[0]),
        cmocka_unit_test_prestate(covers_every_element, (void *)&counts[1]),
        cmocka_unit_test_prestate(covers_every_element, (void *)&counts[2]),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
