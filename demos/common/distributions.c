/* The distributions' names, as users type and read them. */
#include <demos/keys.h>
#include <demos/parse.h>

#include <inttypes.h>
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
    [KEYS_CROWDS] = {"crowds", "clusters of about N keys, each densest at its start", 2048, 1,
                     1U << 30},
    [KEYS_RUNS] = {"runs", "runs of N equal keys, in random order", 70, 1, 1U << 30},
    [KEYS_MAGNITUDES] = {"magnitudes", "every number of leading zeros as likely"},
    [KEYS_PRICES] = {"prices", "exp(3 + normal), rounded to cents; integers hold the cents"},
    [KEYS_TIMESTAMPS] = {"timestamps", "within a year: nanoseconds in 64 bits, else seconds"},
    [KEYS_ARRIVALS] = {"arrivals", "time stamps, each within N positions of its own", 1000, 1,
                       1U << 30},
    [KEYS_DELTAS] = {"deltas", "whole numbers, normal around 0 with deviation N", 1000, 1,
                     1U << 30},
    [KEYS_HASHES] = {"hashes", "hashes of N ids, id k as likely as 1/k", 10000000, 1, 1U << 30},
    [KEYS_PERMUTATION] = {"permutation", "the numbers below the count, shuffled"},
    [KEYS_IDS] = {"ids", "uniform below N", 1000000, 1, 1ULL << 32},
    [KEYS_SPLATS] = {"splats", "45 bits: one of 120 x 68 tiles above an f32 depth"},
    [KEYS_MORTON] = {"morton", "Morton codes of 3-D points in N clusters", 100, 1, 1U << 30},
    [KEYS_EDGES] = {"edges", "source above target, in a power-law graph of mean degree N", 16, 1,
                    1U << 30},
};

static adl_status unknown_distribution(const char *text) {
    char names[384] = "";
    for (size_t shape = 0, used = 0; shape < KEY_SHAPE_COUNT; shape++, used = strlen(names))
        (void)snprintf(names + used, sizeof names - used, "%s%s%s", shape ? ", " : "",
                       KEY_SHAPES[shape].name, KEY_SHAPES[shape].max ? ":N" : "");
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
        if (text[length] && !info->max)
            return adl_fail(ADL_E_ARGUMENT, "'%s': %s takes no number", text, info->name);
        if (text[length] && (parse_count(text + length + 1, &parameter) != ADL_SUCCESS ||
                             parameter < info->min || parameter > info->max))
            return adl_fail(ADL_E_ARGUMENT,
                            "'%s': %s:N means %s, with N from %" PRIu64 " to %" PRIu64, text,
                            info->name, info->description, info->min, info->max);
        keys->shape = shape;
        keys->parameter = parameter;
        return ADL_SUCCESS;
    }
    return unknown_distribution(text);
}

const char *distribution_name(distribution keys, char name[DISTRIBUTION_NAME_SIZE]) {
    const key_shape_info *info = &KEY_SHAPES[keys.shape];
    if (info->max)
        (void)snprintf(name, DISTRIBUTION_NAME_SIZE, "%s:%" PRIu64, info->name, keys.parameter);
    else
        (void)snprintf(name, DISTRIBUTION_NAME_SIZE, "%s", info->name);
    return name;
}
