#include "support/histogram_case.h"

#include "support/ordering.h"
#include "support/sweeping.h"

#include <gmp.h>
#include <stdlib.h>
#include <string.h>

enum { PROBED_EDGES = 40, NEIGHBOURS = 5, CANDIDATES = 512, NO_BIN = -1, PAST_DOUBLES = 2000 };

typedef struct candidate {
    uint64_t bits;
    long bin;
} candidate;

static histogram_case running;

static unsigned fraction_width(adl_type type) {
    return type == ADL_F16    ? 10
           : type == ADL_BF16 ? 7
           : type == ADL_F32  ? 23
           : type == ADL_F64  ? 52
                              : 0;
}

static bool is_signed_integer(adl_type type) {
    return type == ADL_I8 || type == ADL_I16 || type == ADL_I32 || type == ADL_I64;
}

static uint64_t sign_of(adl_type type) {
    return UINT64_C(1) << (8 * adl_type_size(type) - 1);
}

/* Infinities come out beyond every double, and NaNs beyond them. False for a NaN. */
static bool set_value(mpq_t value, adl_type type, uint64_t bits) {
    const uint64_t sign = sign_of(type);
    const unsigned width = fraction_width(type);
    const bool negative = (width || is_signed_integer(type)) && bits & sign;
    uint64_t magnitude = negative ? 2 * sign - bits : bits;
    long exponent = 0;
    bool is_number = true;
    if (width) {
        const long field = (long)((bits & ~sign) >> width), top = (long)((sign - 1) >> width);
        const uint64_t fraction = bits % (UINT64_C(1) << width);
        magnitude = fraction + ((uint64_t)(field != 0) << width);
        exponent = field == top ? PAST_DOUBLES : (field ? field : 1) - top / 2 - (long)width;
        is_number = field != top || fraction == 0;
        if (field == top) magnitude = is_number ? 1 : 2;
    }
    mpq_set_ui(value, 0, 1);
    mpz_import(mpq_numref(value), 1, 1, sizeof magnitude, 0, 0, &magnitude);
    (exponent < 0 ? mpq_div_2exp : mpq_mul_2exp)(value, value, (mp_bitcnt_t)labs(exponent));
    if (negative) mpq_neg(value, value);
    return is_number;
}

static void set_edge(mpq_t edge, const histogram_case *test, uint32_t k) {
    if (test->edge_type) {
        const size_t size = adl_type_size(test->edge_type);
        uint64_t bits = 0;
        memcpy(&bits, (const uint8_t *)test->edges + k * size, size);
        if (!set_value(edge, test->edge_type, bits)) mpq_abs(edge, edge); /* NaNs sort last */
        return;
    }
    mpq_t lower, share;
    mpq_inits(lower, share, NULL);
    mpq_set_d(lower, test->lower);
    mpq_set_d(edge, test->lower == test->upper ? test->bins : test->upper);
    mpq_set_ui(share, k, test->bins);
    mpq_canonicalize(share);
    mpq_sub(edge, edge, lower);
    mpq_mul(edge, edge, share);
    mpq_add(edge, edge, lower);
    mpq_clears(lower, share, NULL);
}

static long exact_bin(const histogram_case *test, uint64_t bits) {
    mpq_t sample, edge;
    mpq_inits(sample, edge, NULL);
    const bool is_number = set_value(sample, test->type, bits);
    long reached = -1; /* the last edge that is not above the sample */
    for (long above = test->bins + 1L; above - reached > 1;) {
        const long middle = (reached + above) / 2;
        set_edge(edge, test, (uint32_t)middle);
        *(mpq_cmp(edge, sample) <= 0 ? &reached : &above) = middle;
    }
    if (reached == (long)test->bins) {
        set_edge(edge, test, test->bins);
        reached = test->flags & ADL_INCLUDE_UPPER && mpq_equal(edge, sample) ? reached - 1 : NO_BIN;
    }
    mpq_clears(sample, edge, NULL);
    return is_number ? reached : NO_BIN;
}

