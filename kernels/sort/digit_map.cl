/* From a key to its digit, which never falls as the key rises. Each bucket has a map of its own,
 * of one of two kinds:
 *
 * - Linear: `span` ordinals from `least` are cut into equal steps. Keys outside join the ends.
 * - Splitters: the digit is the number of splitters that are less than the key.
 *
 *   DIGIT_BITS  digits are below RADIX - 1, which leaves one for padding
 *   BATCH       the keys that a work-item looks up together */
#pragma once
#include "common/warp.cl"
#include "sort/arrays.cl"

#define RADIX (1 << DIGIT_BITS)
#define SCALE_BITS 16 /* after the point */

/* Work-item t looks after the digits from t * DIGITS_EACH on. */
#define DIGITS_EACH ((RADIX + THREADS - 1) / THREADS)

/* The top 32 bits of a distance, when `span` is stretched to fill its type. */
INLINE uint stretched(ordinal_t distance, ordinal_t span) {
    return (uint)(distance << clz(span | 1) >> (8 * sizeof(ordinal_t) - 32));
}

INLINE uint linear_digit(ordinal_t ordinal, digit_map map) {
    const ordinal_t distance = min(max(ordinal, map.least) - map.least, map.span);
    return mul_hi(stretched(distance, map.span), map.scale) >> SCALE_BITS;
}

INLINE digit_map linear_map(ordinal_t least, ordinal_t span, uint digits) {
    const uint scale =
        (((ulong)digits << (32 + SCALE_BITS)) - 1) / ((ulong)stretched(span, span) + 1);
    const digit_map map = {least, span, span ? scale : 0, 0, digits, 0};
    return map;
}

/* A digit for each ordinal. */
INLINE digit_map identity_map(ordinal_t least, uint span) {
    const digit_map map = {least, span, 1U << (32 + SCALE_BITS - clz(span | 1)), 0, span + 1, 0};
    return map;
}

INLINE digit_map splitter_map(uint splitters) {
    const digit_map map = {0, 0, 0, 0, splitters + 1, 32 - clz(splitters)};
    return map;
}

/* A binary tree, layer by layer from node 1: searches then seldom meet in a bank of local memory.
 * This is the splitter that belongs at a node; those past the last stand for the greatest. */
INLINE uint splitter_at_node(uint node, digit_map map) {
    const uint height = map.depth - (32 - clz(node));
    return ((2 * node + 1) << height) - (1U << map.depth) - 1;
}

#define PLANT_TREE(tree, splitters, map)                                                           \
    NO_UNROLL                                                                                      \
    for (uint node = thread_id() + 1; node < 1U << (map).depth; node += THREADS) {                 \
        const uint splitter = splitter_at_node(node, map);                                         \
        (tree)[node] = splitter + 1 < (map).digits ? (splitters)[splitter] : ~(ordinal_t)0;        \
    }

/* For BATCH keys, whose searches overlap. */
INLINE void find_digits(uint *digits, const ordinal_t *ordinals, digit_map map,
                        local const ordinal_t *tree) {
    if (map.depth == 0) {
        UNROLL
        for (int i = 0; i < BATCH; i++) digits[i] = linear_digit(ordinals[i], map);
        return;
    }
    UNROLL
    for (int i = 0; i < BATCH; i++) digits[i] = (ordinals[i] > tree[1] ? 3 : 2) * sizeof *tree;
    NO_UNROLL
    for (uint layer = 1; layer < map.depth; layer++) {
        /* Nodes go by their offsets in bytes, which saves a step. */
        UNROLL
        for (int i = 0; i < BATCH; i++) {
            const ordinal_t splitter = AT_OFFSET(ordinal_t, tree, digits[i]);
            digits[i] = 2 * digits[i] + (ordinals[i] > splitter ? (uint)sizeof *tree : 0);
        }
    }
    UNROLL
    for (int i = 0; i < BATCH; i++) digits[i] = digits[i] / (uint)sizeof *tree - (1U << map.depth);
}
