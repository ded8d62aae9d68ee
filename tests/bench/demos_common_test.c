#include "support/harness.h"

#include <demos/key_file.h>
#include <demos/keys.h>
#include <demos/parse.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void reads_counts_as_people_type_them(void **state) {
    (void)state;
    static const struct {
        const char *text;
        size_t count;
    } cases[] = {{"0", 0},
                 {"1000", 1000},
                 {"16M", 1 << 24},
                 {" 16 mi\r\n", 1 << 24},
                 {"2^24", 1 << 24},
                 {"2 ^ 24", 1 << 24},
                 {"10^6", 1000000},
                 {"1e6", 1000000},
                 {"1.5E3", 1500},
                 {"1.5k", 1536},
                 {"4G", 1ULL << 32},
                 {"1,000,000", 1000000},
                 {"1_000", 1000},
                 {"12 345", 12345},
                 {"1,024K", 1 << 20},
                 {"010", 10},
                 {"9007199254740992", 1ULL << 53}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        size_t count;
        assert_ok(parse_count(cases[i].text, &count));
        assert_int_equal(count, cases[i].count);
    }
}

static void refuses_counts_that_are_unclear(void **state) {
    (void)state;
    static const char *const unclear[] = {"",     "M",   "-1",    "1.000",   "1,5",  "1,5K",
                                          "1 2",  "2^",  "2^1.5", "1e-1",    "0.3K", "16MB",
                                          "0x10", "nan", "12abc", "1234,567"};
    static const char *const huge[] = {"2^64", "1e400", "9007199254740993",
                                       "99999999999999999999999"};
    size_t count;
    for (size_t i = 0; i < LENGTH_OF(unclear); i++)
        assert_refused(parse_count(unclear[i], &count), "is not a count");
    for (size_t i = 0; i < LENGTH_OF(huge); i++)
        assert_refused(parse_count(huge[i], &count), "too large");
    assert_refused(parse_count(" 1.5 GiB ", &count), "type 1.5 Gi for");
}

static void reads_types_and_distributions(void **state) {
    (void)state;
    adl_type type;
    assert_ok(parse_type(" BF16 ", &type));
    assert_int_equal(type, ADL_BF16);
    assert_ok(parse_type("Double", &type));
    assert_int_equal(type, ADL_F64);
    assert_refused(parse_type("u33", &type), "choose u8");

    distribution keys = {0};
    char name[DISTRIBUTION_NAME_SIZE];
    assert_ok(parse_distribution(" Almost_Sorted : 1K", &keys));
    assert_string_equal(distribution_name(keys, name), "almost-sorted:1024");
    assert_refused(parse_distribution("below:65", &keys), "from 0 to 64");
    assert_refused(parse_distribution("zipf:2", &keys), "takes no number");
    assert_refused(parse_distribution("gauss", &keys), "magnitudes, prices");
    assert_refused(parse_distribution("gauss", &keys), "edges:N");
}

enum { COUNT = 20000 };
static uint64_t keys[COUNT], pieces[COUNT];

static void generate(const char *name, adl_type type) {
    distribution shape = {.seed = 7};
    assert_ok(parse_distribution(name, &shape));
    generate_keys(shape, type, COUNT, 0, COUNT, keys);
}

static void chunks_join_up_and_floats_stay_finite(void **state) {
    (void)state;
    enum { CUT = 777 };
    for (adl_type type = ADL_U8; type <= ADL_F64; type++)
        for (key_shape shape = 0; shape < KEY_SHAPE_COUNT; shape++) {
            const distribution how = {shape, KEY_SHAPES[shape].usual, 7};
            const size_t size = adl_type_size(type);
            generate(KEY_SHAPES[shape].name, type);
            generate_keys(how, type, COUNT, CUT, COUNT - CUT, (char *)pieces + CUT * size);
            generate_keys(how, type, COUNT, 0, CUT, pieces);
            assert_memory_equal(keys, pieces, COUNT * size);
            for (size_t i = 0; i < COUNT; i++)
                assert_true(isfinite(key_value(type, load_bits(keys, size, i))));
        }
}

