#include "support/search_case.h"
#include "support/sweeping.h"

#include <stdlib.h>
#include <string.h>

enum { SEARCH_STEPS = 16 };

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

void assert_bounds(search_case test) {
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

static int64_t cell_of(test_keys keys, const uint8_t *elements, size_t at) {
    const adl_type type = keys.key_type ? keys.key_type : keys.type;
    uint32_t bits = 0;
    memcpy(&bits, elements + at * adl_type_size(keys.type) + keys.key_offset, adl_type_size(type));
    if (keys.bit_count) return bits >> keys.first_bit & ((1U << keys.bit_count) - 1);
    return type == ADL_I16 ? (int64_t)(int16_t)bits : (int64_t)bits;
}

void assert_cells(test_keys keys, size_t cells, const uint64_t *limit) {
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
