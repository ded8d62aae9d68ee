/* adl_sort_array of more than the device may hold. */
#include "adl/fixture.h"
#include "support/sort_case.h"

#include <stdlib.h>
#include <string.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

/* Their other bytes are random, so they show whether equal keys keep their order. */
static test_keys records(size_t count, test_shape shape) {
    return (test_keys){ADL_RECORD(12), count, shape, .key_type = ADL_U32, .key_offset = 4};
}

static size_t scratch_for(test_keys keys, uint64_t segment_length) {
    size_t bytes = 0;
    assert_ok(adl_sort_array(test_device(), NULL, keys.count, keys.type,
                             ADL_SORT(TEST_KEY_FIELDS(keys), .segment_length = segment_length,
                                      .scratch_bytes = &bytes)));
    return bytes;
}

/* With room for a piece of that many such elements, and its inbox. */
static adl_device *open_capped(test_keys keys, size_t piece_length, uint64_t segment_length) {
    keys.count = piece_length;
    adl_device *device = NULL;
    assert_ok(adl_device_sibling(test_device(), &device));
    const size_t bytes = piece_length * adl_type_size(keys.type);
    const size_t scratch = scratch_for(keys, segment_length < piece_length ? segment_length : 0);
    assert_ok(adl_scratch_limit(device, scratch + 2 * bytes));
    return device;
}

static void assert_sorts_capped(test_keys keys, size_t piece_length, uint64_t segment_length) {
    adl_device *device = open_capped(keys, piece_length, segment_length);
    assert_true(keys.count * adl_type_size(keys.type) > adl_scratch_allowed(device));
    assert_array_sorts(device, keys, 4, segment_length); /* where no device can lie over it */
    adl_device_close(device);
}

static void sorts_keys_of_every_shape_stably(void **state) {
    (void)state;
    for (test_shape shape = 0; shape < SHAPE_COUNT; shape++) {
        test_keys keys = records(200000 + shape, shape);
        if (shape % 3 == 1) keys.flags = ADL_DESCENDING;
        assert_sorts_capped(keys, 10000, 0);
    }
}

static void cuts_by_the_order_of_the_key(void **state) {
    (void)state;
    const test_keys cases[] = {{ADL_F32, 500000, SHAPE_EXTREMES},
                               {ADL_F32, 500001, .flags = ADL_DESCENDING},
                               {ADL_I32, 500000, SHAPE_NEAR_ZERO},
                               {ADL_U32, 500001, .first_bit = 9, .bit_count = 5}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) assert_sorts_capped(cases[i], 30000, 0);
}

/* A piece of these takes many times its size in scratch, and more on a large GPU. */
static void cuts_by_all_of_a_long_key(void **state) {
    (void)state;
    enum { PIECE = 10000 };
    test_keys cases[] = {{ADL_BYTES(19), PIECE, SHAPE_HEAVY},
                         {ADL_RECORD(16), PIECE, SHAPE_FEW, .key_type = ADL_BYTES(10),
                          .key_offset = 3, .flags = ADL_DESCENDING}};
    for (test_keys *keys = cases; keys < cases + LENGTH_OF(cases); keys++) {
        keys->count = scratch_for(*keys, 0) / adl_type_size(keys->type) + 3 * PIECE;
        assert_sorts_capped(*keys, PIECE, 0);
    }
}

/* counting_test.c has the ways in which that can go. */
static void launches_nothing_for_few_distinct_elements(void **state) {
    (void)state;
    const test_keys keys = {ADL_I32, 4 * MIB + 3, SHAPE_NEAR_ZERO};
    adl_device *device = open_capped(keys, MIB / sizeof(int32_t), 0);
    adl_stopwatch *watch = NULL;
    assert_ok(
        adl_stopwatch_create(ADL_STOPWATCH(.device = device, .flags = ADL_LIST_KERNELS), &watch));
    assert_ok(adl_stopwatch_start(watch));
    assert_array_sorts(device, keys, 4, 0);
    assert_ok(adl_stopwatch_stop(watch));
    assert_int_equal(adl_stopwatch_kernel_count(watch), 0);
    adl_stopwatch_release(watch);
    adl_device_close(device);
}

static void sorts_few_pieces_and_hundreds(void **state) {
    (void)state;
    enum { LEAST = 64 * KIB / sizeof(uint32_t) };
    const size_t counts[] = {16 * LEAST - 1, 16 * LEAST, 16 * LEAST + 1, 300 * LEAST};
    for (size_t i = 0; i < LENGTH_OF(counts); i++) {
        assert_sorts_capped((test_keys){ADL_U32, counts[i]}, LEAST + 1000, 0);
    }
}

