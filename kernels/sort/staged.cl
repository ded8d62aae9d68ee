/* A tile that is sorted whole, in local memory. Its elements are staged there and stay put; what
 * gets sorted is a 32-bit tag for each. A tag's high bits are the distance of the key from the
 * tile's least, and its low bits the element's origin: its position in the staged tile. So equal
 * keys keep their order. Where the distance does not fit, its low bits are dropped. */
#pragma once
#include "common/group.cl"
#include "sort/held.cl"

#if ITEMS % 2
#error "ITEMS must be even"
#endif

/* A plain integer follows from its ordinal, so that is what gets staged. */
#ifndef STAGES_ORDINALS
#define STAGES_ORDINALS PLAIN_INTEGERS
#endif

/* Tags hold narrow ordinals whole. With no values either, nothing is staged. */
#define TAGS_ARE_KEYS (STAGES_ORDINALS && KEY_BYTES <= 4 && !HAS_VALUES)

/* A merge reads one past its last key. */
#define STAGED_ROOM (TILE + 2)

typedef struct {
    ALIGNED(16) element_t keys[TAGS_ARE_KEYS ? 1 : STAGED_ROOM];
    value_t values[HAS_VALUES ? TILE : 1];
} staged_elements;

typedef union {
    uint each[STAGED_ROOM];
    uint2 pairs[TILE / 2];
} tile_tags;

typedef struct {
    ordinal_t least, span;
} key_range;

typedef struct {
    local staged_elements *staged;
    local tile_tags *tags;
    uint count;
    key_order order;
    key_range range;
    uint origin_bits, dropped_bits;
    bool merged; /* and so staged ordinals have moved, and are in order */
} tagged_tile;

INLINE void choose_tags(tagged_tile *tile, key_range range) {
    const uint range_bits = 8 * sizeof(ordinal_t) - (uint)clz(range.span);
    const uint origin_bits = 32 - clz(EXCESS(tile->count, 1U));
    const uint excess = EXCESS(range_bits + origin_bits, 32U);
    tile->range = range;
    tile->origin_bits = TAGS_ARE_KEYS && excess ? 0 : origin_bits;
    tile->dropped_bits = TAGS_ARE_KEYS ? 0 : excess;
}

INLINE uint origin_mask(const tagged_tile *tile) {
    return (1U << tile->origin_bits) - 1;
}

INLINE uint tag_of(const tagged_tile *tile, ordinal_t ordinal, uint origin) {
    const uint distance = (uint)((ordinal - tile->range.least) >> tile->dropped_bits);
    return distance * (origin_mask(tile) + 1) +
           (TAGS_ARE_KEYS ? origin & origin_mask(tile) : origin);
}

INLINE ordinal_t ordinal_of_staged(const tagged_tile *tile, element_t staged) {
    return STAGES_ORDINALS ? staged : ordinal_of_element(staged, tile->order);
}

INLINE ordinal_t ordinal_of_tag(const tagged_tile *tile, uint tag) {
    if (TAGS_ARE_KEYS) return tile->range.least + (tag >> tile->origin_bits);
    return ordinal_of_staged(tile, tile->staged->keys[tag & origin_mask(tile)]);
}

/* Each work-item also looks after a stretch of ITEMS neighbouring tags. */
INLINE uint stretch_start(void) {
    return thread_id() * ITEMS;
}

INLINE void load_stretch(const tagged_tile *tile, uint *tags) {
    UNROLL
    for (int i = 0; i < ITEMS / 2; i++) {
        const uint2 pair = (tile->tags->pairs + stretch_start() / 2)[i];
        tags[2 * i] = pair.x;
        tags[2 * i + 1] = pair.y;
    }
}

/* Vectors are put together in functions, or Oclgrind would report their stores as uninitialised. */
INLINE uint2 pair_of(uint first, uint second) {
    return (uint2)(first, second);
}

INLINE void store_stretch(const tagged_tile *tile, const uint *tags) {
    UNROLL
    for (int i = 0; i < ITEMS / 2; i++) {
        (tile->tags->pairs + stretch_start() / 2)[i] = pair_of(tags[2 * i], tags[2 * i + 1]);
    }
}

INLINE void stage_elements(const tagged_tile *tile, ordinal_t *ordinals,
                           const held_elements *held) {
    FOR_ITEMS (i) ordinals[i] = ordinal_of_element(held->keys[i], tile->order);
    if (TAGS_ARE_KEYS || !warp_holds_any(tile->count)) return;
    local element_t *keys = tile->staged->keys + first_held();
    local value_t *values = tile->staged->values + (HAS_VALUES ? first_held() : 0);
    FOR_ITEMS (i) keys[i * WARP_SIZE] = STAGES_ORDINALS ? ordinals[i] : held->keys[i];
    FOR_ITEMS (i)
        if (HAS_VALUES) values[i * WARP_SIZE] = held->values[i];
}

/* The key, as it is staged, at a position of a tile whose tags are sorted. */
INLINE element_t staged_at(const tagged_tile *tile, uint position) {
    const uint tag = tile->tags->each[position];
    if (TAGS_ARE_KEYS) return (element_t)ordinal_of_tag(tile, tag);
    return tile->staged->keys[STAGES_ORDINALS && tile->merged ? position : tag & origin_mask(tile)];
}

#define STORES_AT_ONCE (ITEMS < 4 ? 2 : 4)

INLINE void store_in_tag_order(const tagged_tile *tile, sort_array to, index_t target) {
    const int count = tile->count;
    to = array_from(to, target);
    NO_UNROLL
    for (int first = first_to_store(target); count && first < count;
         first += STORES_AT_ONCE * THREADS) {
        held_elements held;
        UNROLL
        for (int i = 0; i < STORES_AT_ONCE; i++) {
            const uint position = min((uint)(first + i * THREADS), (uint)count - 1);
            const uint tag = tile->tags->each[position];
            held.keys[i] =
                staged_at(tile, position) ^ (element_t)(STAGES_ORDINALS ? tile->order.flip : 0);
            if (HAS_VALUES) held.values[i] = tile->staged->values[tag & origin_mask(tile)];
        }
        UNROLL
        for (int i = 0; i < STORES_AT_ONCE; i++) {
            const int position = first + i * THREADS;
            if ((uint)position >= (uint)count) continue;
            to.keys[position] = held.keys[i];
            if (HAS_VALUES) to.values[position] = held.values[i];
        }
    }
}
