#include "support/merge_case.h"
#include "support/sweeping.h"

#include <stdlib.h>

enum { MANY = 20011 };

static void sides_of_any_length(void **state) {
    (void)state;
    static const size_t counts[] = {0, 1, 2, 1022, 1023, 3839, 3840, MANY};
    const size_t stride = stride_through(LENGTH_OF(counts));
    for (size_t left = 0; left < LENGTH_OF(counts); left += stride) {
        for (size_t right = 0; right < LENGTH_OF(counts); right += stride) {
            assert_merges(
                (merge_case){{.type = ADL_U32, .count = counts[left]}, counts[right], SHAPE_AND_2});
        }
    }
}

static void ties_keep_their_order_in_both_directions(void **state) {
    (void)state;
    static const test_shape shapes[][2] = {{SHAPE_EQUAL, SHAPE_EQUAL},
                                           {SHAPE_FEW, SHAPE_FEW},
                                           {SHAPE_EXTREMES, SHAPE_EXTREMES},
                                           {SHAPE_ALL_ONES, SHAPE_COUNTDOWN},
                                           {SHAPE_COUNTDOWN, SHAPE_ALL_ONES}};
    for (size_t i = 0; i < 2 * LENGTH_OF(shapes); i += stride_through(2 * LENGTH_OF(shapes))) {
        const test_keys keys = {.type = ADL_F32,
                                .count = 7001,
                                .shape = shapes[i / 2][0],
                                .flags = i % 2 ? ADL_DESCENDING : 0};
        assert_merges((merge_case){keys, 5003, shapes[i / 2][1], ADL_U32});
    }
    assert_merges(
        (merge_case){{.type = ADL_U32, .count = 7001, .first_bit = 3, .bit_count = 4}, 5003});
}

static void records_and_values_of_any_size(void **state) {
    (void)state;
    const test_keys packed = {.type = ADL_RECORD(11),
                              .count = 3001,
                              .shape = SHAPE_NEAR_ZERO,
                              .key_type = ADL_I64,
                              .key_offset = 3};
    assert_merges((merge_case){packed, 4001, SHAPE_NEAR_ZERO, ADL_RECORD(48)});
    assert_merges(
        (merge_case){{.type = ADL_I8, .count = 3001}, 4001, SHAPE_UNIFORM, ADL_RECORD(18)});
    test_keys widest = packed;
    widest.type = adl_record(affordable(ADL_MAX_RECORD_SIZE - 1));
    widest.count = 2;
    assert_merges((merge_case){widest, 1, SHAPE_UNIFORM, ADL_RECORD(16)});
}

static void counts_on_the_device_limit_both_sides(void **state) {
    (void)state;
    static const uint64_t limits[] = {0, 1, 3000, 7002, UINT64_C(1) << 32};
    for (size_t i = 0; i < LENGTH_OF(limits); i += stride_through(LENGTH_OF(limits))) {
        assert_merges((merge_case){{.type = ADL_F32, .count = 7001},
                                   7001,
                                   SHAPE_UNIFORM,
                                   ADL_U32,
                                   &limits[i],
                                   &limits[2 * i % LENGTH_OF(limits)]});
    }
}

/* Every key comes from one side or the other, and never from a guard. */
static void keys_that_are_not_sorted_stay_inside_the_spans(void **state) {
    (void)state;
    const test_keys noise = {
        .type = ADL_U32, .count = affordable(2 * MANY) / 2, .shape = SHAPE_MULTIPLES};
    void *keys = make_keys(noise);
    const adl_span left = guarded_span(ADL_U32, noise.count, 1, keys);
    const adl_span right = guarded_span(ADL_U32, noise.count, 3, keys);
    const adl_span out = guarded_span(ADL_U32, 2 * noise.count, 17, NULL);
    assert_ran(adl_merge(left, right, out, NULL));
    uint32_t *merged = read_span(out);
    for (size_t i = 0; i < out.count; i++) assert_int_equal((uint16_t)merged[i], 0);
    free(merged);
    expect_span(left, keys);
    release_guarded(right);
    release_guarded(out);
}

static void wrong_and_dry_calls_change_nothing(void **state) {
    (void)state;
    const adl_span in = guarded_span(ADL_U32, 3, 0, NULL),
                   outs = guarded_span(ADL_U32, 12, 0, NULL);
    const adl_span out = adl_slice(outs, 0, 6), spare = adl_slice(outs, 6, 6),
                   two = adl_slice(in, 0, 2);
    assert_refused(adl_merge(in, (adl_span){0}, out, NULL), "adl_merge: right");
    assert_refused(adl_merge(in, adl_as(in, ADL_F32), out, NULL), "right is f32");
    assert_refused(adl_merge(in, two, out, NULL), "out has 6 elements");
    assert_refused(adl_merge(in, adl_slice(out, 3, 3), out, NULL), "out overlaps right");
    assert_refused(adl_merge(in, in, out, ADL_MERGE(.right_count = two)), "desc.right_count has 2");
    assert_refused(adl_merge(in, in, out, ADL_MERGE(.left_values = in, .right_values = in)),
                   "desc.values_out");
    assert_refused(
        adl_merge(in, in, out,
                  ADL_MERGE(.left_values = in, .right_values = two, .values_out = spare)),
        "desc.right_values has 2");

    size_t bytes = 0;
    assert_ran(adl_merge(in, in, out, ADL_MERGE(.scratch_bytes = &bytes)));
    assert_in_range(bytes, 1, 1024);
    assert_ran(adl_merge(in, in, out, ADL_MERGE(.flags = ADL_PREPARE)));
    assert_true(adl_scratch_held(test_device()) >= bytes);
    assert_ordered(outs, NULL, NULL, 0, NULL);
    release_guarded(in);
    release_guarded(outs);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sides_of_any_length),
        cmocka_unit_test(ties_keep_their_order_in_both_directions),
        cmocka_unit_test(records_and_values_of_any_size),
        cmocka_unit_test(counts_on_the_device_limit_both_sides),
        cmocka_unit_test(keys_that_are_not_sorted_stay_inside_the_spans),
        cmocka_unit_test(wrong_and_dry_calls_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
