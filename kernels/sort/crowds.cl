/* Sorts a staged segment digit by digit: the way for keys that crowd together. Tags are bare
 * origins, and stay in local memory. */
#pragma once
#include "sort/rank.cl"
#include "sort/staged.cl"

/* Long keys crowd mostly by being equal, and then their top digits are enough to order them. */
#define SHORT_KEY_DIGITS 4
#define TOP_DIGITS 2

typedef struct {
    rank_space rank;
    uint unsorted;
} crowd_space;

/* A stable pass on the digit that lies `depth` digits from the top of the range. */
INLINE void pass_tags(local rank_space *space, local const staged_segment *staged, local uint *tags,
                      uint count, key_range range, uint depth, key_order order) {
    const uint shift = 8 * (sizeof(ordinal_t) - 1 - depth);
    uint entries[ITEMS]; /* a digit above an origin */
    begin_count(space);
    FOR_ITEMS(i) {
        const uint origin = (tags + first_in_rows(ITEMS))[i * WARP_SIZE];
        const ordinal_t scaled = scale_to_range(ordinal_of_tag(staged, origin, order), range);
        const uint digit = origin < count ? (uchar)(scaled >> shift) : RADIX - 1;
        count_digit(space, digit);
        entries[i] = digit << ORIGIN_BITS | origin;
    }
    lay_out_digits(space, end_count(space));
    FOR_ITEMS(i) tags[claim_place(space, entries[i] >> ORIGIN_BITS)] = entries[i] & ORIGIN_MASK;
    local_barrier();
}

INLINE bool tags_are_sorted(local uint *unsorted, local const staged_segment *staged,
                            local const uint *tags, uint count, key_order order) {
    for (uint at = thread_id() + 1; at < count; at += THREADS) {
        if (ordinal_of_tag(staged, tags[at - 1], order) > ordinal_of_tag(staged, tags[at], order)) {
            atomic_or(unsorted, 1);
        }
    }
    local_barrier();
    return !*unsorted;
}

/* With a count of 0, the tags are left alone. */
INLINE void sort_crowded(local crowd_space *space, local const staged_segment *staged,
                         local uint *tags, uint count, key_range range, key_order order) {
    if (count) {
        FOR_ITEMS(i)(tags + thread_id())[i * THREADS] = count - elements_left(count) + i * THREADS;
        if (thread_id() == 0) space->unsorted = 0;
    }
    local_barrier();

    const uint digits = count ? (range_bits(range) + 7) / 8 : 0;
    bool trying = digits > SHORT_KEY_DIGITS;
#pragma unroll 1
    for (uint left = trying ? TOP_DIGITS : digits; left;) {
        pass_tags(&space->rank, staged, tags, count, range, --left, order);
        const bool judging = trying && left == 0;
        if (!tags_are_sorted(&space->unsorted, staged, tags, judging ? count : 0, order) &&
            judging) {
            left = digits;
            trying = false;
        }
    }
}
