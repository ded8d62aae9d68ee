/* The sort of a host array by counting its distinct elements, and when it declines. */
#include "sort/counting.h"
#include "support/sorted_keys.h"

#include <stdlib.h>

enum { COUNT = 200003, ROOM = 4 << 20 };

/* If it declines, the array must be as it was. */
static bool counts_in(size_t room, test_keys keys) {
    void *array = make_keys(keys);
    const key_order key =
        adl_key_order(keys.type, ADL_KEY_FIELDS_OF(keys), keys.flags & ADL_DESCENDING);
    const bool is_counted = adl_sort_by_counting(array, keys.count, key, room);
    void *expected = is_counted ? make_sorted_keys(keys) : make_keys(keys);
    assert_memory_equal(array, expected, keys.count * adl_type_size(keys.type));
    free(expected);
    free(array);
    return is_counted;
}

static void counts_elements_of_every_width(void **state) {
    (void)state;
    const test_keys cases[] = {{ADL_U8, COUNT},
                               {ADL_I16, COUNT, SHAPE_NEAR_ZERO},
                               {ADL_U32, COUNT, SHAPE_EQUAL},
                               {ADL_U32, COUNT, SHAPE_ALL_ONES},
                               {ADL_F32, COUNT, SHAPE_FEW, .flags = ADL_DESCENDING},
                               {ADL_I64, COUNT, SHAPE_NEAR_ZERO, .flags = ADL_DESCENDING},
                               {ADL_F64, 13, SHAPE_FEW},
                               {ADL_BYTES(4), COUNT, SHAPE_FEW},
                               {ADL_BYTES(8), COUNT, SHAPE_FEW, .flags = ADL_DESCENDING}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) assert_true(counts_in(ROOM, cases[i]));
}

static void declines_too_many_distinct_elements(void **state) {
    (void)state;
    assert_false(counts_in(ROOM, (test_keys){ADL_U64, COUNT}));                   /* by a sample */
    assert_false(counts_in(ROOM, (test_keys){ADL_U32, COUNT, SHAPE_HEAVY}));      /* in all */
    assert_false(counts_in(ROOM / 16, (test_keys){ADL_U32, COUNT, SHAPE_HEAVY})); /* in a share */
    assert_false(counts_in(1000, (test_keys){ADL_U32, COUNT, SHAPE_EQUAL}));
}

static void declines_where_the_order_of_equal_keys_shows(void **state) {
    (void)state;
    assert_false(counts_in(ROOM, (test_keys){ADL_F32, COUNT, SHAPE_EXTREMES}));
    assert_false(counts_in(ROOM, (test_keys){ADL_U8, COUNT, .first_bit = 1, .bit_count = 7}));
    assert_false(counts_in(ROOM, (test_keys){ADL_RECORD(2), COUNT, .key_type = ADL_U8}));
}

static void declines_other_sizes(void **state) {
    (void)state;
    assert_false(counts_in(ROOM, (test_keys){ADL_BYTES(3), COUNT, SHAPE_EQUAL}));
    assert_false(counts_in(ROOM, (test_keys){ADL_BYTES(16), COUNT, SHAPE_EQUAL}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_elements_of_every_width),
        cmocka_unit_test(declines_too_many_distinct_elements),
        cmocka_unit_test(declines_where_the_order_of_equal_keys_shows),
        cmocka_unit_test(declines_other_sizes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