static void sorts_segments_shorter_and_longer_than_a_piece(void **state) {
    (void)state;
    const size_t lengths[] = {1, 777, 9000, 20000, 99999, 200000, SIZE_MAX};
    for (size_t i = 0; i < LENGTH_OF(lengths); i++) {
        assert_sorts_capped(records(200000, SHAPE_FEW), 10000, lengths[i]);
    }
}

static void stays_within_the_cap(void **state) {
    (void)state;
    skip_on_cuda();
    const test_keys keys = {ADL_U32, 2000000};
    adl_device *device = open_capped(keys, 50000, 0);
    const size_t before = seen.live_bytes;
    seen.peak_bytes = before;
    assert_array_sorts(device, keys, 0, 0);
    const size_t peak = seen.peak_bytes - before;
    assert_true(peak > adl_scratch_held(device));          /* by the inbox */
    if (adl_device_describe(device)->shares_host_memory) { /* or else staging pins some */
        assert_true(peak <= adl_scratch_allowed(device));
    }
    assert_int_equal(seen.live_bytes - before, adl_scratch_held(device));
    adl_device_close(device);
}

/* Its pieces are long enough to be staged. CUDA takes no disguise, so it gets a cap. */
static void sorts_more_than_a_gpus_largest_buffer(void **state) {
    (void)state;
    enum { COUNT = 34 * MIB };
    disguise = (spy_disguise){.type = CL_DEVICE_TYPE_GPU, .max_buffer_size = 64 * MIB};
    const char *forced = getenv("ADL_TUNING");
    const bool forces = !forced && adl_device_describe(test_device())->kind == ADL_DEVICE_CPU;
    if (forces) setenv("ADL_TUNING", "cpu", 1);
    adl_device *device = open_device();
    if (!adl_device_cl_queue(device)) assert_ok(adl_scratch_limit(device, 64 * MIB));
    uint32_t *numbers = allocate(COUNT, sizeof *numbers);
    for (uint64_t i = 0; i < COUNT; i++) numbers[i] = (uint32_t)(i * 7919 % COUNT);
    assert_ok(adl_sort_array(device, numbers, COUNT, ADL_U32, NULL));
    size_t right = 0;
    while (right < COUNT && numbers[right] == right) right++;
    assert_int_equal(right, COUNT);
    free(numbers);
    adl_device_close(device);
    if (forces) unsetenv("ADL_TUNING");
}

static void allocates_nothing_beside_a_callers_scratch_or_queue(void **state) {
    (void)state;
    skip_on_cuda();
    const test_keys keys = {ADL_U32, 500000};
    adl_device *lender = open_capped(keys, 30000, 0), *guest = NULL;
    const size_t room = adl_scratch_allowed(lender);
    const adl_span scratch = new_span(lender, ADL_U8, room, NULL);
    assert_ok(adl_scratch_use(lender, scratch.buffer));
    assert_ok(adl_device_wrap(adl_device_cl_queue(lender), &guest));
    assert_ok(adl_scratch_limit(guest, room));
    assert_ok(adl_sort_array(guest, NULL, keys.count, keys.type, ADL_SORT(.flags = ADL_PREPARE)));
    const int allocations = seen.allocations;
    assert_array_sorts(lender, keys, 0, 0);
    assert_array_sorts(guest, keys, 0, 0);
    assert_int_equal(seen.allocations, allocations);
    adl_device_close(guest);
    adl_device_close(lender);
    adl_buffer_release(scratch.buffer);
}

static void a_cap_too_small_for_pieces_changes_nothing(void **state) {
    (void)state;
    const test_keys keys = {ADL_U32, 500000};
    void *array = make_keys(keys), *before = make_keys(keys);
    adl_device *device = open_device();
    assert_ok(adl_scratch_limit(device, 60 * KIB));
    assert_fails(adl_sort_array(device, array, keys.count, keys.type, NULL), ADL_E_MEMORY,
                 "adl_scratch_limit allows 61440");
    assert_memory_equal(array, before, keys.count * sizeof(uint32_t));
    adl_device_close(device);
    free(array);
    free(before);
}

int main(int count, char **words) {
    if (count > 1) cmocka_set_test_filter(words[1]);
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(sorts_keys_of_every_shape_stably),
        DEVICE_TEST(cuts_by_the_order_of_the_key),
        DEVICE_TEST(cuts_by_all_of_a_long_key),
        DEVICE_TEST(launches_nothing_for_few_distinct_elements),
        DEVICE_TEST(sorts_few_pieces_and_hundreds),
        DEVICE_TEST(sorts_segments_shorter_and_longer_than_a_piece),
        DEVICE_TEST(stays_within_the_cap),
        DEVICE_TEST(sorts_more_than_a_gpus_largest_buffer),
        DEVICE_TEST(allocates_nothing_beside_a_callers_scratch_or_queue),
        DEVICE_TEST(a_cap_too_small_for_pieces_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
