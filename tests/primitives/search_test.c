#include "support/sorted_keys.h"
#include "support/sweeping.h"

#include <stdlib.h>
#include <string.h>

enum { MANY = 20011, SEARCH_STEPS = 16 };

typedef struct search_case {
    test_keys keys;
    size_t needles;
    bool bare_needles;
    const uint64_t *sorted_limit, *needle_limit;
} search_case;

/* In a stable sort of both, a needle's bound is the keys before it. Ties keep their order. */
static size_t *reference_bounds(test_keys keys, const void *sorted, const void *needles,
                                size_t needle_count, bool upper) {
    void *both = upper ? join_elements(keys.type, sorted, keys.count, needles, needle_count)
                       : join_elements(keys.type, needles, needle_count, sorted, keys.count);
    const size_t first_needle = upper ? keys.count : 0;
    keys.count += needle_count;
    size_t *order = whole_order(keys, both), *bounds = allocate(needle_count, sizeof *bounds);
    for (size_t i = 0, passed = 0; i < keys.count; i++) {
        const size_t needle = order[i] - first_needle;
        if (needle < needle_count) bounds[needle] = passed;
        passed += needle >= needle_count;
    }
    free(order);
    free(both);
    return bounds;
}

static adl_span guarded_bare_keys(test_keys keys, const uint8_t *records) {
    const size_t size = adl_type_size(keys.key_type), stride = adl_type_size(keys.type);
    uint8_t *bare = allocate(keys.count, size);
    for (size_t i = 0; i < keys.count; i++)
        memcpy(bare + i * size, records + i * stride + keys.key_offset, size);
    const adl_span span = guarded_span(keys.key_type, keys.count, 1, bare);
    free(bare);
    return span;
}

static void assert_bounds(search_case test) {
    test.needles = affordable(SEARCH_STEPS * test.needles) / SEARCH_STEPS;
    /* The same seed makes needles that are among the keys, and others once those run out. */
    test_keys sought = test.keys, searched = test.keys;
    sought.count = test.needles;
    searched.count = within_limit(test.keys.count, test.sorted_limit);
    void *keys = make_sorted_keys(test.keys), *needles = make_keys(sought);
    const adl_span sorted = guarded_span(test.keys.type, test.keys.count, 3, keys);
    const adl_span in = test.bare_needles ? guarded_bare_keys(sought, needles)
                                          : guarded_span(sought.type, sought.count, 1, needles);
    const adl_search_desc *desc =
        ADL_SEARCH(TEST_KEY_FIELDS(test.keys), .count = guarded_limit(test.needle_limit),
                   .sorted_count = guarded_limit(test.sorted_limit));
    for (int upper = 0; upper <= 1; upper++) {
        const adl_span places = guarded_span(upper ? ADL_U64 : ADL_U32, test.needles, 1, NULL);
        size_t *bounds = reference_bounds(searched, keys, needles, test.needles, upper);
        assert_ran((upper ? adl_upper_bound : adl_lower_bound)(sorted, in, places, desc));
        assert_ordered(places, NULL, bounds, within_limit(test.needles, test.needle_limit), NULL);
        release_guarded(places);
        free(bounds);
    }
    const adl_span spans[] = {sorted, in, desc->count, desc->sorted_count};
    for (size_t i = 0; i < LENGTH_OF(spans); i++) release_guarded(spans[i]);
    free(keys);
    free(needles);
}

static void bounds_in_any_length(void **state) {
    (void)state;
    static const size_t counts[] = {0, 1, 2, 3, 1023, 1024, 1025, MANY};
    for (size_t i = 0; i < LENGTH_OF(counts); i += stride_through(LENGTH_OF(counts))) {
        assert_bounds((search_case){{.type = ADL_U32, .count = counts[i]}, 1500});
        assert_bounds(
            (search_case){{.type = ADL_I32, .count = 700, .shape = SHAPE_NEAR_ZERO}, counts[i]});
    }
}

