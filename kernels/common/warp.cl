/* The only way that kernels reach a warp: inline PTX on NVIDIA (WARP_PTX), Khronos sub-groups where
 * the driver has them (WARP_SUBGROUP), and local memory elsewhere (WARP_LOCAL).
 *
 * The last stands on work-group barriers, so the whole group must make each of these calls
 * together. Index by thread_id(): how sub-groups map to local ids is not promised. */
#pragma once
#include "common/base.cl"

#define WARPS (THREADS / WARP_SIZE)

#if WARP_SIZE == 64
typedef ulong lanes_t;
#else
typedef uint lanes_t;
#endif

/* Declare one in local memory, and pass it to every call. */
typedef struct {
#ifdef WARP_LOCAL
    uint words[THREADS];
#else
    uint unused;
#endif
} warp_space;

#ifdef WARP_SUBGROUP
INLINE uint lane_id(void) {
    return get_sub_group_local_id();
}

INLINE uint warp_id(void) {
    return get_sub_group_id();
}

INLINE uint thread_id(void) {
    return warp_id() * WARP_SIZE + lane_id();
}
#else
INLINE uint thread_id(void) {
    return (uint)get_local_id(0);
}

INLINE uint lane_id(void) {
    return thread_id() % WARP_SIZE;
}

INLINE uint warp_id(void) {
    return thread_id() / WARP_SIZE;
}
#endif

INLINE lanes_t lanes_below(void) {
    return ((lanes_t)1 << lane_id()) - 1;
}

/* Orders the warp's accesses to local memory. */
INLINE void warp_sync(void) {
#if defined(WARP_PTX)
    __asm__ volatile("bar.warp.sync 0xffffffff;" ::: "memory");
#elif defined(WARP_SUBGROUP)
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
#else
    local_barrier();
#endif
}

/* The value that lane `from` passed. */
INLINE uint warp_shuffle(local warp_space *space, uint value, uint from) {
#if defined(WARP_PTX)
    __asm__ volatile("shfl.sync.idx.b32 %0, %0, %1, 31, 0xffffffff;" : "+r"(value) : "r"(from));
#elif defined(WARP_SUBGROUP)
    value = sub_group_shuffle(value, from % WARP_SIZE);
#else
    space->words[thread_id()] = value;
    warp_sync();
    value = space->words[warp_id() * WARP_SIZE + from % WARP_SIZE];
    warp_sync();
#endif
    return value;
}

#if defined(WARP_PTX)
/* The lanes whose value agrees with this one's in `bit`. Logic runs at half rate and limits a sort,
 * so the vote is inverted by a multiply, in a unit that would stand idle. */
INLINE uint lanes_agreeing(uint value, uint bit) {
    uint lanes, minus_one; /* in a form that the compiler cannot turn back into logic */
    __asm__("{ .reg .b32 rest; mov.u32 %0, %%lanemask_lt; mov.u32 rest, %%lanemask_ge;"
            "  or.b32 %0, %0, rest; }"
            : "=r"(minus_one));
    __asm__ volatile("{ .reg .pred set; and.b32 %0, %1, %2; setp.ne.u32 set, %0, 0;"
                     "  vote.sync.ballot.b32 %0, set, 0xffffffff;"
                     "  @!set mad.lo.s32 %0, %0, %3, %3; }"
                     : "=&r"(lanes)
                     : "r"(value), "r"(bit), "r"(minus_one));
    return lanes;
}

INLINE uint and_of_three(uint a, uint b, uint c) {
    __asm__("lop3.b32 %0, %0, %1, %2, 0x80;" : "+r"(a) : "r"(b), "r"(c));
    return a;
}
#endif

#ifndef WARP_LOCAL
/* The lanes that passed the same value as this one, which has a constant number of `bits`. */
INLINE lanes_t warp_match(uint value, const uint bits) {
    lanes_t peers = ~(lanes_t)0 >> (8 * sizeof(lanes_t) - WARP_SIZE);
#if defined(WARP_PTX)
    /* A vote for each bit is faster than match.any. */
    if (bits % 2) peers = lanes_agreeing(value, 1);
    UNROLL
    for (uint bit = 1 + bits % 2; bit < 1U << bits; bit *= 4) {
        peers = and_of_three(peers, lanes_agreeing(value, bit), lanes_agreeing(value, 2 * bit));
    }
#else
    UNROLL
    for (uint bit = 1; bit < 1U << bits; bit *= 2) {
        const lanes_t set = (lanes_t)as_ulong(sub_group_ballot((value & bit) != 0).xy);
        peers &= value & bit ? set : ~set;
    }
#endif
    return peers;
}
#endif

/* The sum of the values of this lane and those below it. */
INLINE uint warp_inclusive_sum(local warp_space *space, uint value) {
#if defined(WARP_LOCAL)
    space->words[thread_id()] = value;
    warp_sync();
    for (uint i = thread_id() - lane_id(); i < thread_id(); i++) value += space->words[i];
    warp_sync();
#elif defined(WARP_PTX)
    UNROLL
    for (uint distance = 1; distance < WARP_SIZE; distance *= 2) {
        __asm__ volatile("{ .reg .pred found; .reg .b32 below;"
                         "  shfl.sync.up.b32 below|found, %0, %1, 0, 0xffffffff;"
                         "  @found add.u32 %0, %0, below; }"
                         : "+r"(value)
                         : "r"(distance));
    }
#else
    UNROLL
    for (uint distance = 1; distance < WARP_SIZE; distance *= 2) {
        const uint below = warp_shuffle(space, value, lane_id() - distance);
        if (lane_id() >= distance) value += below;
    }
#endif
    return value;
}

#if defined(WARP_PTX) && COMPUTE_CAPABILITY >= 80
#define HAS_WARP_REDUCTIONS 1 /* of one instruction */

INLINE uint warp_sum(uint value) {
    __asm__ volatile("redux.sync.add.u32 %0, %0, 0xffffffff;" : "+r"(value));
    return value;
}
#else
#define HAS_WARP_REDUCTIONS 0
#endif

/* The greatest of the lanes' values. */
INLINE uint warp_max(local warp_space *space, uint value) {
#if HAS_WARP_REDUCTIONS
    __asm__ volatile("redux.sync.max.u32 %0, %0, 0xffffffff;" : "+r"(value));
#elif defined(WARP_LOCAL)
    space->words[thread_id()] = value;
    warp_sync();
    for (uint i = 0; i < WARP_SIZE; i++)
        value = max(value, space->words[warp_id() * WARP_SIZE + i]);
    warp_sync();
#else
    UNROLL
    for (uint distance = 1; distance < WARP_SIZE; distance *= 2) {
        value = max(value, warp_shuffle(space, value, lane_id() ^ distance));
    }
#endif
    return value;
}
