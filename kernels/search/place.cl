/* Finds how many sorted keys come before each of some targets. No probe leaves the keys, whatever
 * they hold. */
#pragma once
#include "search/sorted.cl"

typedef struct {
    sorted_keys keys;
    key_order order;
    bool ties_too; /* keys that equal a target come before it */
    bool guesses;
} search_t;

INLINE bool comes_before(ordinal_t key, ordinal_t target, search_t search) {
    return (key < target) | (search.ties_too & (key == target));
}

#if THREADS == 1
/* A work-item that is alone keeps several searches in step, so that their loads overlap. */
INLINE void find_places(search_t search, const ordinal_t *targets, uint count, index_t *places) {
#pragma unroll
    for (uint i = 0; i < count; i++) places[i] = 0;
    for (index_t left = search.keys.length; left; left /= 2) {
        const index_t step = left - left / 2;
#pragma unroll
        for (uint i = 0; i < count; i++) {
            const ordinal_t key = ordinal_at(search.keys, places[i] + step - 1, search.order);
            places[i] += comes_before(key, targets[i], search) ? step : 0;
        }
    }
}
#else
#define WIDEST_GUESS 65536
#define NARROWEST_GUESS 8
#define GUESSES 5
/* Guesses close in from one side. Aiming this far past the place brings in the other. */
#define OVERSHOOT 4

/* The place is from `low` to `high`, and the keys just outside are `below` and `above`. */
typedef struct {
    index_t low, high;
    ordinal_t below, above;
} bracket;

/* Narrows the bracket by one of its keys, and says whether that comes before the target. */
INLINE bool probe(bracket *range, index_t skip, ordinal_t target, search_t search) {
    const index_t at = range->low + skip;
    const ordinal_t key = ordinal_at(search.keys, at, search.order);
    const bool before = comes_before(key, target, search);
    range->low = before ? at + 1 : range->low;
    range->below = before ? key : range->below;
    range->high = before ? range->high : at;
    range->above = before ? range->above : key;
    return before;
}

INLINE void halve_down_to(bracket *range, index_t width, ordinal_t target, search_t search) {
    while (range->high - range->low > width) {
        probe(range, (range->high - range->low) / 2, target, search);
    }
}

INLINE void guess(bracket *range, ordinal_t target, search_t search) {
    float lean = 0;
    for (uint turn = 0; turn < GUESSES && range->high - range->low > NARROWEST_GUESS; turn++) {
        const int width = (int)(range->high - range->low);
        const float rise = (float)(target - range->below) + (search.ties_too ? 0.5f : -0.5f);
        const float skip = native_divide(rise * width, (float)(range->above - range->below)) + lean;
        const bool before =
            probe(range, clamp(convert_int_sat(skip), 0, width - 1), target, search);
        lean = before ? OVERSHOOT : -OVERSHOOT;
    }
}

/* The first halvings meet the same few keys, which stay in cache. The later ones each wait for
 * memory, and guesses spare most of them, as keys tend to rise evenly over a short range. Keys that
 * do not cost GUESSES more probes. */
INLINE void find_places(search_t search, const ordinal_t *targets, uint count, index_t *places) {
    for (uint i = 0; i < count; i++) {
        bracket range = {0, search.keys.length, 0, (ordinal_t)search.order.mask};
        halve_down_to(&range, WIDEST_GUESS, targets[i], search);
        if (search.guesses) guess(&range, targets[i], search);
        halve_down_to(&range, 0, targets[i], search);
        places[i] = range.low;
    }
}
#endif