static void bounds_follow_the_order_of_the_sort(void **state) {
    (void)state;
    static const test_keys kinds[] = {{.type = ADL_U32, .first_bit = 5, .bit_count = 9},
                                      {.type = ADL_I8},
                                      {.type = ADL_F32},
                                      {.type = ADL_F64}};
    static const test_shape shapes[] = {SHAPE_UNIFORM, SHAPE_EQUAL, SHAPE_EXTREMES};
    for (size_t k = 0; k < LENGTH_OF(kinds); k++) {
        for (size_t i = 0; i < 2 * LENGTH_OF(shapes); i += stride_through(2 * LENGTH_OF(shapes))) {
            test_keys keys = kinds[k];
            keys.count = 2001;
            keys.shape = shapes[i / 2];
            keys.flags = i % 2 ? ADL_DESCENDING : 0;
            assert_bounds((search_case){keys, 3001});
        }
    }
}

static void records_are_searched_by_records_or_bare_keys(void **state) {
    (void)state;
    const test_keys keys = {
        .type = ADL_RECORD(7), .count = 3001, .key_type = ADL_I16, .key_offset = 3};
    assert_bounds((search_case){keys, 2001, .bare_needles = false});
    assert_bounds((search_case){keys, 2001, .bare_needles = true});
}

static void counts_on_the_device_limit_both_sides(void **state) {
    (void)state;
    static const uint64_t limits[] = {0, 1, 1500, 2002, UINT64_C(1) << 32};
    for (size_t i = 0; i < LENGTH_OF(limits); i++) {
        assert_bounds((search_case){{.type = ADL_U32, .count = 2001},
                                    2001,
                                    .sorted_limit = &limits[i],
                                    .needle_limit = &limits[(i + 2) % LENGTH_OF(limits)]});
    }
}

static int64_t cell_of(test_keys keys, const uint8_t *elements, size_t at) {
    const adl_type type = keys.key_type ? keys.key_type : keys.type;
    uint32_t bits = 0;
    memcpy(&bits, elements + at * adl_type_size(keys.type) + keys.key_offset, adl_type_size(type));
    if (keys.bit_count) return bits >> keys.first_bit & ((1U << keys.bit_count) - 1);
    return type == ADL_I16 ? (int64_t)(int16_t)bits : (int64_t)bits;
}

static void assert_cells(test_keys keys, size_t cells, const uint64_t *limit) {
    cells = affordable(SEARCH_STEPS * cells) / SEARCH_STEPS;
    uint8_t *elements = make_sorted_keys(keys);
    size_t *expected = allocate(cells + 1, sizeof *expected);
    for (size_t c = 0, at = 0; c <= cells; c++) {
        for (; at < within_limit(keys.count, limit); at++) {
            const int64_t cell = cell_of(keys, elements, at);
            if ((keys.flags ? (int64_t)cells - 1 - cell : cell) >= (int64_t)c) break;
        }
        expected[c] = at;
    }
    const adl_span sorted = guarded_span(keys.type, keys.count, 3, elements);
    const adl_span offsets = guarded_span(cells % 2 ? ADL_U64 : ADL_U32, cells + 1, 1, NULL);
    const adl_cell_table_desc *desc =
        ADL_CELL_TABLE(TEST_KEY_FIELDS(keys), .count = guarded_limit(limit));
    assert_ran(adl_cell_table(sorted, offsets, desc));
    assert_ordered(offsets, NULL, expected, cells + 1, NULL);
    release_guarded(sorted);
    release_guarded(offsets);
    release_guarded(desc->count);
    free(expected);
    free(elements);
}

