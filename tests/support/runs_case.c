#include "support/runs_case.h"

#include <stdlib.h>
#include <string.h>

/* A column of keys, in which neighbours are equal or differ in just one bit. */
typedef struct key_column {
    size_t size, key_offset, key_size;
    uint8_t *in, *expected;
    adl_span span, out;
} key_column;

static key_column make_column(const runs_case *test, adl_type type, uint64_t *seed) {
    if (!type) return (key_column){0};
    const size_t size = adl_type_size(type);
    const size_t room = limited(test->count, test->room);
    const bool record = type > ADL_F64;
    key_column column = {size, record ? RECORD_KEY_OFFSET : 0, record ? sizeof(uint16_t) : size,
                         allocate(test->count, size), poisoned(test->count, size)};
    random_bytes(seed, column.in, test->count * size);
    uint64_t key = 0;
    for (size_t i = 0; i < test->count; i++) {
        const uint64_t bits = random_next(seed);
        if ((bits >> 8) % test->mean_length == 0)
            key ^= (uint64_t)1 << bits % (8 * column.key_size);
        memcpy(column.in + i * size + column.key_offset, &key, column.key_size);
    }
    column.span = guarded_span(type, test->count, test->lead, column.in);
    if (!test->without_keys_out) column.out = guarded_span(type, room, test->lead / 2, NULL);
    return column;
}

static bool changes_at(const key_column *column, size_t i) {
    if (!column->in) return false;
    const uint8_t *key = column->in + i * column->size + column->key_offset;
    return memcmp(key, key - column->size, column->key_size) != 0;
}

static void keep_first(const key_column *column, size_t i, size_t run) {
    if (!column->in) return;
    memcpy(column->expected + run * column->size, column->in + i * column->size, column->size);
}

static void expect_column(const key_column *column) {
    expect_span(column->span, column->in);
    expect_span(column->out, column->expected);
}

static size_t find_runs_on_host(const runs_case *test, const key_column *keys,
                                const key_column *seconds, const void *values, uint8_t *results) {
    const size_t count = limited(test->count, test->limit);
    const size_t length_size = adl_type_size(test->length_type);
    size_t runs = 0;
    for (size_t first = 0; first < count; runs++) {
        uint64_t length = 1;
        while (first + length < count && !changes_at(keys, first + length) &&
               !changes_at(seconds, first + length)) {
            length++;
        }
        keep_first(keys, first, runs);
        keep_first(seconds, first, runs);
        memcpy(results + runs * length_size, &length, length_size);
        if (values) {
            running_total total = start_total(test->how);
            for (size_t i = 0; i < length; i++) add_to_total(test->how, &total, values, first + i);
            store_total(test->how, &total, results, runs);
        }
        first += length;
    }
    return runs;
}

void check_runs(runs_case test) {
    const size_t count = test.count = affordable(test.count);
    const adl_type result_type = test.how.out ? test.how.out : test.length_type;
    uint64_t seed = count;
    const key_column keys = make_column(&test, test.key_type, &seed);
    const key_column seconds = make_column(&test, test.second_type, &seed);
    void *inputs = test.how.in ? random_operands(test.how, count, &seed) : NULL;

    const adl_span values = inputs ? guarded_span(test.how.in, count, 1, inputs) : ABSENT;
    const adl_span results =
        result_type ? guarded_span(result_type, limited(count, test.room), 3, NULL) : ABSENT;
    const adl_span found = counter_span(count % 2 ? ADL_U32 : ADL_U64, UINT64_MAX);
    const adl_span limit = limit_span(test.limit);
    const adl_runs_desc *desc =
        ADL_RUNS(OPERATOR_OF(test.how), .count = limit, .key_type = keys.key_offset ? ADL_U16 : 0,
                 .key_offset = (uint32_t)keys.key_offset, .second_keys = seconds.span,
                 .second_keys_out = seconds.out);
    assert_ran(inputs        ? adl_reduce_by_key(keys.span, values, keys.out, results, found, desc)
               : result_type ? adl_run_length_encode(keys.span, keys.out, results, found, desc)
                             : adl_unique(keys.span, keys.out, found, desc));

    void *expected = poisoned(count, adl_type_size(result_type ? result_type : ADL_U8));
    expect_counter(found, find_runs_on_host(&test, &keys, &seconds, inputs, expected));
    expect_span(results, expected);
    expect_column(&keys);
    expect_column(&seconds);
    expect_span(values, inputs);
    release_guarded(limit);
}
