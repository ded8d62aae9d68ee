#include "support/fill_case.h"
#include "support/sweeping.h"

#include <math.h>
#include <stdlib.h>

enum { MANY = 20011 };

static void fills_any_slice_of_any_type(void **state) {
    (void)state;
    static const adl_type types[] = {ADL_U8,         ADL_F16,       ADL_I32,        ADL_F64,
                                     ADL_RECORD(16), ADL_RECORD(3), ADL_RECORD(12), ADL_RECORD(48)};
    static const size_t counts[] = {0, 1, 2, 15, 33, 8191, 8193, 70001};
    static const size_t leads[] = {0, 1, 3, 17};
    for (size_t t = 0; t < LENGTH_OF(types); t++) {
        for (size_t i = 0; i < LENGTH_OF(counts); i++) {
            assert_fills(types[t], counts[i], leads[(t + i) % LENGTH_OF(leads)], NULL, false);
        }
        assert_fills(types[t], 1001, 1, NULL, true);
    }
}

static void fills_the_widest_records(void **state) {
    (void)state;
    skip_unless_affordable(ADL_MAX_RECORD_SIZE);
    assert_fills(ADL_RECORD(ADL_MAX_RECORD_SIZE), 3, 1, NULL, false);
    assert_fills(ADL_RECORD(ADL_MAX_RECORD_SIZE - 1), 18, 1, NULL, false);
}

static void a_count_on_the_device_limits_a_fill(void **state) {
    (void)state;
    static const uint64_t limits[] = {0, 1, 5000, MANY + 1, UINT64_C(1) << 32};
    for (size_t i = 0; i < LENGTH_OF(limits); i++)
        assert_fills(ADL_RECORD(6), MANY, 1, &limits[i], false);
}

static void integer_sequences_wrap(void **state) {
    (void)state;
    static const adl_type types[] = {ADL_U8, ADL_I32, ADL_U64};
    const int64_t first = INT64_MAX - 2, step = -3;
    size_t *terms = allocate(MANY, sizeof *terms);
    for (size_t t = 0; t < LENGTH_OF(types); t++) {
        const adl_span to = guarded_span(types[t], MANY, t, NULL);
        const adl_sequence_desc *limited =
            ADL_SEQUENCE(.count = guarded_limit(&(uint64_t){MANY - 7}));
        for (size_t i = 0; i < MANY; i++) terms[i] = (size_t)first + i * (size_t)step;
        assert_ran(adl_sequence(to, &first, &step, adl_type_size(to.type), limited));
        assert_ordered(to, NULL, terms, MANY - 7, NULL);

        for (size_t i = 0; i < MANY; i++) terms[i] = i;
        assert_ran(adl_sequence(to, NULL, NULL, 0, NULL));
        assert_ordered(to, NULL, terms, MANY, NULL);
        assert_ran(adl_sequence(adl_slice(to, 1, 0), NULL, NULL, 0, NULL));
        release_guarded(to);
        release_guarded(limited->count);
    }
    free(terms);
}

static void assert_sequence(adl_type type, const void *first, const void *step, size_t count,
                            const void *expected) {
    const adl_span to = guarded_span(type, count, 1, NULL);
    assert_ran(adl_sequence(to, first, step, adl_type_size(type), NULL));
    assert_span_equal(to, expected);
    release_guarded(to);
}

static void float_sequences_round_once(void **state) {
    (void)state;
    static float floats[MANY];
    static double doubles[MANY];
    for (size_t i = 0; i < MANY; i++) {
        floats[i] = fmaf((float)i, 0.1F, -7);
        doubles[i] = 0.1 + (double)i;
    }
    assert_sequence(ADL_F32, &(float){-7}, &(float){0.1F}, MANY, floats);
    assert_sequence(ADL_F32, NULL, NULL, 3, (float[]){0, 1, 2});
    if (adl_device_describe(test_device())->has_doubles) {
        assert_sequence(ADL_F64, &(double){0.1}, NULL, MANY, doubles);
    }
}

static void half_float_sequences_round_to_even(void **state) {
    (void)state;
    /* From 2,047 and from 255, where the spacing grows from 1 to 2. */
    assert_sequence(ADL_F16, &(uint16_t){0x67FF}, NULL, 5,
                    (uint16_t[]){0x67FF, 0x6800, 0x6800, 0x6801, 0x6802});
    assert_sequence(ADL_BF16, &(uint16_t){0x437F}, NULL, 5,
                    (uint16_t[]){0x437F, 0x4380, 0x4380, 0x4381, 0x4382});
    /* Denormals across zero, and up to infinity. */
    assert_sequence(ADL_F16, &(uint16_t){0x8200}, &(uint16_t){0x200}, 4,
                    (uint16_t[]){0x8200, 0, 0x200, 0x400});
    assert_sequence(ADL_F16, &(uint16_t){0x7BFF}, &(uint16_t){0x4800}, 3,
                    (uint16_t[]){0x7BFF, 0x7BFF, 0x7C00});
}

static void preparing_and_sizing_run_nothing(void **state) {
    (void)state;
    const adl_span to = guarded_span(ADL_U32, 30, 0, NULL);
    const uint32_t value[3] = {1, 2, 3};
    size_t bytes = 1;
    assert_ran(adl_fill(to, value, 4, ADL_FILL(.scratch_bytes = &bytes)));
    assert_int_equal(bytes, 0);
    assert_ran(adl_fill(adl_as(to, ADL_RECORD(12)), value, 12, ADL_FILL(.flags = ADL_PREPARE)));
    assert_ran(adl_sequence(to, NULL, NULL, 0, ADL_SEQUENCE(.flags = ADL_PREPARE)));
    assert_ordered(to, NULL, NULL, 0, NULL);
    release_guarded(to);
}

static void wrong_calls_are_refused(void **state) {
    (void)state;
    const adl_span to = guarded_span(ADL_U32, 6, 0, NULL);
    const double value = 1;
    assert_refused(adl_fill((adl_span){0}, NULL, 0, NULL), "adl_fill: to");
    assert_refused(adl_fill(adl_slice(to, 1, 6), NULL, 0, NULL), "adl_fill: to");
    assert_refused(adl_fill(to, &value, sizeof value, NULL), "value_size is 8");
    assert_refused(adl_fill(to, &value, 0, NULL), "value_size is 0");
    assert_refused(adl_fill(to, NULL, 2, NULL), "value_size is 2");
    assert_refused(adl_fill(to, NULL, 0, ADL_FILL(.flags = ADL_ACCUMULATE)), "desc.flags");
    assert_refused(adl_fill(to, NULL, 0, ADL_FILL(.count = adl_slice(to, 0, 1))),
                   "overlaps desc.count");
    assert_refused(adl_sequence(to, NULL, &value, sizeof value, NULL), "value_size is 8");
    assert_refused(adl_sequence(adl_as(to, ADL_RECORD(12)), NULL, NULL, 0, NULL), "records");
    assert_ordered(to, NULL, NULL, 0, NULL);
    release_guarded(to);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fills_any_slice_of_any_type),
        cmocka_unit_test(fills_the_widest_records),
        cmocka_unit_test(a_count_on_the_device_limits_a_fill),
        cmocka_unit_test(integer_sequences_wrap),
        cmocka_unit_test(float_sequences_round_once),
        cmocka_unit_test(half_float_sequences_round_to_even),
        cmocka_unit_test(preparing_and_sizing_run_nothing),
        cmocka_unit_test(wrong_calls_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