/* Numbers a type's values in rising order, and wraps around. */
static uint64_t nth_value(adl_type type, uint64_t rank) {
    const uint64_t sign = sign_of(type);
    if (fraction_width(type)) rank = rank & sign ? rank ^ sign : ~rank;
    return (is_signed_integer(type) ? rank ^ sign : rank) & (2 * sign - 1);
}

static uint64_t rank_near_edge(const histogram_case *test, uint32_t k) {
    mpq_t edge, value;
    mpq_inits(edge, value, NULL);
    set_edge(edge, test, k);
    uint64_t rank = 0;
    for (uint64_t step = sign_of(test->type); step; step /= 2) {
        set_value(value, test->type, nth_value(test->type, rank + step));
        if (mpq_cmp(value, edge) <= 0) rank += step;
    }
    mpq_clears(edge, value, NULL);
    return rank;
}

static void find_candidates(const histogram_case *test, uint64_t *state, candidate *candidates) {
    const uint64_t sign = sign_of(test->type);
    const uint64_t fraction = (UINT64_C(1) << fraction_width(test->type)) - 1;
    /* The ends and the middle of the type, and a float's infinities. */
    uint64_t ranks[PROBED_EDGES + 4] = {0, sign, fraction, ~fraction};
    const uint32_t first_edges[] = {0, test->bins, 1, test->bins - 1, test->bins / 2};
    for (size_t i = 0; i < PROBED_EDGES; i++) {
        const uint32_t any = (uint32_t)(random_next(state) % (test->bins + 1));
        ranks[4 + i] = rank_near_edge(test, i < LENGTH_OF(first_edges) ? first_edges[i] : any);
    }
    const uint64_t counted = ranks[5] - ranks[4];
    for (size_t i = 0; i < CANDIDATES; i++) {
        uint64_t rank = random_next(state);
        if (i < LENGTH_OF(ranks) * NEIGHBOURS) {
            rank = ranks[i / NEIGHBOURS] + i % NEIGHBOURS - NEIGHBOURS / 2;
        } else if (i % 4 && counted) {
            rank = ranks[4] + rank % counted;
        }
        candidates[i].bits = nth_value(test->type, rank);
        candidates[i].bin = exact_bin(test, candidates[i].bits);
    }
}

static size_t draw(sample_skew skew, size_t index, uint64_t *state) {
    const size_t common = CANDIDATES - 1;
    switch (skew) {
    case SKEW_HEAVY: return random_next(state) % 4 ? common : random_next(state) % CANDIDATES;
    case SKEW_RUNS: return index / 700 % CANDIDATES;
    case SKEW_ALL_EQUAL: return common;
    default: return random_next(state) % CANDIDATES;
    }
}

/* Floats get small multiples of a quarter, whose sums are exact in any order. */
static void add_amount(uint8_t *to, adl_type type, uint64_t amount) {
    const size_t size = adl_type_size(type);
    union {
        uint64_t bits;
        float f32;
        double f64;
    } sum = {0};
    memcpy(&sum, to, size);
    if (type == ADL_F32) {
        sum.f32 += (float)(amount % 32) / 4 - 3;
    } else if (type == ADL_F64) {
        sum.f64 += (double)(amount % 32) / 4 - 3;
    } else {
        sum.bits += amount;
    }
    memcpy(to, &sum, size);
}

static uint64_t weight_of(adl_type type, size_t element) {
    uint64_t state = element;
    const uint64_t bits = type ? random_next(&state) : 1;
    return type == ADL_U32 ? (uint32_t)bits : type == ADL_I32 ? (uint64_t)(int32_t)bits : bits;
}

static adl_span make_weights(adl_type type, size_t count) {
    if (!type) return (adl_span){0};
    const size_t size = adl_type_size(type);
    uint8_t *weights = allocate(count, size);
    for (size_t i = 0; i < count; i++) add_amount(weights + i * size, type, weight_of(type, i));
    const adl_span span = guarded_span(type, count, 3, weights);
    free(weights);
    return span;
}

