/* Results of adl_sort and adl_argsort with segments. */
#include "support/sort_case.h"

#include <stdlib.h>

static const sort_case kinds[] = {
    {.keys = {ADL_U32}},
    {.keys = {ADL_I32, .shape = SHAPE_AND_4, .flags = ADL_DESCENDING}, .values = ADL_U32},
    {.keys = {ADL_U32, .shape = SHAPE_EXTREMES}, .indices = ADL_U32},
    {.keys = {ADL_F32, .shape = SHAPE_EXTREMES}},
    {.keys = {ADL_U64, .shape = SHAPE_MAGNITUDES}},
    {.keys = {ADL_RECORD(12), .key_type = ADL_U32, .key_offset = 4, .first_bit = 9, .bit_count = 5},
     .values = ADL_RECORD(6)},
};
enum { PLAIN_KINDS = 2 };

/* `count` segments, each of a random length from `least` to `most`. */
typedef struct stretch {
    size_t count, least, most;
} stretch;

/* Lays the stretches out, one after another, with `margin` elements before and after them. */
static void sort_stretches(sort_case test, size_t margin, const stretch *stretches, size_t count) {
    test.offset_count = 1;
    for (size_t i = 0; i < count; i++) test.offset_count += stretches[i].count;
    uint64_t *offsets = allocate(test.offset_count, sizeof *offsets);
    uint64_t *last = offsets;
    uint64_t state = test.offset_count;
    *last = margin;
    for (const stretch *at = stretches; at < stretches + count; at++) {
        for (size_t i = 0; i < at->count; i++, last++) {
            last[1] = last[0] + at->least + random_next(&state) % (at->most - at->least + 1);
        }
    }
    test.keys.count = *last + margin;
    test.offsets = offsets;
    if (!test.offset_type) test.offset_type = ADL_U32;
    assert_sorts(test);
    free(offsets);
}

static void sort_every_kind(const stretch *stretches, size_t count) {
    for (size_t turn = 0; turn < 2 * LENGTH_OF(kinds); turn++) {
        sort_case test = kinds[turn / 2];
        test.apart = turn % 2;
        test.lead = turn % 4;
        test.offset_type = turn % 3 ? ADL_U32 : ADL_U64;
        sort_stretches(test, turn % 4 == 2 ? 0 : 37 * turn, stretches, count);
    }
}

static void sorts_tiny_segments(void **state) {
    (void)state;
    sort_every_kind((const stretch[]){{9, 0, 9}}, 1);
    sort_every_kind((const stretch[]){{3000, 0, 4}, {600, 28, 36}, {300, 0, 130}}, 3);
    sort_stretches(kinds[0], 0, (const stretch[]){{1000000, 0, 2}}, 1);
}

static void sorts_segments_of_about_a_tile(void **state) {
    (void)state;
    sort_every_kind((const stretch[]){{20, 200, 1100}, {8, 2000, 17000}}, 2);
    for (size_t length = 64; length <= 32768; length *= 2) {
        const stretch edges[] = {
            {1, length - 1, length - 1}, {1, length, length}, {1, length + 1, length + 1}};
        for (size_t i = 0; i < PLAIN_KINDS; i++) sort_stretches(kinds[i], 1, edges, 3);
    }
}

static void sorts_huge_segments_among_others(void **state) {
    (void)state;
    sort_every_kind((const stretch[]){{50, 0, 40}, {1, 90000, 99000}, {3, 0, 0}, {2, 900, 30000}},
                    4);
    const stretch mix[] = {{1, 700000, 800000}, {2000, 0, 60}, {4, 60000, 200000}, {9, 0, 5000}};
    for (size_t i = 0; i < PLAIN_KINDS; i++) sort_stretches(kinds[i], 5, mix, LENGTH_OF(mix));
}

static void accepts_empty_segments_and_none(void **state) {
    (void)state;
    sort_every_kind((const stretch[]){{0, 0, 0}}, 1);
    sort_every_kind((const stretch[]){{5000, 0, 0}}, 1);
    sort_every_kind((const stretch[]){{5000, 0, 0}, {1, 700, 700}, {5000, 0, 0}}, 3);
}

