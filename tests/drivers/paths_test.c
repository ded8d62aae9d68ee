/* One case for each path through each primitive, in as few builds and elements as reach it, for the
 * drivers that are too slow for the primitives' own tests. The arguments are a pattern for the
 * tests to run, such as 'sorts*', and one for those to leave out. */
#include "support/fill_case.h"
#include "support/histogram_case.h"
#include "support/join_case.h"
#include "support/merge_case.h"
#include "support/move_case.h"
#include "support/order_case.h"
#include "support/reduce_case.h"
#include "support/runs_case.h"
#include "support/scan_case.h"
#include "support/search_case.h"
#include "support/select_case.h"
#include "support/sort_case.h"
#include "support/top_k_case.h"
#include "support/transform_case.h"

#include <stdlib.h>
#include <string.h>

/* A work-item that visited a share of MILLIONS by itself would meet rusticl's limit on loops. */
enum { ONE_TILE = 701, FEW_TILES = 5501, MILLIONS = 3000017 };

static const combining sum = {ADL_U32, ADL_U32};

static bool on_cpu_row(void) {
    const char *row = getenv("ADL_TUNING");
    return row && strcmp(row, "cpu") == 0;
}

/* Values show whether equal keys kept their order. */
static sort_case pairs(size_t count, test_shape shape) {
    return (sort_case){{ADL_U32, count, shape}, .values = ADL_U32, .lead = 1};
}

/* How often the sort of `test` launches a kernel. */
static size_t launches_of(const char *kernel, sort_case test) {
    adl_stopwatch *watch = NULL;
    assert_ok(adl_stopwatch_create(
        ADL_STOPWATCH(.device = test_device(), .flags = ADL_LIST_KERNELS), &watch));
    assert_ok(adl_stopwatch_start(watch));
    assert_sorts(test);
    assert_ok(adl_stopwatch_stop(watch));
    size_t launches = 0;
    for (size_t i = 0; i < adl_stopwatch_kernel_count(watch); i++) {
        const adl_interval *launch = NULL;
        assert_ok(adl_stopwatch_kernel_at(watch, i, &launch));
        launches += strcmp(launch->name, kernel) == 0;
    }
    adl_stopwatch_release(watch);
    return launches;
}

/* The cpu row has other kernels, and launches none of these. */
static void assert_sorts_through(const char *kernel, size_t least_launches, sort_case test) {
    if (!is_tested_here(test)) return;
    const size_t launches = launches_of(kernel, test);
    if (strcmp(adl_last_tuning()->row, "cpu") == 0) {
        assert_int_equal(launches, 0);
    } else {
        assert_in_range(launches, least_launches, SIZE_MAX);
    }
}

static void sorts_in_one_launch(void **state) {
    (void)state;
    assert_sorts_through("sort_whole", 1, pairs(ONE_TILE, SHAPE_UNIFORM));
    assert_sorts_through("sort_whole", 1, pairs(ONE_TILE, SHAPE_NEAR_ZERO));
}

static void sorts_crowded_keys(void **state) {
    (void)state;
    assert_sorts_through("sort_whole", 1, pairs(ONE_TILE, SHAPE_HEAVY));
    assert_sorts_through("sort_whole", 1, pairs(ONE_TILE, SHAPE_EQUAL));
}

/* Seven or so keys differ only in bits that their tags have no room for, and some not at all. */
static void sorts_keys_whose_tags_tie(void **state) {
    (void)state;
    uint32_t keys[ONE_TILE];
    for (uint32_t i = 0; i < ONE_TILE; i++) keys[i] = (i * 37 % 101) << 25 | i * i % 13;
    sort_case test = pairs(ONE_TILE, SHAPE_UNIFORM);
    test.elements = keys;
    assert_sorts_through("sort_whole", 1, test);
    test.keys.flags = ADL_DESCENDING;
    assert_sorts_through("sort_whole", 1, test);
}

