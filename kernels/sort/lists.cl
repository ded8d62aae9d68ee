/* The lists through which one kernel hands segments to the next. A short segment fits the tile of
 * finish.cl, and a long one is for long.cl. A segmented sort also builds finish.cl with a small
 * tile, which has a list of its own. */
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

/* The host's adl_list_layout. The lists lie end to end. */
typedef struct {
    uint small_room, short_room, long_room;
    uint longest_small, longest_short;
} list_layout;

typedef struct {
    segment_list smalls, shorts, longs;
    uint longest_small, longest_short;
} segment_lists;

#define LIST_PARAMETERS SPAN(index_t, lists), list_layout layout
#define SEGMENT_LISTS lay_out_lists(CONTROL, (global segment *)START(lists), layout)

INLINE segment_lists lay_out_lists(global sort_control *control, global segment *entries,
                                   list_layout layout) {
    global segment *shorts = entries + layout.small_room;
    const segment_lists lists = {
        {entries, &control->small_count, layout.small_room},
        {shorts, &control->short_count, layout.short_room},
        {shorts + layout.short_room, &control->long_count, layout.long_room},
        layout.longest_small,
        layout.longest_short};
    return lists;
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
    } else if (end - start > lists.longest_small) {
        append_segment(lists.shorts, added);
    } else if (end > start) {
        append_segment(lists.smalls, added);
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
