#include <demos/keys.h>
#include <demos/parse.h>

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

const key_shape_info KEY_SHAPES[KEY_SHAPE_COUNT] = {
    [KEYS_UNIFORM] = {"uniform", "every value as likely; floats in [0, 1)"},
    [KEYS_NORMAL] = {"normal", "a bell curve; floats have mean 0 and deviation 1"},
    [KEYS_SORTED] = {"sorted", "uniform, in rising order"},
    [KEYS_REVERSED] = {"reversed", "uniform, in falling order"},
    [KEYS_ALMOST_SORTED] = {"almost-sorted", "sorted, but one key in N is random", 100, 1,
                            1U << 30},
    [KEYS_SAWTOOTH] = {"sawtooth", "N sorted runs, one after another", 64, 1, 1U << 30},
    [KEYS_BELOW] = {"below", "uniform below 2^N", 16, 0, 64},
    [KEYS_AND] = {"and", "the AND of N random words", 3, 1, 64},
    [KEYS_ZIPF] = {"zipf", "key k is as likely as 1/k"},
    [KEYS_EQUAL] = {"equal", "all the same"},
    [KEYS_OUTLIER] = {"outlier", "below 2^N, but one key has every bit set", 16, 0, 64},
    [KEYS_TWIN_BYTES] = {"twin-bytes", "each key's top two bytes equal each other"},
    [KEYS_PREFIX] = {"prefix", "all keys share their top N bits", 16, 0, 64},
    [KEYS_MULTIPLES] = {"multiples", "the low N bits are zero", 8, 0, 64},
    [KEYS_FEW] = {"few", "N random values", 100, 1, 1U << 30},
    [KEYS_CLUSTERS] = {"clusters", "the top half of a key takes N values", 1000, 1, 1U << 30},
    [KEYS_HEAVY] = {"heavy", "N percent are one value, the rest uniform", 50, 0, 100},
    [KEYS_MAGNITUDES] = {"magnitudes", "every number of leading zeros as likely"},
};

static adl_status unknown_distribution(const char *text) {
    char names[256] = "";
    for (size_t shape = 0, used = 0; shape < KEY_SHAPE_COUNT; shape++, used = strlen(names))
        (void)snprintf(names + used, sizeof names - used, "%s%s%s", shape ? ", " : "",
                       KEY_SHAPES[shape].name, KEY_SHAPES[shape].most ? ":N" : "");
    return adl_fail(ADL_E_ARGUMENT, "'%s' is not a distribution: choose %s", text, names);
}

adl_status parse_distribution(const char *text, distribution *keys) {
    const size_t length = strcspn(text, ":=");
    char name[64];
    if (length >= sizeof name) return unknown_distribution(text);
    memcpy(name, text, length);
    name[length] = '\0';

    for (key_shape shape = 0; shape < KEY_SHAPE_COUNT; shape++) {
        const key_shape_info *info = &KEY_SHAPES[shape];
        if (!is_word(name, info->name)) continue;
        size_t parameter = info->usual;
        if (text[length] && !info->most)
            return adl_fail(ADL_E_ARGUMENT, "'%s': %s takes no number", text, info->name);
        if (text[length] && (parse_count(text + length + 1, &parameter) != ADL_SUCCESS ||
                             parameter < info->least || parameter > info->most))
            return adl_fail(ADL_E_ARGUMENT,
                            "'%s': %s:N means %s, with N from %" PRIu64 " to %" PRIu64, text,
                            info->name, info->description, info->least, info->most);
        keys->shape = shape;
        keys->parameter = parameter;
        return ADL_SUCCESS;
    }
    return unknown_distribution(text);
}

const char *distribution_name(distribution keys, char name[DISTRIBUTION_NAME_SIZE]) {
    const key_shape_info *info = &KEY_SHAPES[keys.shape];
    if (info->most)
        (void)snprintf(name, DISTRIBUTION_NAME_SIZE, "%s:%" PRIu64, info->name, keys.parameter);
    else
        (void)snprintf(name, DISTRIBUTION_NAME_SIZE, "%s", info->name);
    return name;
}

static uint64_t low_bits(uint64_t count) {
    return count >= 64 ? UINT64_MAX : (1ULL << count) - 1;
}