/* Makes the samples, and adds those that count to `expected`. */
static adl_span make_samples(const histogram_case *test, uint8_t *expected) {
    const size_t size = adl_type_size(test->type);
    const adl_type element_type = test->record_size ? ADL_RECORD(test->record_size) : test->type;
    const size_t stride = adl_type_size(element_type);
    const size_t per_element = test->record_size ? test->channels : 1;
    uint64_t state = test->count + test->bins;
    candidate candidates[CANDIDATES];
    find_candidates(test, &state, candidates);

    uint8_t *elements = allocate(test->count, stride);
    random_bytes(&state, elements, test->count * stride);
    for (size_t i = 0; i < test->count * per_element; i++) {
        const candidate *sample = &candidates[draw(test->skew, i, &state)];
        const size_t element = i / per_element;
        memcpy(elements + element * stride + test->sample_offset + i % per_element * size,
               &sample->bits, size);
        if (sample->bin == NO_BIN || (test->limit_type && element >= test->limit)) continue;
        const size_t slot = i % test->channels * test->bins + (size_t)sample->bin;
        add_amount(expected + slot * adl_type_size(test->count_type), test->count_type,
                   weight_of(test->weight_type, element));
    }
    const adl_span span = guarded_span(element_type, test->count, test->lead, elements);
    free(elements);
    return span;
}

void assert_counts(histogram_case test) {
    if (!test.channels) test.channels = 1;
    if (!test.count_type) test.count_type = ADL_U32;
    const size_t most = affordable(4 * test.count) / 4;
    if (most < test.count) test.count = most - most % test.channels;
    running = test;

    const size_t slots = (size_t)test.bins * test.channels, size = adl_type_size(test.count_type);
    const bool accumulates = test.flags & ADL_ACCUMULATE;
    uint8_t *expected = allocate(slots, size);
    for (size_t i = 0; accumulates && i < slots; i++) {
        add_amount(expected + i * size, test.count_type, UINT32_MAX - i % 3);
    }
    const adl_span counts = guarded_span(test.count_type, slots, 1, accumulates ? expected : NULL);
    const adl_span samples = make_samples(&test, expected);
    adl_histogram_desc *desc =
        ADL_HISTOGRAM(.flags = test.flags, .lower = test.lower, .upper = test.upper,
                      .sample_type = test.record_size ? test.type : 0,
                      .sample_offset = test.sample_offset, .channels = test.channels,
                      .weights = make_weights(test.weight_type, test.count));
    if (test.edge_type) desc->edges = guarded_span(test.edge_type, test.bins + 1, 1, test.edges);
    if (test.limit_type) desc->count = guarded_indices(test.limit_type, 1, &test.limit);

    assert_ran(adl_histogram(samples, counts, desc));
    assert_span_equal(counts, expected);
    const adl_span spans[] = {samples, counts, desc->weights, desc->edges, desc->count};
    for (size_t i = 0; i < LENGTH_OF(spans); i++) release_guarded(spans[i]);
    free(expected);
    running.type = 0;
}

int reserve_scratch(void **state) {
    (void)state;
    adl_span unused;
    const adl_scratch_piece piece = {&unused, 1 << 16, ADL_U8, 0};
    assert_ok(adl_job_begin(test_device()));
    return adl_job_end(test_device(), adl_scratch_take(test_device(), &piece, 1));
}

int report_failed_histogram(void **state) {
    (void)state;
    if (!running.type) return 0;
    print_error("in %zu %s, %u channels of %u bins on [%a, %a), edges %s, weights %s, flags 0x%x\n",
                running.count, adl_type_name(running.type), running.channels, running.bins,
                running.lower, running.upper, adl_type_name(running.edge_type),
                adl_type_name(running.weight_type), running.flags);
    running.type = 0;
    return 0;
}