static void cell_tables_have_every_cell_in_both_directions(void **state) {
    (void)state;
    static const test_keys kinds[] = {
        {.type = ADL_U32, .count = 0},
        {.type = ADL_U32, .count = 1, .shape = SHAPE_COUNTDOWN},
        {.type = ADL_U32, .count = MANY, .shape = SHAPE_MAGNITUDES},
        {.type = ADL_U32, .count = MANY, .first_bit = 20, .bit_count = 8},
        {.type = ADL_U32, .count = 3001, .shape = SHAPE_FEW, .bit_count = 15},
        {.type = ADL_RECORD(7), .count = MANY, .key_type = ADL_I16, .key_offset = 3}};
    static const size_t cells[] = {0, 1, 256, 511, 512, 33001};
    for (size_t k = 0; k < LENGTH_OF(kinds); k++) {
        for (size_t i = 0; i < 2 * LENGTH_OF(cells); i += stride_through(2 * LENGTH_OF(cells))) {
            test_keys keys = kinds[k];
            keys.flags = i % 2 ? ADL_DESCENDING : 0;
            assert_cells(keys, cells[i / 2], i % 3 ? NULL : &(uint64_t){2000});
        }
    }
}

static void assert_at_most(adl_span places, size_t greatest) {
    uint32_t *found = read_span(places);
    for (size_t i = 0; i < places.count; i++) assert_in_range(found[i], 0, greatest);
    free(found);
}

static void keys_that_are_not_sorted_give_places_inside_them(void **state) {
    (void)state;
    void *noise = make_keys((test_keys){.type = ADL_U32, .count = 5001});
    const adl_span keys = guarded_span(ADL_U32, 5001, 1, noise),
                   places = guarded_span(ADL_U32, 5001, 1, NULL);
    assert_ran(adl_upper_bound(keys, keys, places, NULL));
    assert_at_most(places, keys.count);
    assert_ran(adl_cell_table(keys, places, ADL_CELL_TABLE(.bit_count = 12)));
    assert_at_most(places, keys.count);
    release_guarded(keys);
    release_guarded(places);
    free(noise);
}

static void wrong_and_dry_calls_change_nothing(void **state) {
    (void)state;
    const adl_span keys = guarded_span(ADL_U32, 6, 0, NULL),
                   out = guarded_span(ADL_U32, 6, 0, NULL);
    const adl_span floats = adl_as(keys, ADL_F32), records = adl_as(keys, ADL_RECORD(4));
    assert_refused(adl_lower_bound(keys, (adl_span){0}, out, NULL), "adl_lower_bound: needles");
    assert_refused(adl_upper_bound(keys, floats, out, NULL), "adl_upper_bound: needles is f32");
    assert_refused(adl_lower_bound(keys, adl_slice(keys, 0, 5), out, NULL), "places has 6");
    assert_refused(adl_lower_bound(keys, keys, adl_as(out, ADL_I32), NULL), "places is i32");
    assert_refused(adl_lower_bound(keys, out, out, NULL), "places overlaps needles");
    assert_refused(adl_lower_bound(records, records, out, NULL), "desc.key_type");
    assert_refused(adl_lower_bound(keys, keys, out, ADL_SEARCH(.sorted_count = keys)),
                   "desc.sorted_count has 6");
    assert_refused(adl_cell_table(floats, out, NULL), "cells are integers");
    assert_refused(adl_cell_table(keys, adl_slice(out, 0, 0), NULL), "offsets is empty");
    assert_refused(adl_cell_table(out, out, NULL), "offsets overlaps sorted");

    size_t bytes = 1;
    assert_ran(adl_lower_bound(keys, keys, out, ADL_SEARCH(.scratch_bytes = &bytes)));
    assert_int_equal(bytes, 0);
    assert_ran(adl_cell_table(keys, out, ADL_CELL_TABLE(.flags = ADL_PREPARE)));
    assert_ordered(out, NULL, NULL, 0, NULL);
    release_guarded(keys);
    release_guarded(out);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bounds_in_any_length),
        cmocka_unit_test(bounds_follow_the_order_of_the_sort),
        cmocka_unit_test(records_are_searched_by_records_or_bare_keys),
        cmocka_unit_test(counts_on_the_device_limit_both_sides),
        cmocka_unit_test(cell_tables_have_every_cell_in_both_directions),
        cmocka_unit_test(keys_that_are_not_sorted_give_places_inside_them),
        cmocka_unit_test(wrong_and_dry_calls_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