key_layout key_layout_of(adl_type type) {
    const size_t size = adl_type_size(type);
    const unsigned width = 8 * (unsigned)size;
    key_layout layout = {size, width, low_bits(width), low_bits(width) / 2 + 1, 0};
    switch (type) {
    case ADL_F16: layout.infinity = 0x7C00; break;
    case ADL_BF16: layout.infinity = 0x7F80; break;
    case ADL_F32: layout.infinity = 0x7F800000; break;
    case ADL_F64: layout.infinity = 0x7FF0000000000000; break;
    case ADL_I8:
    case ADL_I16:
    case ADL_I32:
    case ADL_I64: break;
    default: layout.sign = 0;
    }
    return layout;
}

typedef union {
    float value;
    uint32_t bits;
} float_view;

typedef union {
    double value;
    uint64_t bits;
} double_view;

/* A half's fields, moved into a float's, stand for 2^-112 times its value. */
double key_value(adl_type type, uint64_t bits) {
    const uint32_t word = (uint32_t)bits;
    switch (type) {
    case ADL_I8: return (int8_t)bits;
    case ADL_I16: return (int16_t)bits;
    case ADL_I32: return (int32_t)bits;
    case ADL_I64: return (double)(int64_t)bits;
    case ADL_F16: {
        const uint32_t special = (word & 0x7C00) == 0x7C00 ? 0x7F800000 : 0;
        const float_view view = {.bits = (word & 0x8000) << 16 | (word & 0x7FFF) << 13 | special};
        return (double)view.value * 0x1p112;
    }
    case ADL_BF16: return (float_view){.bits = word << 16}.value;
    case ADL_F32: return (float_view){.bits = word}.value;
    case ADL_F64: return (double_view){.bits = bits}.value;
    default: return (double)bits;
    }
}

/* Rounds toward zero, so that a value below 1 stays below 1. */
static uint64_t float_bits(adl_type type, double value) {
    const uint64_t bits = (double_view){value}.bits;
    if (type == ADL_F64) return bits;
    const double shortened = (double_view){.bits = bits & ~low_bits(29)}.value;
    const uint32_t word =
        (float_view){(float)(type == ADL_F16 ? shortened * 0x1p-112 : shortened)}.bits;
    if (type == ADL_F16) return (word >> 16 & 0x8000) | (word >> 13 & 0x7FFF);
    return type == ADL_BF16 ? word >> 16 : word;
}

typedef struct generator {
    distribution keys;
    adl_type type;
    key_layout layout;
    size_t total;
    size_t run;      /* the length of a sorted run */
    uint64_t step;   /* from one key of a run to the next, in 2^-64 of the range */
    uint64_t common; /* random bits that all keys may share */
    double zipf_span;
} generator;

static double fraction_of(uint64_t bits) {
    return (double)(int64_t)(bits >> 11) * 0x1p-53;
}

/* A random number below `limit`, which is at most 2^32. */
static uint64_t pick(uint64_t random, uint64_t limit) {
    return (random >> 32) * limit >> 32;
}

/* The key that lies `place` / 2^64 of the way through the type's range. */
static inline uint64_t key_at(const generator *g, uint64_t place) {
    if (g->layout.infinity) return float_bits(g->type, fraction_of(place));
    return (place >> (64 - g->layout.width)) ^ g->layout.sign;
}

static inline uint64_t sorted_key(const generator *g, size_t place, uint64_t random) {
    return key_at(g, place * g->step + (g->step >> 32) * (random >> 32));
}

/* Box and Muller's transform. Integers have a deviation of a sixteenth of their range. */
static uint64_t normal_key(const generator *g, uint64_t random) {
    const float radius = sqrtf(-2 * logf(((float)(random >> 32) + 0.5F) * 0x1p-32F));
    const float angle = (float)(uint32_t)random * 0x1p-32F * 6.2831853F;
    const double fine = 1 + fraction_of(random_word(random, 0)) * 0x1p-23;
    const double value = (double)radius * (double)cosf(angle) * fine;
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
    case KEYS_ZIPF: return (uint64_t)exp2(fraction_of(random) * g->zipf_span);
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
    default: return g->common;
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
    g.zipf_span = fmin(log2((double)total + 1), g.layout.width - (g.layout.sign != 0));
    for (size_t i = 0; i < count; i++) store_bits(to, g.layout.size, i, make_key(&g, first + i));
}
