/* Keeps memory busy while work-groups wait for each other. */
#pragma once
#include "common/warp.cl"

#define CACHE_LINE 128

/* Asks the L2 cache for a constant number of bytes, where there is a way to. */
INLINE void prefetch_bytes(global const uchar *from, uint bytes) {
#ifdef WARP_PTX
    UNROLL
    for (uint turn = 0; turn < bytes; turn += THREADS * CACHE_LINE) {
        const uint at = turn + thread_id() * CACHE_LINE;
        if (at < bytes) __asm__ volatile("prefetch.global.L2 [%0];" ::"l"(from + at));
    }
#endif
}

#ifdef WARP_PTX
#define CAN_PREFETCH 1
#else
#define CAN_PREFETCH 0
#endif

/* The same by one work-item, for any number. Line by line is faster, unless there are many. */
INLINE void prefetch_alone(global const uchar *from, uint bytes) {
#ifdef WARP_PTX
    const uint before = (uint)(ulong)from % CACHE_LINE, most = 8 * CACHE_LINE;
    const uint end = bytes ? before + bytes : 0;
    from -= before;
    NO_UNROLL
    for (uint at = 0; at < min(end, most); at += CACHE_LINE) {
        __asm__ volatile("prefetch.global.L2 [%0];" ::"l"(from + at));
    }
#if COMPUTE_CAPABILITY >= 90
    if (end >= most + 16)
        __asm__ volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(from + most),
                         "r"((end - most) & ~15));
#endif
#endif
}
