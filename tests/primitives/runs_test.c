#include "support/runs_case.h"

#include <math.h>

static void finds_runs_at_every_size(void **state) {
    (void)state;
    size_t count = 0;
    do {
        check_runs((runs_case){ADL_U32, count, 3, ADL_U32});
        if (count < MANY_TILES) check_runs((runs_case){ADL_U32, count, 2});
    } while (next_edge(&count));
}

static void finds_runs_of_any_length(void **state) {
    (void)state;
    const size_t lengths[] = {1, 40, 20000, SIZE_MAX};
    for (size_t i = 0; i < LENGTH_OF(lengths); i++) {
        check_runs((runs_case){ADL_U32, SOME_TILES, lengths[i], ADL_U32, .lead = 5 * i + 1,
                               .without_keys_out = i == 1});
        if (due_on("gpu")) {
            check_runs((runs_case){ADL_I64, SOME_TILES, lengths[i], ADL_U64, .lead = i});
        }
    }
}

static void writes_only_what_fits(void **state) {
    (void)state;
    for (size_t room = 1; room < SOME_TILES; room *= 41) {
        check_runs((runs_case){ADL_U32, SOME_TILES, 3, ADL_U32, .room = room});
        if (due_on("nvidia")) {
            check_runs((runs_case){ADL_RECORD(7), SOME_TILES, 3, ADL_U32, .room = room});
        }
    }
    check_runs((runs_case){ADL_U32, 2, 1, ADL_U32, .room = 1});
}

static void keeps_the_first_record_of_a_run(void **state) {
    (void)state;
    if (!due_on("nvidia")) skip();
    check_runs((runs_case){ADL_RECORD(7), SOME_TILES, 5, ADL_U32, .lead = 3});
    check_runs((runs_case){ADL_RECORD(7), SOME_TILES, 9000});
}

static void reduces_by_a_key_of_two_columns(void **state) {
    (void)state;
    if (!due_on("nvidia cpu")) skip();
    const combining sum = {ADL_I16, ADL_I64};
    check_runs((runs_case){ADL_U32, 0, 1, .how = sum, .second_type = ADL_U8});
    check_runs((runs_case){ADL_U32, SOME_TILES, 7, .how = sum, .second_type = ADL_U8, .lead = 3});
    check_runs((runs_case){ADL_U32, SOME_TILES, 9000, .how = sum, .second_type = ADL_U8,
                           .without_keys_out = true});
}

static void keeps_a_callers_operator_in_order(void **state) {
    (void)state;
    if (!due_on("gpu")) skip();
    const combining maps = {ADL_RECORD(4), ADL_RECORD(4)};
    check_runs((runs_case){ADL_U8, SOME_TILES, 3, .how = maps, .lead = 17});
    check_runs((runs_case){ADL_U8, 3 * SOME_TILES, 100000, .how = maps});
}

static void compares_floats_as_the_sort_does(void **state) {
    (void)state;
    if (!due_on("cpu")) skip();
    const float floats[] = {-0.0F, 0, 1, INFINITY, -NAN, NAN, NAN};
    const float firsts[] = {-0.0F, 1, INFINITY, -NAN};
    const adl_span varied = guarded_span(ADL_F32, 7, 0, floats);
    const adl_span same = guarded_span(ADL_F32, 7, 0, NULL);
    for (int second = 0; second < 2; second++) {
        const adl_span out = guarded_span(ADL_F32, 7, 0, NULL);
        const adl_span lengths = guarded_span(ADL_U32, 7, 0, NULL);
        const adl_span found = counter_span(ADL_U32, 0);
        assert_ran(adl_run_length_encode(second ? same : varied, second ? ABSENT : out, lengths,
                                         found,
                                         ADL_RUNS(.second_keys = second ? varied : same,
                                                  .second_keys_out = second ? out : ABSENT)));
        expect_counter(found, 4);
        assert_span_equal(adl_slice(out, 0, 4), firsts);
        assert_span_equal(adl_slice(lengths, 0, 4), ((uint32_t[]){2, 1, 1, 3}));
        release_guarded(out);
        release_guarded(lengths);
    }
    release_guarded(varied);
    release_guarded(same);
}

