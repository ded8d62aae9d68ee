/* The lists through which one kernel hands segments to the next. A short segment fits the tile of
 * finish.cl; a long one is for long.cl. */
#pragma once
#include "sort/control.cl"

/* Elements [start, end) of the array `source`, to be sorted into the same places of the output. */
typedef struct {
    index_t start, end, source;
} segment;

typedef struct {
    global segment *entries;
    global uint *count;
    uint room;
} segment_list;

typedef struct {
    segment_list shorts, longs;
    uint longest_short;
} segment_lists;

#define LIST_PARAMETERS SPAN(index_t, lists), uint short_room, uint long_room, uint longest_short
#define SEGMENT_LISTS                                                                              \
    {                                                                                              \
        {(global segment *)START(lists), &CONTROL->short_count, short_room},                       \
            {(global segment *)START(lists) + short_room, &CONTROL->long_count, long_room},        \
            longest_short                                                                          \
    }

/* Only offsets that make no sense can overfill a list. */
INLINE void append_segment(segment_list list, segment added) {
    const uint at = atomic_inc(list.count);
    if (at < list.room) list.entries[at] = added;
}

INLINE uint list_length(segment_list list) {
    return min(*list.count, list.room);
}

INLINE void list_segment(segment_lists lists, index_t start, index_t end, uint source) {
    const segment added = {start, end, source};
    if (end - start > lists.longest_short) {
        append_segment(lists.longs, added);
    } else if (end > start) {
        append_segment(lists.shorts, added);
    }
}

/* Lists the short buckets that one pass leaves of `whole`, in groups: those that start in one
 * window. It is called for every digit, and a group's first finds its last by a search. */
INLINE void list_buckets(segment_lists lists, local const index_t *starts, uint digit, uint window,
                         segment whole) {
    const index_t start = starts[digit], window_start = start - (start - whole.start) % window;
    if (digit > 0 && starts[digit - 1] >= window_start) return;

    uint last = digit;
    for (uint stride = RADIX / 2; stride; stride /= 2) {
        if (last + stride < RADIX && starts[last + stride] < window_start + window) last += stride;
    }
    /* Only the last bucket can be longer than the window. If it is too long, it goes alone. */
    const index_t end = last + 1 < RADIX ? starts[last + 1] : whole.end;
    const index_t middle = end - start > lists.longest_short ? starts[last] : end;
    list_segment(lists, start, middle, whole.source);
    list_segment(lists, middle, end, whole.source);
}
