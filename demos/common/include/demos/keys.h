/* Seeded keys of any type. A key depends only on its index, so any thread may make any chunk. */
#ifndef DEMOS_KEYS_H
#define DEMOS_KEYS_H

#include <adl/core.h>

/* Floats are spread over [0, 1) by the uniform and ordered shapes, and are standard normal in
 * KEYS_NORMAL. Prices, times, deltas, permutations and ids are a float's value. The other shapes
 * set its bits, and keep it finite. */
typedef enum key_shape {
    KEYS_UNIFORM,
    KEYS_NORMAL,
    KEYS_SORTED,
    KEYS_REVERSED,
    KEYS_ALMOST_SORTED,
    KEYS_SAWTOOTH,
    KEYS_BELOW,
    KEYS_AND,
    KEYS_ZIPF,
    KEYS_EQUAL,
    KEYS_OUTLIER,
    KEYS_TWIN_BYTES,
    KEYS_PREFIX,
    KEYS_MULTIPLES,
    KEYS_FEW,
    KEYS_CLUSTERS,
    KEYS_HEAVY,
    KEYS_CROWDS,
    KEYS_RUNS,
    KEYS_MAGNITUDES,
    KEYS_PRICES,
    KEYS_TIMESTAMPS,
    KEYS_ARRIVALS,
    KEYS_DELTAS,
    KEYS_HASHES,
    KEYS_PERMUTATION,
    KEYS_IDS,
    KEYS_SPLATS,
    KEYS_MORTON,
    KEYS_EDGES,
    KEY_SHAPE_COUNT
} key_shape;

/* The low bits that a splat's key can set. A sort of them is told so. */
enum { SPLAT_BITS = 45 };

/* Zeroed, it is uniform. */
typedef struct distribution {
    key_shape shape;
    uint64_t parameter; /* the N of the shape's description */
    uint64_t seed;
} distribution;

typedef struct key_shape_info {
    const char *name;
    const char *description;
    uint64_t usual, min, max; /* its parameter; all 0 if it has none */
} key_shape_info;

extern const key_shape_info KEY_SHAPES[KEY_SHAPE_COUNT];

/* A shape's name, perhaps with its parameter: "zipf", "below:16". Leaves the seed alone. */
adl_status parse_distribution(const char *text, distribution *keys);

/* The text that parse_distribution reads back. Returns `name`. */
enum { DISTRIBUTION_NAME_SIZE = 40 };
const char *distribution_name(distribution keys, char name[DISTRIBUTION_NAME_SIZE]);

/* Writes keys `first` to `first + count` of an array of `total`. `to` receives key `first`. */
void generate_keys(distribution keys, adl_type type, size_t total, size_t first, size_t count,
                   void *to);

/* Word `index` of the stream of random bits that `seed` names (SplitMix64). */
static inline uint64_t random_word(uint64_t seed, uint64_t index) {
    uint64_t bits = seed * 0xD1342543DE82EF95U + (index + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

/* Element `index` of an array of numbers of `size` bytes, as bits. */
static inline uint64_t load_bits(const void *array, size_t size, size_t index) {
    switch (size) {
    case 1: return ((const uint8_t *)array)[index];
    case 2: return ((const uint16_t *)array)[index];
    case 4: return ((const uint32_t *)array)[index];
    default: return ((const uint64_t *)array)[index];
    }
}

static inline void store_bits(void *array, size_t size, size_t index, uint64_t bits) {
    switch (size) {
    case 1: ((uint8_t *)array)[index] = (uint8_t)bits; break;
    case 2: ((uint16_t *)array)[index] = (uint16_t)bits; break;
    case 4: ((uint32_t *)array)[index] = (uint32_t)bits; break;
    default: ((uint64_t *)array)[index] = bits;
    }
}

/* How a type's bits are laid out. */
typedef struct key_layout {
    size_t size;
    unsigned width;    /* in bits */
    uint64_t all;      /* every bit */
    uint64_t sign;     /* 0 if it is unsigned */
    uint64_t infinity; /* 0 if it is an integer */
} key_layout;

key_layout key_layout_of(adl_type type);

/* A number that orders keys as adl_sort does, and is the same for keys that it holds equal. */
static inline uint64_t key_ordinal(key_layout layout, uint64_t bits) {
    if (!layout.infinity) return bits ^ layout.sign;
    const uint64_t magnitude = bits & ~layout.sign;
    if (magnitude > layout.infinity) return layout.all;
    return bits & layout.sign ? layout.sign - magnitude : layout.sign + magnitude;
}

/* The number that a key's bits stand for; 64-bit integers are rounded. */
double key_value(adl_type type, uint64_t bits);

#endif