static void sorts_floats_of_both_signs(void **state) {
    (void)state;
    sort_case test = pairs(ONE_TILE, SHAPE_FEW);
    test.keys.type = ADL_F32;
    assert_sorts_through("sort_whole", 1, test);
    test.keys.shape = SHAPE_UNIFORM;
    test.keys.flags = ADL_DESCENDING;
    assert_sorts_through("sort_whole", 1, test);
}

static void sorts_by_a_linear_map(void **state) {
    (void)state;
    sort_case test = pairs(FEW_TILES, SHAPE_UNIFORM);
    test.apart = true;
    assert_sorts_through("sort_partition", 1, test);
}

static void sorts_by_splitters(void **state) {
    (void)state;
    assert_sorts_through("sort_partition", 1, pairs(FEW_TILES, SHAPE_HEAVY));
}

static void sorts_by_a_digit_for_each_key(void **state) {
    (void)state;
    assert_sorts_through("sort_partition", 1, pairs(FEW_TILES, SHAPE_FEW));
}

/* Keys with no values have shortcuts: equal ones are not read, and may be placed in any order. */
static void sorts_bare_keys(void **state) {
    (void)state;
    assert_sorts_through("sort_partition", 1, (sort_case){{ADL_U32, 20011, SHAPE_HEAVY}});
}

static void sort_segments(const char *kernel, const uint64_t *offsets, size_t count) {
    sort_case test = pairs(offsets[count - 1] + 2, SHAPE_AND_2);
    test.offset_type = ADL_U32;
    test.offsets = offsets;
    test.offset_count = count;
    test.apart = true;
    assert_sorts_through(kernel, 1, test);
}

static void sorts_tiny_short_and_long_segments(void **state) {
    (void)state;
    static const uint64_t offsets[] = {1, 1, 2, 9, 40, 200, 600, 1900, 1900 + FEW_TILES};
    sort_segments("sort_tiny_segments", offsets, LENGTH_OF(offsets));
}

/* On the cpu row, more than is sorted in cache. */
static void sorts_a_huge_segment(void **state) {
    (void)state;
    const bool interpreted = affordable(MILLIONS) < MILLIONS;
    const uint64_t offsets[] = {0, 5, interpreted && !on_cpu_row() ? 9000 : 200000};
    sort_segments("sort_partition", offsets, LENGTH_OF(offsets));
}

/* Only a large sort looks, and the nvidia row's is too large for a CPU. */
static void sorts_keys_in_order_and_in_reverse(void **state) {
    (void)state;
    skip_unless_affordable(MILLIONS);
    assert_sorts(pairs(ONE_TILE, SHAPE_UNIFORM));
    const bool on_nvidia_row = strcmp(adl_last_tuning()->row, "nvidia") == 0;
    if (on_nvidia_row && adl_device_describe(test_device())->kind == ADL_DEVICE_CPU) skip();
    const size_t count = (on_nvidia_row ? 1 << 25 : 1 << 20) + 1;
    uint32_t *keys = allocate(count, sizeof *keys);
    sort_case test = pairs(count, SHAPE_UNIFORM);
    test.elements = keys;
    for (size_t i = 0; i < count; i++) keys[i] = (uint32_t)i;
    assert_sorts_through("sort_check_order", 1, test);
    test.keys.flags = ADL_DESCENDING;
    assert_sorts_through("sort_reverse", 1, test);
    keys[count - 1] = keys[count - 2]; /* turning these round would swap their values */
    assert_sorts(test);
    free(keys);
}

/* Not in place: Oclgrind takes a copy into part of a buffer to leave the rest uninitialised. */
static void sorts_records_by_index(void **state) {
    (void)state;
    assert_sorts((sort_case){{ADL_RECORD(7), ONE_TILE, .key_type = ADL_I32, .key_offset = 1},
                             .apart = true});
}

