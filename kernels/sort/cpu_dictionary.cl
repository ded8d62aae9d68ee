/* Sorts a bucket of 64-bit keys that repeat, as those of a text do, in one pass however many
 * bits they differ in. A hash table numbers the distinct keys and counts each; those alone are
 * sorted, which tells where each one's run starts. */
#pragma once
#include "sort/cpu_collect.cl"
#include "sort/cpu_radix.cl"

#if KEY_BYTES == 8

#define MOST_DISTINCT 12288
#define FIRST_DISTINCT 512 /* after these, at most one key in three may be new */
#define HASH_BITS 15
#define LOOKED_UP_AT_ONCE 64
#define PAUSE 3 /* the buckets that go without a dictionary after one that did not suit it */

/* It lies in the work-item's spare keys, after the list of distinct keys and the spare for sorting
 * that. Entries count from 1. */
typedef struct {
    ulong size, collisions;
    ordinal_t ordinals[MOST_DISTINCT + 1];
    uint counts[MOST_DISTINCT + 1];
    ushort table[1 << HASH_BITS];  /* of entries, or 0 */
    ushort entries[MOST_IN_CACHE]; /* of the bucket's keys */
} dictionary;

typedef char dictionary_fits[sizeof(dictionary) / 8 + 2 * MOST_DISTINCT <= MOST_IN_CACHE ? 1 : -1];

INLINE uint hash_of(ordinal_t ordinal) {
    return (uint)((ordinal ^ ordinal >> 32) * 0x9E3779B97F4A7C15UL >> (64 - HASH_BITS));
}

/* Where the table has the ordinal's entry, or room for it. */
INLINE global ushort *look_up(global dictionary *known, ordinal_t ordinal) {
    uint at = hash_of(ordinal);
    while (known->table[at] && known->ordinals[known->table[at]] != ordinal) {
        at = (at + 1) % (1 << HASH_BITS);
        known->collisions++;
    }
    return &known->table[at];
}

/* Finds and counts the entries of up to LOOKED_UP_AT_ONCE keys, and adds new keys to the list. Most
 * are found at the first try, which takes no branch. */
INLINE void enter_keys(global dictionary *known, items from, size_t count, global ushort *entries,
                       items list, key_order order) {
    ordinal_t ordinals[LOOKED_UP_AT_ONCE];
    uint hashes[LOOKED_UP_AT_ONCE];
    IN_VECTORS
    for (size_t i = 0; i < count; i++) {
        ordinals[i] = ordinal_of_element(from.keys[i], order);
        hashes[i] = hash_of(ordinals[i]);
    }
    ulong missed = 0;
    ONE_BY_ONE
    for (size_t i = 0; i < count; i++) {
        const ushort entry = entries[i] = known->table[hashes[i]];
        missed = missed * 2 + (!entry | (known->ordinals[entry] != ordinals[i]));
    }
    for (size_t size = known->size; missed; missed &= missed - 1) {
        const size_t i = count - bit_width(missed & -missed);
        global ushort *found = look_up(known, ordinals[i]);
        if (!*found) {
            item first;
            load_item(&first, from, i);
            store_item(&first, list, size);
            known->size = *found = (ushort)++size;
            known->ordinals[size] = ordinals[i];
            known->counts[size] = 0;
        }
        entries[i] = *found;
    }
    IN_STEPS(i, count, {
        uint entry[STEP];
        EACH(j) entry[j] = entries[i + j];
        EACH(j) known->counts[entry[j]]++;
    });
}

/* Lists the distinct keys. False as soon as too few repeat, or too many collide. Meanwhile it
 * fetches the memory at `to`. */
OUT_OF_LINE bool list_distinct(bucket_source from, size_t count, global dictionary *known,
                               items list, items to, key_order order) {
    known->size = known->collisions = known->ordinals[0] = 0;
    for (size_t at = 0; at < 1 << HASH_BITS; at++) known->table[at] = 0;
    size_t done = 0;
    bucket_reader reader;
    start_reading(&reader, from);
    for (piece next; (next = next_piece(&reader)).count; done += next.count) {
        const size_t most = min(FIRST_DISTINCT + done / 3, (size_t)MOST_DISTINCT - BLOCK);
        if (known->size > most || known->collisions > count) return false;
        for (size_t i = 0; i < BLOCK; i += LINE_ITEMS) {
            prefetch_line(peek_piece(&reader).at, i);
            prefetch_line(to, done + i);
        }
        NO_UNROLL
        for (size_t i = 0; i < next.count; i += LOOKED_UP_AT_ONCE) {
            enter_keys(known, items_from(next.at, i),
                       min(next.count - i, (size_t)LOOKED_UP_AT_ONCE), known->entries + done + i,
                       list, order);
        }
    }
    return true;
}

/* Moves each element to its run. The list is sorted. */
OUT_OF_LINE void scatter_to_runs(bucket_source from, global dictionary *known, items list, items to,
                                 key_order order) {
    global uint *starts = known->counts;
    ONE_BY_ONE
    for (uint i = 0, start = 0; i < known->size; i++) {
        const ushort entry = *look_up(known, ordinal_of_element(list.keys[i], order));
        const uint length = known->counts[entry];
        starts[entry] = start;
        start += length;
    }
    global const ushort *entries = known->entries;
    bucket_reader reader;
    start_reading(&reader, from);
    for (piece next; (next = next_piece(&reader)).count; entries += next.count) {
        IN_STEPS(i, next.count, {
            item moved[STEP];
            uint position[STEP];
            EACH(j) load_item(&moved[j], next.at, i + j);
            EACH(j) position[j] = starts[entries[i + j]]++;
            EACH(j) store_item(&moved[j], to, position[j]);
        });
    }
}

/* Where equal elements cannot be told apart, a run is copies of one. */
OUT_OF_LINE void fill_runs(global dictionary *known, items list, global element_t *to, size_t count,
                           key_order order) {
    global const element_t *end = to + count;
    for (size_t i = 0; to < end; i++) {
        const element_t key = list.keys[i];
        const uint length = known->counts[*look_up(known, ordinal_of_element(key, order))];
        /* Most runs are short. What goes past one's end, the next overwrites. */
        const uint written = end - to >= 8 ? 8 : 0;
        if (written) vstore8((ulong8)key, 0, to);
        IN_VECTORS
        for (size_t at = written; at < length; at++) to[at] = key;
        to += length;
    }
}

/* False, with nothing written at `to`, if the keys do not repeat enough, or if two passes have been
 * enough for the buckets before. */
INLINE bool sort_by_dictionary(bucket_source from, size_t count, items to, workspace *work,
                               key_order order) {
    if (work->margin <= LEAST_MARGIN + MARGIN_STEP) return false;
    if (work->dictionary_pause) {
        work->dictionary_pause--;
        return false;
    }
    const items list = items_from(work->spare, MOST_DISTINCT);
    global dictionary *known = (global dictionary *)(list.keys + MOST_DISTINCT);
    if (!list_distinct(from, count, known, list, to, order)) {
        work->dictionary_pause = PAUSE;
        return false;
    }
    sort_in_cache(list, known->size, work, order);
    if (!HAS_VALUES && !KEY_IS_FLOAT && order.bit_count == 64) {
        fill_runs(known, list, to.keys, count, order);
    } else {
        scatter_to_runs(from, known, list, to, order);
    }
    return true;
}

#endif