static void sorted_keys_rise_in_every_type(void **state) {
    (void)state;
    for (adl_type type = ADL_U8; type <= ADL_F64; type++) {
        const key_layout layout = key_layout_of(type);
        for (int sign = -1; sign <= 1; sign += 2) {
            generate(sign > 0 ? "sorted" : "reversed", type);
            size_t changes = 0;
            for (size_t i = 1; i < COUNT; i++) {
                const uint64_t a = load_bits(keys, layout.size, i - 1),
                               b = load_bits(keys, layout.size, i);
                assert_true(sign * key_value(type, a) <= sign * key_value(type, b));
                assert_true(a == b ||
                            (key_ordinal(layout, a) < key_ordinal(layout, b)) == (sign > 0));
                changes += a != b;
            }
            assert_true(changes >= 255);
        }
    }
}

static void normal_floats_are_standard(void **state) {
    (void)state;
    static const adl_type types[] = {ADL_F16, ADL_BF16, ADL_F32, ADL_F64};
    for (size_t t = 0; t < LENGTH_OF(types); t++) {
        generate("normal", types[t]);
        double sum = 0, squares = 0;
        for (size_t i = 0; i < COUNT; i++) {
            const double value = key_value(types[t], load_bits(keys, adl_type_size(types[t]), i));
            sum += value;
            squares += value * value;
        }
        assert_true(fabs(sum / COUNT) < 0.03 && fabs(squares / COUNT - 1) < 0.04);
    }
}

static size_t count_matching(const char *name, uint64_t mask, uint64_t wanted) {
    generate(name, ADL_U64);
    size_t count = 0;
    for (size_t i = 0; i < COUNT; i++) count += (keys[i] & mask) == wanted;
    return count;
}

static void shapes_are_as_described(void **state) {
    (void)state;
    assert_int_equal(count_matching("below:4", ~15ULL, 0), COUNT);
    assert_in_range(count_matching("below:4", 15, 15), COUNT / 18, COUNT / 14);
    assert_in_range(count_matching("and:3", 1, 1), COUNT / 9, COUNT / 7);
    assert_int_equal(count_matching("outlier", ~0xFFFFULL, 0), COUNT - 1);
    assert_int_equal(count_matching("outlier", ~0ULL, ~0ULL), 1);
    assert_int_equal(count_matching("multiples:8", 255, 0), COUNT);
    /* ln 2 / ln 20001 of them */
    assert_in_range(count_matching("zipf", ~0ULL, 1), 1250, 1550);
    /* One cluster, in which half of the keys have 16 leading zeros or more in their low half. */
    generate("crowds:1000000", ADL_U64);
    assert_in_range(count_matching("crowds:1000000", ~0xFFFFULL, keys[0] >> 32 << 32), COUNT / 2,
                    COUNT * 6 / 10);
    generate("runs:7", ADL_U64);
    for (size_t i = 1; i < COUNT; i++) assert_int_equal(keys[i] == keys[i - 1], i % 7 != 0);
    generate("twin-bytes", ADL_U64);
    for (size_t i = 0; i < COUNT; i++) assert_int_equal(keys[i] >> 56, keys[i] >> 48 & 255);
    generate("prefix", ADL_U64);
    assert_int_equal(count_matching("prefix", ~0ULL << 48, keys[0] >> 48 << 48), COUNT);
}

