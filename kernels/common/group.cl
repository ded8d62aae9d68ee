/* Sums across a work-group. The whole group makes each call together. */
#pragma once
#include "common/warp.cl"

typedef struct {
    warp_space warp;
    uint warp_totals[WARPS];
} group_space;

typedef struct {
    uint before; /* the sum of the values of the work-items before this one */
    uint total;
} group_sum;

/* A barrier must pass between two calls with one space. */
INLINE group_sum group_prefix_sum(local group_space *space, uint value) {
    const uint in_warp = warp_inclusive_sum(&space->warp, value);
    if (lane_id() == WARP_SIZE - 1) space->warp_totals[warp_id()] = in_warp;
    local_barrier();

    group_sum sum = {in_warp - value, 0};
#if HAS_WARP_REDUCTIONS && WARPS > 8
    const uint warp_total = lane_id() < WARPS ? space->warp_totals[lane_id()] : 0;
    sum.before += warp_sum(lane_id() < warp_id() ? warp_total : 0);
    sum.total = warp_sum(warp_total);
#else
    UNROLL
    for (uint warp = 0; warp < WARPS; warp++) {
        const uint warp_total = space->warp_totals[warp];
        if (warp < warp_id()) sum.before += warp_total;
        sum.total += warp_total;
    }
#endif
    return sum;
}

typedef struct {
    index_t before, total;
} group_index_sum;

/* The same for indices. */
INLINE group_index_sum group_prefix_index(local group_space *space, index_t value) {
    const group_sum low = group_prefix_sum(space, WIDE ? value & 0xFFFFF : value);
    group_index_sum sum = {low.before, low.total};
#if WIDE
    local_barrier();
    const group_sum high = group_prefix_sum(space, (uint)(value >> 20));
    sum.before += (ulong)high.before << 20;
    sum.total += (ulong)high.total << 20;
#endif
    return sum;
}
