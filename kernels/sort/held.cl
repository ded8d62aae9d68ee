/* A tile in its work-group's registers. Each warp holds a piece of it, WARP_SIZE elements at a
 * time, so that the order of warps, items and lanes is the order of the elements. What is held past
 * the end of a short tile is padding.
 *
 *   ITEMS  the elements that a work-item holds; a tile is THREADS * ITEMS */
#pragma once
#include "common/warp.cl"
#include "sort/arrays.cl"

#define TILE (THREADS * ITEMS)

#define FOR_ITEMS(i)                                                                               \
    UNROLL                                                                                         \
    for (int i = 0; i < ITEMS; i++)

/* Most work-items have none, and pass by with one test. */
#define FOR_PADDING(i, count)                                                                      \
    if (elements_left(count) <= (ITEMS - 1) * WARP_SIZE)                                           \
        FOR_ITEMS (i)                                                                              \
            if (i * WARP_SIZE >= elements_left(count))

typedef struct {
    element_t keys[ITEMS];
    value_t values[HAS_VALUES ? ITEMS : 1];
} held_elements;

/* The position of this work-item's first element; its others follow WARP_SIZE apart. */
INLINE uint first_held(void) {
    return warp_id() * WARP_SIZE * ITEMS + lane_id();
}

/* How many of a tile's elements lie from there onwards. */
INLINE int elements_left(uint count) {
    return (int)count - (int)first_held();
}

INLINE bool warp_holds_any(uint count) {
    return warp_id() * WARP_SIZE * ITEMS < count;
}

INLINE void hold(held_elements *held, int i, sort_array from, int offset) {
    held->keys[i] = from.keys[offset];
    if (HAS_VALUES) held->values[i] = from.values[offset];
}

/* As array_from, in a form that NVIDIA's compiler cannot take apart. Adding an offset to the result
 * is then one step, not a sum in 64 bits for each load. */
INLINE sort_array settled_from(sort_array array, index_t first) {
    array = array_from(array, first);
#ifdef WARP_PTX
    __asm__("" : "+l"(array.keys));
    if (HAS_VALUES) __asm__("" : "+l"(array.values));
#endif
    return array;
}

/* A tile that lies in one piece. */
INLINE void load_whole(held_elements *held, sort_array from, uint count) {
    from = settled_from(from, first_held());
    FOR_ITEMS (i) {
        const bool exists = i * WARP_SIZE < elements_left(count);
        held->keys[i] = 0;
        held->values[HAS_VALUES ? i : 0] = HAS_VALUES && exists ? from.values[i * WARP_SIZE] : 0;
        if (exists) held->keys[i] = from.keys[i * WARP_SIZE];
    }
}

INLINE void store_whole(const held_elements *held, sort_array to, uint count) {
    to = array_from(to, first_held());
    FOR_ITEMS (i) {
        if (i * WARP_SIZE >= elements_left(count)) continue;
        to.keys[i * WARP_SIZE] = held->keys[i];
        if (HAS_VALUES) to.values[i * WARP_SIZE] = held->values[i];
    }
}

/* Stores that cover part of a 32-byte sector are slow, so each warp gets an aligned piece of a tile
 * that goes to `target`. This work-item's positions are this one, and every THREADS from there. It
 * may be negative. */
INLINE int first_to_store(index_t target) {
    return (int)thread_id() - (int)(target % 32);
}
