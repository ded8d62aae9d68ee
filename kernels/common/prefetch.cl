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
