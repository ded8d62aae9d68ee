/* Makes keys: the even shapes, and the bit patterns that are hard on a radix sort. */
#include "generator.h"

/* The key that lies `share` / 2^64 of the way through the type's range. */
static inline uint64_t key_at(const generator *g, uint64_t share) {
    if (g->layout.infinity) return float_bits(g->type, fraction_of(share));
    return (share >> (64 - g->layout.width)) ^ g->layout.sign;
}

static inline uint64_t sorted_key(const generator *g, size_t position, uint64_t random) {
    return key_at(g, position * g->step + (g->step >> 32) * (random >> 32));
}

/* Integers have a deviation of a sixteenth of their range. */
static uint64_t normal_key(const generator *g, uint64_t random) {
    const double value = standard_normal(random);
    if (g->layout.infinity) return float_bits(g->type, value);
    return key_at(g, (uint64_t)(int64_t)(value * 0x1p60) + (1ULL << 63));
}

static inline uint64_t patterned_bits(const generator *g, size_t index, uint64_t random) {
    const uint64_t n = g->keys.parameter;
    const unsigned width = g->layout.width;
    switch (g->keys.shape) {
    case KEYS_BELOW: return random & low_bits(n);
    case KEYS_AND: {
        uint64_t bits = random;
        for (uint64_t word = 1; word < n; word++) bits &= random_word(random, word);
        return bits;
    }
    case KEYS_ZIPF: return zipf_id(g, random);
    case KEYS_OUTLIER: return index == g->total / 3 ? UINT64_MAX : random & low_bits(n);
    case KEYS_TWIN_BYTES: {
        if (width == 8) return random;
        const uint64_t twins = (random >> 56) * 0x101;
        return twins << (width - 16) | (random & low_bits(width - 16));
    }
    case KEYS_PREFIX: return g->common ^ (random & low_bits(n < width ? width - n : 0));
    case KEYS_MULTIPLES: return random & ~low_bits(n);
    case KEYS_FEW: return random_word(g->common, pick(random, n));
    case KEYS_CLUSTERS:
        return random_word(g->common, pick(random, n)) ^ (random & low_bits(width / 2));
    case KEYS_HEAVY: return pick(random, 100) < n ? g->common : random_word(random, 0);
    case KEYS_MAGNITUDES: return (random_word(random, 0) & g->layout.all) >> pick(random, width);
    case KEYS_CROWDS: {
        const uint64_t offset =
            (random & low_bits(width / 2)) >> pick(random_word(random, 0), width / 2);
        const uint64_t crowd = pick(random_word(random, 1), (g->total - 1) / n + 1);
        return random_word(g->common, crowd) << width / 2 | offset;
    }
    case KEYS_RUNS: return random_word(g->common, index / n);
    case KEYS_EQUAL: return g->common;
    default: return real_bits(g, index, random);
    }
}

static inline uint64_t make_key(const generator *g, size_t index) {
    const uint64_t random = random_word(g->keys.seed, index);
    switch (g->keys.shape) {
    case KEYS_UNIFORM: return key_at(g, random);
    case KEYS_NORMAL: return normal_key(g, random);
    case KEYS_SORTED: return sorted_key(g, index, random);
    case KEYS_REVERSED: return sorted_key(g, g->total - 1 - index, random);
    case KEYS_SAWTOOTH: return sorted_key(g, index % g->run, random);
    case KEYS_ALMOST_SORTED:
        return pick(random << 32, g->keys.parameter) ? sorted_key(g, index, random)
                                                     : key_at(g, random);
    default: {
        const uint64_t bits = patterned_bits(g, index, random) & g->layout.all;
        const uint64_t infinity = g->layout.infinity;
        return infinity && (bits & infinity) == infinity ? bits ^ g->layout.sign >> 1 : bits;
    }
    }
}

void generate_keys(distribution keys, adl_type type, size_t total, size_t first, size_t count,
                   void *to) {
    if (count == 0) return;
    generator g = {keys, type, key_layout_of(type), total, total};
    if (keys.shape == KEYS_SAWTOOTH && keys.parameter) g.run = (total - 1) / keys.parameter + 1;
    g.step = UINT64_MAX / g.run;
    g.common = random_word(~keys.seed, 0);
    g.zipf_span = keys.shape == KEYS_HASHES
                      ? log2((double)keys.parameter + 1)
                      : fmin(log2((double)total + 1), g.layout.width - (g.layout.sign != 0));
    g.index_bits = 2;
    while (total >> g.index_bits) g.index_bits++;
    for (size_t i = 0; i < count; i++) store_bits(to, g.layout.size, i, make_key(&g, first + i));
}
