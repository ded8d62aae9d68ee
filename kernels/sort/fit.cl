/* Fits a digit map to a bucket's sample, so that its children come out about equally long. */
#pragma once
#define BATCH ITEMS
#define STAGES_ORDINALS 1
#include "sort/digit_map.cl"
#include "sort/short.cl"

#define FOR_OWN_DIGITS(digit, end)                                                                 \
    NO_UNROLL                                                                                      \
    for (uint digit = thread_id() * DIGITS_EACH;                                                   \
         digit < min((thread_id() + 1) * DIGITS_EACH, (uint)(end)); digit++)

typedef struct {
    ordinal_t splitters[RADIX]; /* the greatest ordinal of each digit */
    ordinal_t tree[RADIX];
    uint counts[RADIX]; /* of the sample's keys */
    group_space group;
} fit_space;

typedef struct {
    local short_space *sorter;
    tagged_tile tile;
    ordinal_t ordinals[ITEMS];
} sample;

INLINE void count_sample(local fit_space *space, const sample *taken, digit_map map) {
    NO_UNROLL
    for (uint digit = thread_id(); digit < RADIX; digit += THREADS) space->counts[digit] = 0;
    PLANT_TREE(space->tree, space->splitters, map);
    local_barrier();
    if (warp_holds_any(taken->tile.count)) {
        uint digits[ITEMS];
        find_digits(digits, taken->ordinals, map, space->tree);
        FOR_ITEMS (i)
            if (i * WARP_SIZE < elements_left(taken->tile.count))
                atomic_inc(&space->counts[digits[i]]);
    }
    local_barrier();
}

/* Pearson's chi-squared test: could chance alone have made the counts this uneven? */
INLINE bool counts_are_even(local fit_space *space, uint samples, uint digits) {
    uint squares = 0;
    FOR_OWN_DIGITS (digit, digits) squares += space->counts[digit] * space->counts[digit];
    squares = group_prefix_sum(&space->group, squares).total;
    local_barrier();
    const float excess = (float)squares * digits / samples - samples - digits;
    return excess <= 0 || excess * excess <= 32 * digits; /* four standard deviations */
}

/* The splitters that end one of `ways` equal shares of the sorted sample: its last key and, if that
 * is a common one, the ordinal just below. A common key so gets a digit to itself. */
typedef struct {
    ordinal_t key;
    uint below, itself; /* 1 for each that is a splitter */
} share_end;

INLINE share_end end_of_share(const tagged_tile *sorted, uint share, uint ways, key_order order) {
    const uint count = sorted->count;
    const uint at = (share + 1) * count / ways, reach = max(count / ways / 4, 1U);
    const ordinal_t key = staged_at(sorted, at), before = staged_at(sorted, share * count / ways);
    const bool common = staged_at(sorted, EXCESS(at, reach)) == key ||
                        staged_at(sorted, min(at + reach, count - 1)) == key;
    const bool fresh = share == 0 || before != key;
    const share_end end = {key, fresh && common && key != 0 && (share == 0 || before != key - 1),
                           fresh && key != (ordinal_t)order.mask};
    return end;
}

/* Common keys can take two digits each, so this may have to settle for fewer ways: at
 * worst, half as many as there are digits. */
INLINE digit_map choose_splitters(local fit_space *space, const sample *taken, uint ways,
                                  uint most_digits, key_order order) {
    group_sum chosen;
    NO_UNROLL
    for (;; ways = max(ways - (uint)ceil_div(ways, 16), most_digits / 2)) {
        uint own = 0;
        FOR_OWN_DIGITS (share, ways - 1) {
            const share_end end = end_of_share(&taken->tile, share, ways, order);
            own += end.below + end.itself;
        }
        chosen = group_prefix_sum(&space->group, own);
        local_barrier();
        if (chosen.total < most_digits) break;
    }
    FOR_OWN_DIGITS (share, ways - 1) {
        const share_end end = end_of_share(&taken->tile, share, ways, order);
        if (end.below) space->splitters[chosen.before++] = end.key - 1;
        if (end.itself) space->splitters[chosen.before++] = end.key;
    }
    if (thread_id() == 0) space->splitters[chosen.total] = order.mask;
    local_barrier();
    return splitter_map(chosen.total);
}

typedef struct {
    uint linear, sampled; /* the children to aim at, with each kind of map */
    uint most_values;     /* that may get a digit each */
    uint most_digits;
} fan_outs;

typedef struct {
    digit_map map;
    bool has_splitters; /* and so may have digits that hold a single key */
} fitted_map;

/* Few values get a digit each, even keys a linear map, and all others splitters. Leaves the counts
 * of the sample's digits. */
INLINE fitted_map fit_map(local fit_space *space, sample *taken, fan_outs ways, key_order order) {
    /* The sample may have missed keys beyond its ends, so the first and last digits stay open. */
    const ordinal_t least = EXCESS(taken->tile.range.least, (ordinal_t)1);
    const ordinal_t greatest =
        min(add_sat(taken->tile.range.least + taken->tile.range.span, (ordinal_t)1),
            (ordinal_t)order.mask);
    fitted_map fitted = {linear_map(taken->tile.range.least, taken->tile.range.span, ways.linear),
                         greatest - least < ways.most_values};
    if (fitted.has_splitters) {
        fitted.map = identity_map(least, greatest - least);
        NO_UNROLL
        for (uint digit = thread_id(); digit < fitted.map.digits; digit += THREADS) {
            space->splitters[digit] = digit + 1 < fitted.map.digits ? least + digit : order.mask;
        }
    }
    NO_UNROLL
    for (;;) {
        count_sample(space, taken, fitted.map);
        if (counts_are_even(space, taken->tile.count, fitted.map.digits) || fitted.has_splitters)
            break;
        order_tags(taken->sorter, &taken->tile, taken->ordinals);
        fitted.map = choose_splitters(space, taken, ways.sampled, ways.most_digits, order);
        fitted.has_splitters = true;
    }
    return fitted;
}

/* Whether a digit holds a single ordinal, its splitter. */
INLINE bool holds_one_key(local const fit_space *space, fitted_map fitted, uint digit) {
    return fitted.has_splitters &&
           space->splitters[digit] == (digit ? space->splitters[digit - 1] + 1 : 0);
}
