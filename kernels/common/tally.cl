/* A scan across a work-group, of any type. Before including this, define:
 *
 *   tally_t             what a stretch of elements amounts to
 *   empty_tally()       that of no elements
 *   join_tallies(a, b)  that of two neighbouring stretches, `a` first; it must be associative
 *
 * Tallies are always joined in order, and grouped the same way. */
#pragma once
#include "common/warp.cl"

#define TALLY_WORDS ((sizeof(tally_t) + 3) / 4)

typedef union {
    uint words[TALLY_WORDS];
    tally_t tally;
} tally_words;

typedef struct {
    tally_t before; /* of the work-items before this one */
    tally_t total;
} group_tally;

typedef struct {
#ifdef WARP_LOCAL
    tally_t of_lane[THREADS];
#endif
    tally_t of_warp[THREADS > 1 ? WARPS : 1];
} tally_space;

INLINE tally_words words_of_tally(tally_t tally) {
    tally_words view = {{0}};
    view.tally = tally;
    return view;
}

#ifdef WARP_LOCAL
INLINE tally_t tally_of_lanes_below(local tally_space *space, tally_t own) {
    space->of_lane[thread_id()] = own;
    local_barrier();
    tally_t below = empty_tally();
    for (uint i = thread_id() - lane_id(); i < thread_id(); i++) {
        below = join_tallies(below, space->of_lane[i]);
    }
    return below;
}
#else
/* The tally of the lane `distance` below this one, which means nothing if there is none. */
INLINE tally_t shift_tally(tally_t tally, uint distance) {
    tally_words view = words_of_tally(tally);
    UNROLL
    for (uint i = 0; i < TALLY_WORDS; i++) {
        view.words[i] = warp_shuffle(0, view.words[i], lane_id() - distance);
    }
    return view.tally;
}

INLINE tally_t tally_of_lanes_below(local tally_space *space, tally_t own) {
    UNROLL
    for (uint distance = 1; distance < WARP_SIZE; distance *= 2) {
        const tally_t below = shift_tally(own, distance);
        if (lane_id() >= distance) own = join_tallies(below, own);
    }
    const tally_t below = shift_tally(own, 1);
    return lane_id() ? below : empty_tally();
}
#endif

/* The whole group makes this call together. A barrier must pass between two with one space. */
INLINE group_tally scan_tallies(local tally_space *space, tally_t own) {
#if THREADS == 1
    const group_tally group = {empty_tally(), own};
#else
    const tally_t in_warp = tally_of_lanes_below(space, own);
    if (lane_id() == WARP_SIZE - 1) space->of_warp[warp_id()] = join_tallies(in_warp, own);
    local_barrier();

    group_tally group = {empty_tally(), empty_tally()};
    UNROLL
    for (uint warp = 0; warp < WARPS; warp++) {
        if (warp == warp_id()) group.before = group.total;
        group.total = join_tallies(group.total, space->of_warp[warp]);
    }
    group.before = join_tallies(group.before, in_warp);
#endif
    return group;
}