static void finds_the_top_k_in_groups(void **state) {
    (void)state;
    assert_top_k((top_k_case){{ADL_U32, 8300, SHAPE_AND_2}}, &(size_t){130}, 1);
    assert_top_k(
        (top_k_case){{ADL_U32, 1500, SHAPE_REVERSED}, .cut = EVEN_SEGMENTS, .segment_length = 700},
        &(size_t){8}, 1);
}

static void finds_the_top_k_by_selection(void **state) {
    (void)state;
    assert_top_k((top_k_case){{ADL_U32, 16500, SHAPE_AND_2, .bit_count = 8}}, &(size_t){2049}, 1);
}

static void finds_the_nth(void **state) {
    (void)state;
    const bool on_cpu = adl_device_describe(test_device())->kind == ADL_DEVICE_CPU;
    const size_t count = on_cpu || affordable(MILLIONS) < MILLIONS ? 33000 : MANY_TILES;
    assert_nth((top_k_case){{ADL_U32, count, .bit_count = 20}}, (const uint64_t[]){9, 20000}, 2);
}

static void merges_and_searches(void **state) {
    (void)state;
    const test_keys keys = {ADL_U32, FEW_TILES, SHAPE_NEAR_ZERO};
    assert_merges((merge_case){keys, ONE_TILE, SHAPE_NEAR_ZERO, ADL_U32});
    assert_bounds((search_case){keys, ONE_TILE});
    assert_cells(keys, ONE_TILE, NULL);
}

static void transforms_expands_and_joins(void **state) {
    (void)state;
    assert_transforms((transform_case){FEW_TILES, 7, .in_place = true});
    assert_expands((expand_case){FEW_TILES, 5, 2, FEW_TILES, FEW_TILES});
    assert_joins(
        (join_case){{ADL_U32, ONE_TILE}, ONE_TILE, ONE_TILE, FEW_TILES, FEW_TILES, ADL_KEEP_LEFT});
}

static void fills_and_moves(void **state) {
    (void)state;
    assert_fills(ADL_U8, FEW_TILES, 3, NULL, false);
    assert_fills(ADL_RECORD(12), ONE_TILE, 1, NULL, false);
    assert_moves((move_case){ADL_U32, ADL_U32, FEW_TILES});
    assert_moves((move_case){ADL_U32, ADL_U64, FEW_TILES, .scatters = true});
}

/* In columns, in slices, and in claimed tallies. */
static void count_samples(size_t count) {
    static const uint32_t bins[] = {200, 9001, 66000};
    for (size_t i = 0; i < LENGTH_OF(bins); i++)
        assert_counts((histogram_case){ADL_U32, count, SKEW_HEAVY, 1, bins[i]});
    assert_counts((histogram_case){ADL_U8, count, .bins = 256});
    assert_counts((histogram_case){ADL_F32, count, .bins = 9, .upper = 1, .weight_type = ADL_F32,
                                   .count_type = ADL_F32});
}

static void counts_samples(void **state) {
    (void)state;
    count_samples(FEW_TILES);
}

static void sweep(size_t count) {
    check_scan((scan_case){sum, count, .lead = 1});
    check_reduce((reduce_case){sum, count, .lead = 1});
    check_select((select_case){ADL_U32, count, 50, ADL_U8});
    check_select((select_case){ADL_U32, count, 30, .partition = true});
    check_runs((runs_case){ADL_U32, count, 3});
}

static void sweep_segments(size_t count) {
    check_runs((runs_case){ADL_U32, count, 40, .how = sum});
    check_scan((scan_case){sum, count, .cut = MIXED_SEGMENTS, .has_initial = true});
    check_reduce((reduce_case){sum, count, .cut = MIXED_SEGMENTS});
}

static void scans_reduces_and_selects(void **state) {
    (void)state;
    sweep(SOME_TILES);
}

static void scans_and_reduces_segments(void **state) {
    (void)state;
    sweep_segments(SOME_TILES);
}

