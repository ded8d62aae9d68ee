/* Lower and upper bounds: how many sorted keys come before each of some targets. No probe reads
 * outside the keys, even if they are not sorted. */
#pragma once
#include "search/sorted.cl"

typedef struct {
    sorted_keys keys;
    key_order order;
    bool after_ties; /* keys that equal a target come before it */
    bool interpolates;
} search_t;

INLINE bool comes_before(ordinal_t key, ordinal_t target, search_t search) {
    return (key < target) | (search.after_ties & (key == target));
}

#if THREADS == 1
/* A work-item that is alone keeps several searches in step, so that their loads overlap. */
INLINE void find_positions(search_t search, const ordinal_t *targets, uint count,
                           index_t *positions) {
#pragma unroll
    for (uint i = 0; i < count; i++) positions[i] = 0;
    for (index_t left = search.keys.length; left; left /= 2) {
        const index_t step = left - left / 2;
#pragma unroll
        for (uint i = 0; i < count; i++) {
            const ordinal_t key = ordinal_at(search.keys, positions[i] + step - 1, search.order);
            positions[i] += comes_before(key, targets[i], search) ? step : 0;
        }
    }
}
#else
#define INTERPOLATE_FROM 65536 /* the widths of bracket that interpolation narrows */
#define INTERPOLATE_TO 8
#define INTERPOLATIONS 5
/* Interpolation closes in from one side only. Aiming this far past the target moves the other. */
#define OVERSHOOT 4

/* The position is from `low` to `high`, and the keys just outside are `below` and `above`. */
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

INLINE void bisect_down_to(bracket *range, index_t width, ordinal_t target, search_t search) {
    while (range->high - range->low > width) {
        probe(range, (range->high - range->low) / 2, target, search);
    }
}

INLINE void interpolate(bracket *range, ordinal_t target, search_t search) {
    float bias = 0;
    for (uint turn = 0; turn < INTERPOLATIONS && range->high - range->low > INTERPOLATE_TO;
         turn++) {
        const int width = (int)(range->high - range->low);
        const float rise = (float)(target - range->below) + (search.after_ties ? 0.5f : -0.5f);
        const float skip = native_divide(rise * width, (float)(range->above - range->below)) + bias;
        const bool before =
            probe(range, clamp(convert_int_sat(skip), 0, width - 1), target, search);
        bias = before ? OVERSHOOT : -OVERSHOOT;
    }
}

/* The first bisections read the same few keys, which stay in cache. The later ones would each wait
 * for memory. Interpolation saves most of those, since keys tend to rise evenly over a short range.
 * Where they do not, it wastes at most INTERPOLATIONS probes. */
INLINE void find_positions(search_t search, const ordinal_t *targets, uint count,
                           index_t *positions) {
    for (uint i = 0; i < count; i++) {
        bracket range = {0, search.keys.length, 0, (ordinal_t)search.order.mask};
        bisect_down_to(&range, INTERPOLATE_FROM, targets[i], search);
        if (search.interpolates) interpolate(&range, targets[i], search);
        bisect_down_to(&range, 0, targets[i], search);
        positions[i] = range.low;
    }
}
#endif
