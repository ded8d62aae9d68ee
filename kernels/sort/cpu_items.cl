/* Elements with their values, as the cpu row moves them. */
#pragma once
#include "common/cpu_hints.cl"
#include "sort/element.cl"

#include "sort/cpu_layout.h"

/* Code that is not inlined is compiled once, and its hot loop has the registers to itself. With all
 * of it inlined, Intel's compiler for GPUs often crashes. */
#define OUT_OF_LINE static __attribute__((noinline))

/* Code that runs seldom is also kept small, which compiles faster. */
#if ON_CPU
#define COLD OUT_OF_LINE __attribute__((minsize))
#else
#define COLD OUT_OF_LINE
#endif

/* Steps `i` up to `count` by a few at a time, and at the end by ones. The statement takes each of
 * its phases for the whole step, with EACH: the counters first, the stores last. Many cloud
 * machines never let a load pass a store whose address is unknown, and are three times slower
 * otherwise. */
#define STEP 4
#define IN_STEPS(i, count, statement)                                                              \
    do {                                                                                           \
        size_t i = 0;                                                                              \
        NO_UNROLL for (const uint taken = STEP; i + taken <= (count); i += taken)                  \
            statement NO_UNROLL for (const uint taken = 1; i < (count); i++) statement             \
    } while (0)
#define EACH(j) _Pragma("unroll") for (uint j = 0; j < taken; j++)

typedef struct {
    global element_t *keys;
    global value_t *values;
} items;

#define ITEMS_PARAMETERS(name) SPAN(element_t, name##_keys), SPAN(value_t, name##_values)
#define ITEMS_OF(name) ((items){START(name##_keys), START(name##_values)})

INLINE items items_from(items all, size_t first) {
    return (items){all.keys + first, HAS_VALUES ? all.values + first : all.values};
}

typedef struct {
    element_t key;
    value_t value;
} item;

INLINE void load_item(item *to, items from, size_t at) {
    to->key = from.keys[at];
    if (HAS_VALUES) to->value = from.values[at];
}

INLINE void store_item(const item *from, items to, size_t at) {
    to.keys[at] = from->key;
    if (HAS_VALUES) to.values[at] = from->value;
}

/* The items for which neither the keys nor the values fill more than a line of cache. */
#define LINE_ITEMS (64 / (ELEMENT_BYTES > VALUE_BYTES ? ELEMENT_BYTES : VALUE_BYTES))

/* `at` may be past the end. It also serves just before a scattered store: Intel's cores wait for
 * the lines of stores one after another, but fetch those of prefetches together. */
INLINE void prefetch_line(items all, size_t at) {
    PREFETCH(all.keys + at);
    if (HAS_VALUES) PREFETCH(all.values + at);
}

OUT_OF_LINE void copy_items(items from, items to, size_t count) {
    if (from.keys != to.keys) {
        global const element_t *restrict source = from.keys;
        global element_t *restrict target = to.keys;
        for (size_t i = 0; i < count; i++) target[i] = source[i];
    }
    if (HAS_VALUES && from.values != to.values) {
        global const value_t *restrict source = from.values;
        global value_t *restrict target = to.values;
        for (size_t i = 0; i < count; i++) target[i] = source[i];
    }
}

/* A work-item's own memory. */
typedef struct {
    items spare;             /* as long as what it sorts */
    global uint *slot_table; /* may be the same memory */
    global worker_tables *tables;
    /* What earlier buckets have taught: see cpu_radix.cl and cpu_dictionary.cl. */
    uint margin, dictionary_pause;
} workspace;

/* What some keys' ordinals lie between, and the bits in which they may differ. */
typedef struct {
    ordinal_t least, greatest, differing;
} extent;

OUT_OF_LINE extent extent_of(items all, size_t count, key_order order) {
    const ordinal_t first = ordinal_of_element(all.keys[0], order);
    extent keys = {first, first, 0};
    IN_VECTORS
    for (size_t i = 0; i < count; i++) {
        const ordinal_t ordinal = ordinal_of_element(all.keys[i], order);
        keys.least = min(keys.least, ordinal);
        keys.greatest = max(keys.greatest, ordinal);
        keys.differing |= ordinal ^ first;
    }
    return keys;
}

/* The bits that it takes to write a number: 0 for 0. */
INLINE uint bit_width(ulong number) {
    return 64 - (uint)clz(number);
}