static void sorts_segments_of_one_length(void **state) {
    (void)state;
    static const uint64_t lengths[] = {1, 2, 31, 32, 33, 100, 1024, 5000, 65536, 90000, UINT64_MAX};
    for (size_t i = 0; i < LENGTH_OF(lengths) * LENGTH_OF(kinds); i++) {
        sort_case test = kinds[i % LENGTH_OF(kinds)];
        test.segment_length = lengths[i / LENGTH_OF(kinds)];
        test.keys.count = test.segment_length < 65536 ? 20011 : 190001;
        test.apart = i % 2;
        assert_sorts(test);
    }
}

static void cuts_segments_at_a_count_on_the_device(void **state) {
    (void)state;
    static const uint64_t limits[] = {0, 20, 3333, 90000, 1 << 30};
    for (size_t i = 0; i < LENGTH_OF(limits) * LENGTH_OF(kinds); i++) {
        sort_case test = kinds[i % LENGTH_OF(kinds)];
        test.limit_type = ADL_U32;
        test.limit = limits[i / LENGTH_OF(kinds)];
        test.apart = i % 2;
        sort_stretches(test, 50, (const stretch[]){{200, 0, 50}, {1, 99000, 99000}, {5, 0, 900}},
                       3);
        test.keys.count = 10000;
        test.segment_length = 700;
        assert_sorts(test);
    }
}

static void sort_with_nonsense(size_t count, const uint64_t *offsets, size_t offset_count) {
    void *elements = make_keys((test_keys){ADL_U32, count});
    const adl_span keys = guarded_span(ADL_U32, count, 3, elements);
    const adl_span values = guarded_span(ADL_U32, count, 3, elements);
    const adl_span out = guarded_span(ADL_U32, count, 3, NULL);
    const adl_span wide = guarded_indices(ADL_U64, offset_count, offsets);
    const adl_span narrow = guarded_indices(ADL_U32, offset_count, offsets);

    assert_ran(adl_sort(keys, ADL_SORT(.segments = wide, .keys_out = out)));
    assert_span_equal(keys, elements);
    assert_ran(adl_sort(keys, ADL_SORT(.segments = narrow, .values = values)));
    assert_ran(adl_sort(keys, ADL_SORT(.segments = narrow)));

    const adl_span spans[] = {keys, values, out, wide, narrow};
    for (size_t i = 0; i < LENGTH_OF(spans); i++) release_guarded(spans[i]);
    free(elements);
}

static void stays_inside_the_spans_whatever_the_offsets(void **state) {
    (void)state;
    enum { OFFSETS = 41 };
    static const size_t counts[] = {30, 3000, 100000};
    uint64_t offsets[OFFSETS];
    uint64_t random = 0;
    for (size_t turn = 0; turn < LENGTH_OF(counts); turn++) {
        const size_t count = counts[turn];
        sort_with_nonsense(count, (const uint64_t[]){count, 0}, 2);
        sort_with_nonsense(count, (const uint64_t[]){5, count + 1, UINT64_MAX}, 3);
        sort_with_nonsense(count, (const uint64_t[]){UINT64_MAX - 1, 7, count}, 3);
        for (size_t i = 0; i < OFFSETS; i++) offsets[i] = i % 2 * count;
        sort_with_nonsense(count, offsets, OFFSETS);
        for (size_t i = 0; i < OFFSETS; i++)
            offsets[i] = random_next(&random) % (count + count / 4);
        sort_with_nonsense(count, offsets, OFFSETS);
    }
    assert_sorts((sort_case){.keys = {ADL_U32, 100000}, .segment_length = 30000});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sort_test(sorts_tiny_segments),
        sort_test(sorts_segments_of_about_a_tile),
        sort_test(sorts_huge_segments_among_others),
        sort_test(accepts_empty_segments_and_none),
        sort_test(sorts_segments_of_one_length),
        sort_test(cuts_segments_at_a_count_on_the_device),
        sort_test(stays_inside_the_spans_whatever_the_offsets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
