/* Ranks a work-group's digits, stably. Each warp holds a stretch of them, a row of lanes at a time,
 * so that the order of warps, rows and lanes is their order. All count their digits, then lay them
 * out, then claim a place for each, row by row. Work-item d speaks for digit d. */
#pragma once
#include "common/group.cl"
#include "sort/element.cl"

#if THREADS < RADIX
#error "ranking needs a work-item for each digit"
#endif

typedef struct {
    uint counters[WARPS][RADIX];
    group_space group;
} rank_space;

INLINE bool speaks_for_digit(void) {
    return THREADS == RADIX || thread_id() < RADIX;
}

/* Where this work-item's first digit lies; its others follow WARP_SIZE apart. */
INLINE uint first_in_rows(uint rows) {
    return warp_id() * WARP_SIZE * rows + lane_id();
}

INLINE void begin_count(local rank_space *space) {
    UNROLL
    for (uint i = 0; i < RADIX / WARP_SIZE; i++) {
        (space->counters[warp_id()] + lane_id())[i * WARP_SIZE] = 0;
    }
    warp_sync();
}

INLINE void count_digit(local rank_space *space, uint digit) {
    atomic_inc(&space->counters[warp_id()][digit]);
}

/* How often this work-item's digit was counted. */
INLINE uint end_count(local rank_space *space) {
    local_barrier();
    uint count = 0;
    if (speaks_for_digit()) {
        UNROLL
        for (uint warp = 0; warp < WARPS; warp++) count += space->counters[warp][thread_id()];
    }
    return count;
}

/* Turns each warp's counts into its first places. Returns where this work-item's digit starts. */
INLINE uint lay_out_digits(local rank_space *space, uint count) {
    const uint start = group_prefix_sum(&space->group, count).before;
    if (speaks_for_digit()) {
        uint place = start;
        UNROLL
        for (uint warp = 0; warp < WARPS; warp++) {
            const uint in_warp = space->counters[warp][thread_id()];
            space->counters[warp][thread_id()] = place;
            place += in_warp;
        }
    }
    local_barrier();
    return start;
}

/* The next places of a digit go to the lanes that hold it, in their order. The last moves on. */
INLINE uint claim_place(local rank_space *space, uint digit) {
    local uint *counter = &space->counters[warp_id()][digit];
    const lanes_t peers = warp_match(&space->group.warp, digit);
    const uint place = *counter + (uint)popcount(peers & lanes_below());
    warp_sync();
    if (peers <= 2 * lanes_below() + 1) *counter = place + 1;
    warp_sync();
    return place;
}