static void compares_only_the_chosen_bits(void **state) {
    (void)state;
    const adl_span keys = guarded_span(ADL_U32, 4, 0, (uint32_t[]){0x112, 0x913, 0x923, 0x020});
    const adl_span out = guarded_span(ADL_U32, 4, 0, NULL);
    const adl_span found = counter_span(ADL_U32, 0);
    assert_ran(adl_unique(keys, out, found, ADL_RUNS(.first_bit = 4, .bit_count = 4)));
    expect_counter(found, 2);
    assert_span_equal(adl_slice(out, 0, 2), ((uint32_t[]){0x112, 0x923}));
    release_guarded(keys);
    release_guarded(out);
}

static void stops_at_a_count_on_the_device(void **state) {
    (void)state;
    const size_t limits[] = {1, 7936, SOME_TILES - 1, SOME_TILES + 1, (size_t)1 << 40};
    for (size_t i = 0; i < LENGTH_OF(limits); i++) {
        check_runs((runs_case){ADL_U32, SOME_TILES, 10, ADL_U32, .limit = limits[i]});
    }
}

static adl_status sized_unique(adl_span in, adl_span out, adl_flags flags, size_t *bytes) {
    const adl_span found = counter_span(ADL_U32, 0);
    const adl_status status =
        adl_unique(in, out, found, ADL_RUNS(.flags = flags, .scratch_bytes = bytes));
    release_guarded(found);
    return status;
}

static void prepares_and_sizes_its_scratch(void **state) {
    (void)state;
    check_scratch_contract(sized_unique);
}

static void refuses_wrong_calls(void **state) {
    (void)state;
    const adl_span all = guarded_span(ADL_U32, 25, 0, NULL);
    const adl_span keys = adl_slice(all, 0, 8);
    const adl_span out = adl_slice(all, 8, 8);
    const adl_span more = adl_slice(all, 16, 8);
    const adl_span found = adl_slice(all, 24, 1);
    const adl_span records = adl_as(keys, ADL_RECORD(4));
    const adl_span few = adl_slice(more, 0, 7);
    assert_refused(adl_unique(ABSENT, out, found, NULL), "adl_unique: keys");
    assert_refused(adl_unique(keys, ABSENT, found, NULL), "keys_out");
    assert_refused(adl_unique(keys, keys, found, NULL), "keys_out overlaps keys");
    assert_refused(adl_unique(keys, adl_as(out, ADL_I32), found, NULL), "keys_out is i32");
    assert_refused(adl_unique(keys, out, more, NULL), "found has 8");
    assert_refused(adl_unique(records, out, found, NULL), "desc.key_type");
    assert_refused(adl_unique(keys, out, found, ADL_RUNS(.op = ADL_MAX)), "has an operator");
    assert_refused(adl_unique(keys, out, found, ADL_RUNS(.flags = ADL_DESCENDING)), "desc.flags");
    assert_refused(adl_unique(keys, out, found, ADL_RUNS(.second_keys = few)), "second_keys has 7");
    assert_refused(adl_unique(keys, out, found, ADL_RUNS(.second_keys = records)), "hold numbers");
    assert_refused(adl_unique(keys, out, found, ADL_RUNS(.second_keys_out = more)), "keys is not");
    assert_refused(adl_run_length_encode(keys, out, ABSENT, found, NULL), "lengths");
    assert_refused(adl_run_length_encode(keys, out, adl_as(more, ADL_F32), found, NULL), "is f32");
    assert_refused(adl_reduce_by_key(keys, few, ABSENT, out, found, NULL), "values has 7");
    assert_refused(adl_reduce_by_key(keys, keys, out, out, found, NULL), "results overlaps");
    expect_span(all, poisoned(25, sizeof(uint32_t)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_runs_at_every_size),
        cmocka_unit_test(finds_runs_of_any_length),
        cmocka_unit_test(writes_only_what_fits),
        cmocka_unit_test(keeps_the_first_record_of_a_run),
        cmocka_unit_test(reduces_by_a_key_of_two_columns),
        cmocka_unit_test(keeps_a_callers_operator_in_order),
        cmocka_unit_test(compares_floats_as_the_sort_does),
        cmocka_unit_test(compares_only_the_chosen_bits),
        cmocka_unit_test(stops_at_a_count_on_the_device),
        cmocka_unit_test(prepares_and_sizes_its_scratch),
        cmocka_unit_test(refuses_wrong_calls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