static void sorts_millions(void **state) {
    (void)state;
    skip_unless_affordable(MILLIONS);
    assert_sorts_through("sort_partition", 2, pairs(MILLIONS, SHAPE_TWIN_BYTES));
    assert_sorts(pairs(MILLIONS / 3, SHAPE_HEAVY));
    assert_top_k((top_k_case){{ADL_U32, MILLIONS}}, (const size_t[]){100, 2100}, 2);
    assert_top_k((top_k_case){{ADL_U32, MILLIONS, SHAPE_EQUAL}}, (const size_t[]){100, 2100}, 2);
}

static void assert_sorts_smaller(sort_case test) {
    assert_sorts(test);
    const adl_tuning *ran = adl_last_tuning();
    assert_true(ran->halvings > 0 || strcmp(ran->row, "cpu") == 0);
}

static void shrinks_its_tile_to_fit(void **state) {
    (void)state;
    if (!getenv("ADL_TEST_LOCAL_KIB")) skip();
    assert_sorts_smaller(pairs(MILLIONS, SHAPE_UNIFORM));
    assert_sorts_smaller((sort_case){{ADL_U64, MILLIONS}});
}

static void takes_millions(void **state) {
    (void)state;
    skip_unless_affordable(MILLIONS);
    assert_fills(ADL_RECORD(12), MILLIONS, 1, NULL, false);
    assert_merges((merge_case){{ADL_U32, MILLIONS / 3}, MILLIONS / 3, .values = ADL_U32});
    assert_counts((histogram_case){ADL_U32, MILLIONS, .bins = 200});
    sweep(MILLIONS);
    sweep_segments(MILLIONS);
}

static void orders_and_gathers_rows(void **state) {
    (void)state;
    const column_case stairs = {.text = TEXT_STAIRS, .length = 200, .has_nulls = true};
    const column_case few = {{ADL_I64, .shape = SHAPE_FEW}};
    assert_orders(
        &(order_case){ONE_TILE / 3, {stairs, few, few}, .group_type = ADL_U32, .group_room = 99});
    assert_gathers_strings((strings_case){TEXT_WORDS, 20, 99, ONE_TILE, ADL_U32, 3});
}

static int empty_the_pool(void **state) {
    (void)state;
    return adl_scratch_trim(test_device());
}

static int report_failed_case(void **state) {
    return report_failed_sort(state) + report_failed_histogram(state);
}

#define path_test(function)                                                                        \
    cmocka_unit_test_setup_teardown(function, empty_the_pool, report_failed_case)

int main(int count, char **words) {
    if (getenv("ADL_TEST_LOCAL_KIB")) run_through_opencl();
    if (count > 1) cmocka_set_test_filter(words[1]);
    if (count > 2) cmocka_set_skip_filter(words[2]);
    const struct CMUnitTest tests[] = {
        path_test(sorts_in_one_launch),
        path_test(sorts_crowded_keys),
        path_test(sorts_keys_whose_tags_tie),
        path_test(sorts_floats_of_both_signs),
        path_test(sorts_by_a_linear_map),
        path_test(sorts_by_splitters),
        path_test(sorts_by_a_digit_for_each_key),
        path_test(sorts_bare_keys),
        path_test(sorts_tiny_short_and_long_segments),
        path_test(sorts_a_huge_segment),
        path_test(sorts_records_by_index),
        path_test(sorts_millions),
        path_test(sorts_keys_in_order_and_in_reverse),
        path_test(shrinks_its_tile_to_fit),
        path_test(finds_the_top_k_in_groups),
        path_test(finds_the_top_k_by_selection),
        path_test(finds_the_nth),
        path_test(merges_and_searches),
        path_test(transforms_expands_and_joins),
        path_test(fills_and_moves),
        path_test(counts_samples),
        path_test(scans_reduces_and_selects),
        path_test(scans_and_reduces_segments),
        path_test(takes_millions),
        path_test(orders_and_gathers_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
