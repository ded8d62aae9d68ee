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
    UNROLL
    for (uint warp = 0; warp < WARPS; warp++) {
        const uint warp_total = space->warp_totals[warp];
        if (warp < warp_id()) sum.before += warp_total;
        sum.total += warp_total;
    }
    return sum;
}

/* The same for indices, without the total. */
INLINE index_t group_prefix_index(local group_space *space, index_t value) {
#if WIDE
    const uint low = group_prefix_sum(space, (uint)value & 0xFFFFF).before;
    local_barrier();
    return ((ulong)group_prefix_sum(space, (uint)(value >> 20)).before << 20) + low;
#else
    return group_prefix_sum(space, value).before;
#endif
}
