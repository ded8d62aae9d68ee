/* The fastest way through 32-bit keys that carry nothing, so that equal ones cannot be told apart.
 * One pass, with no count before it, drops them into slots of about eight by their top bits; a
 * sorting network then finishes eight slots at once, one in each lane of a vector.
 *
 * The slots are the columns of a table: key r of slot s is at r * pitch + s.
 *
 *   SLOT_ROWS   the keys that a slot holds
 *   MOST_SLOTS  a power of two */
#pragma once
#include "sort/cpu_items.cl"

#define LANES 8
#define NETWORK_ROWS 16
#define FULLEST_MEAN 10 /* then one slot in forty outgrows the network */

typedef struct {
    global uint *table;  /* keys XOR `flip`, which order as unsigned numbers */
    global uchar *fills; /* the keys in each slot */
    uint count, pitch;
    uint flip;
} slots;

INLINE bool drop_into_slots(global const uint *keys, uint count, uint shift, slots to) {
    for (uint slot = 0; slot < to.count; slot++) to.fills[slot] = 0;
    for (uint at = 0; at < NETWORK_ROWS * to.pitch; at++) to.table[at] = UINT_MAX;

#pragma unroll 4
    for (size_t i = 0; i < count; i++) {
        const uint key = keys[i] ^ to.flip;
        const uint slot = key >> shift & (to.count - 1);
        const uint row = to.fills[slot];
        if (row == SLOT_ROWS) return false;
        to.fills[slot] = (uchar)(row + 1);
        to.table[row * to.pitch + slot] = key;
    }
    return true;
}

/* Batcher's odd-even merge sort, down each lane. */
INLINE void sort_lanes(uint8 rows[NETWORK_ROWS]) {
#pragma unroll
    for (uint run = 1; run < NETWORK_ROWS; run *= 2) {
#pragma unroll
        for (uint gap = NETWORK_ROWS / 2; gap > 0; gap /= 2) {
#pragma unroll
            for (uint low = 0; low < NETWORK_ROWS; low++) {
                const uint high = low + gap;
                const bool paired = gap == run ? !(low & gap) : gap < run && (low & gap);
                if (!paired || (low ^ high) >= 2 * run) continue;
                const uint8 least = min(rows[low], rows[high]);
                rows[high] = max(rows[low], rows[high]);
                rows[low] = least;
            }
        }
    }
}

/* Interleaves within each half of a vector, which is one instruction. */
INLINE void interleave(uint8 *a, uint8 *b) {
    const uint8 low =
        (uint8)((*a).s0, (*b).s0, (*a).s1, (*b).s1, (*a).s4, (*b).s4, (*a).s5, (*b).s5);
    *b = (uint8)((*a).s2, (*b).s2, (*a).s3, (*b).s3, (*a).s6, (*b).s6, (*a).s7, (*b).s7);
    *a = low;
}

INLINE void transpose(uint8 rows[LANES]) {
#pragma unroll
    for (uint i = 0; i < LANES; i += 4) {
        interleave(&rows[i], &rows[i + 2]);
        interleave(&rows[i + 1], &rows[i + 3]);
        interleave(&rows[i], &rows[i + 1]);
        interleave(&rows[i + 2], &rows[i + 3]);
    }
#pragma unroll
    for (uint i = 0; i < 4; i++) {
        const uint8 low = (uint8)(rows[i].lo, rows[i + 4].lo);
        rows[i + 4] = (uint8)(rows[i].hi, rows[i + 4].hi);
        rows[i] = low;
    }
}

/* Adds a slot's keys from row `sorted` on to those before it, which lie sorted at `to`. */
static void insert_rest(slots from, uint slot, uint sorted, global uint *to) {
    for (uint row = sorted; row < from.fills[slot]; row++) {
        const uint key = from.table[row * from.pitch + slot];
        uint at = row;
        for (; at > 0 && (to[at - 1] ^ from.flip) > key; at--) to[at] = to[at - 1];
        to[at] = key ^ from.flip;
    }
}

INLINE void drain_slots(slots from, global uint *to, global const uint *end) {
    for (uint first = 0; first < from.count; first += LANES) {
        uint8 rows[NETWORK_ROWS];
#pragma unroll
        for (uint row = 0; row < NETWORK_ROWS; row++) {
            rows[row] = vload8(0, from.table + row * from.pitch + first);
        }
        sort_lanes(rows);
        transpose(rows);
        transpose(rows + LANES);

        /* A slot is stored with its padding, which the next one overwrites. */
#pragma unroll
        for (uint lane = 0; lane < LANES; lane++) {
            const uint fill = from.fills[first + lane];
            uint sorted = 0;
            if (end - to >= NETWORK_ROWS) {
                vstore8(rows[lane] ^ from.flip, 0, to);
                vstore8(rows[lane + LANES] ^ from.flip, 1, to);
                sorted = NETWORK_ROWS;
            }
            if (fill > sorted) insert_rest(from, first + lane, sorted, to);
            to += fill;
        }
    }
}

/* False, with the keys as they were, if they do not suit it or crowd a slot. */
INLINE bool sort_by_slots(global uint *keys, size_t count, key_order order, global uint *table,
                          global uchar *fills) {
    if (order.bit_count < 32 || count > FULLEST_MEAN * MOST_SLOTS) return false;
    uint differing = 0, magnitude = 0;
    for (size_t i = 0; i < count; i++) {
        differing |= keys[i] ^ keys[0];
        magnitude = max(magnitude, keys[i] & INT_MAX);
    }
    /* Floats of one sign order as their bits do, and then only NaNs tie while they differ. */
    if (KEY_IS_FLOAT && (differing > INT_MAX || magnitude > order.infinity)) return false;
    const bool reversed = KEY_IS_FLOAT && keys[0] > INT_MAX;

    const uint slot_bits = bit_width(max((count - 1) / FULLEST_MEAN, (size_t)LANES - 1));
    if (popcount(differing) < slot_bits + 3) return false;
    const uint slot_count = 1U << slot_bits;
    /* The odd pitch keeps a slot's rows out of one another's cache sets. */
    const slots all = {table, fills, slot_count, slot_count + 2 * LANES,
                       (uint)order.flip ^ (reversed ? UINT_MAX : 0)};
    if (!drop_into_slots(keys, (uint)count, bit_width(differing) - slot_bits, all)) return false;
    drain_slots(all, keys, keys + count);
    return true;
}