static int compare_words(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* Leaves the keys in `keys`, and the same in order in `pieces`. Returns how many differ. */
static size_t count_distinct(const char *name, adl_type type, unsigned shift) {
    generate(name, type);
    for (size_t i = 0; i < COUNT; i++) pieces[i] = keys[i] >> shift;
    qsort(pieces, COUNT, sizeof *pieces, compare_words);
    size_t distinct = 1;
    for (size_t i = 1; i < COUNT; i++) distinct += pieces[i] != pieces[i - 1];
    return distinct;
}

static void real_numbers_are_as_described(void **state) {
    (void)state;
    count_distinct("prices", ADL_F64, 0);
    assert_true(fabs(key_value(ADL_F64, pieces[COUNT / 2]) - exp(3)) < 0.6);
    for (size_t i = 0; i < COUNT; i++) {
        const double price = key_value(ADL_F64, keys[i]);
        assert_true(round(100 * price) / 100 == price);
    }
    assert_int_equal(count_distinct("timestamps", ADL_U64, 0), COUNT);
    assert_in_range(pieces[0] / 1000000000, 1735689600, 1735689600 + 86400);
    assert_in_range(pieces[COUNT - 1] / 1000000000, 1767225600 - 86400, 1767225600);

    assert_int_equal(count_distinct("arrivals:100", ADL_U64, 0), COUNT);
    size_t falls = 0;
    for (size_t i = 100; i < COUNT - 100; i++) {
        assert_in_range(keys[i], pieces[i - 100], pieces[i + 100]);
        falls += keys[i] < keys[i - 1];
    }
    assert_true(falls > COUNT / 3);

    generate("deltas", ADL_I64);
    double squares = 0;
    for (size_t i = 0; i < COUNT; i++) squares += pow(key_value(ADL_I64, keys[i]), 2);
    assert_true(fabs(sqrt(squares / COUNT) - 1000) < 20);
    assert_in_range(count_matching("deltas", 1ULL << 63, 0), COUNT * 48 / 100, COUNT * 52 / 100);
}

static void real_codes_are_as_described(void **state) {
    (void)state;
    assert_int_equal(count_distinct("hashes:50", ADL_U64, 0), 50);
    assert_int_equal(count_distinct("permutation", ADL_U64, 0), COUNT);
    assert_int_equal(pieces[COUNT - 1], COUNT - 1);
    assert_int_equal(count_distinct("ids:300", ADL_U64, 0), 300);
    assert_int_equal(pieces[COUNT - 1], 299);

    assert_true(count_distinct("splats", ADL_U64, 32) > 7000);
    assert_in_range(pieces[COUNT - 1], 1 << (SPLAT_BITS - 33), 120 * 68 - 1);
    /* A cluster an eighth of the cube wide meets at most eight of its 512 cells. */
    assert_in_range(count_distinct("morton:5", ADL_U64, 63 - 9), 5, 5 * 8);
    assert_true(count_distinct("morton:5", ADL_U64, 0) > COUNT * 99 / 100);
    /* 2^11 vertices, of which the first is the source of 0.76^11 of the edges. */
    assert_in_range(count_matching("edges", ~0ULL << 32, 0), 880, 1120);
    assert_in_range(count_matching("edges", UINT32_MAX, 0), 880, 1120);
    assert_int_equal(count_matching("edges", ~0x000007FF000007FFULL, 0), COUNT);
}

static void a_text_has_a_key_at_each_byte(void **state) {
    (void)state;
    unsigned char letters[] = "ABCDEFGHIJ";
    const key_file text = {.is_text = true, .bytes = letters, .size = 10};
    assert_int_equal(key_file_count(&text, ADL_U64), 10);
    key_file_copy(&text, ADL_U64, 1, 9, keys);
    assert_int_equal(keys[0], 0x4243444546474849);
    assert_int_equal(keys[2], 0x4445464748494A00);
    assert_int_equal(keys[8], 0x4A00000000000000);
    key_file_copy(&text, ADL_U16, 3, 2, keys);
    assert_int_equal(load_bits(keys, 2, 1), 0x4546);
}

static void ranks_floats_as_the_sort_does(void **state) {
    (void)state;
    const key_layout f32 = key_layout_of(ADL_F32);
    assert_int_equal(key_ordinal(f32, 0x80000000), key_ordinal(f32, 0));
    assert_int_equal(key_ordinal(f32, 0xFFC00000), key_ordinal(f32, 0x7F800001));
    assert_true(key_ordinal(f32, 0xFFC00000) > key_ordinal(f32, 0x7F800000));
    assert_true(key_ordinal(f32, 0xFF800000) < key_ordinal(f32, 0xBF800000));
    assert_true(key_value(ADL_F16, 0xC100) == -2.5 && key_value(ADL_F16, 1) == 0x1p-24);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(reads_counts_as_people_type_them),
                                       cmocka_unit_test(refuses_counts_that_are_unclear),
                                       cmocka_unit_test(reads_types_and_distributions),
                                       cmocka_unit_test(chunks_join_up_and_floats_stay_finite),
                                       cmocka_unit_test(sorted_keys_rise_in_every_type),
                                       cmocka_unit_test(normal_floats_are_standard),
                                       cmocka_unit_test(shapes_are_as_described),
                                       cmocka_unit_test(real_numbers_are_as_described),
                                       cmocka_unit_test(real_codes_are_as_described),
                                       cmocka_unit_test(a_text_has_a_key_at_each_byte),
                                       cmocka_unit_test(ranks_floats_as_the_sort_does)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
