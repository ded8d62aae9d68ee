/* What adl-sort writes: for lines, the bytes that sort does; for numbers and records, the host's
 * order. */
#include "shell.h"
#include "support/ordering.h"

#include <stdlib.h>
#include <string.h>

/* NUL, the bytes on both sides of a newline, a carriage return, and invalid UTF-8. */
#define AWKWARD "\0\1\t\v\r a\x80\xff"

static void assert_as_sort(const char *own_options, const char *arguments) {
    assert_quiet(
        shell("sort %s >expected; adl_sort %s %s >got; cmp expected got; rmdir tmp; mkdir tmp",
              arguments, own_options, arguments));
}

static void assert_as_sort_in_every_way(const char *own_options, const char *files) {
    static const char *const ways[] = {"", "-r", "-u", "-ru", "-z", "-zru"};
    for (size_t i = 0; i < LENGTH_OF(ways); i++) {
        char arguments[100];
        (void)snprintf(arguments, sizeof arguments, "%s %s", ways[i], files);
        assert_as_sort(own_options, arguments);
    }
}

static void sorts_small_texts_with_no_driver(void **state) {
    (void)state;
    static const char *const texts[] = {"",
                                        "\\n",
                                        "a",
                                        "b\\na",
                                        "\\n\\n\\n",
                                        "b\\r\\na\\r\\nb\\n",
                                        "a\\tb\\na\\na\\0\\n",
                                        "\\357\\273\\277b\\na\\n"};
    for (size_t i = 0; i < LENGTH_OF(texts); i++) {
        assert_quiet(shell("printf '%s' >in", texts[i]));
        assert_as_sort_in_every_way("", "in /dev/null in");
    }
    assert_string_equal(shell("export ADL_DEVICE=absent; printf 'b\\na' | adl_sort").out, "a\nb\n");
    assert_string_equal(shell("echo c >./-r; echo b | adl_sort --reverse -- -r - -").out, "c\nb\n");
}

static void sorts_on_the_device(void **state) {
    (void)state;
    write_lines("in", 150000, 24, AWKWARD);
    assert_as_sort("", "in");
    assert_as_sort("", "-ru in in");
    assert_as_sort("", "-z in");
    assert_as_sort("-S 8M", "in");
    assert_quiet(shell("cat in | adl_sort | cmp - expected"));
    assert_matches(shell("export ADL_DEVICE=absent; adl_sort in").err,
                   "^adl-sort: [^\n]*no device matches[^\n]*\n$");
}

static void sorts_through_temporary_files(void **state) {
    (void)state;
    write_lines("in", 9000, 12, AWKWARD);
    write_lines("few", 9000, 2, "\0a");
    assert_as_sort_in_every_way("-S 64K", "in few");
    assert_as_sort("--buffer-size=100k -T . -T tmp", "in");

    /* More runs than one pass joins; then the same, already in order. */
    write_lines("in", 100000, 12, AWKWARD);
    assert_as_sort("-S 64K", "-u in");
    assert_quiet(shell("adl_sort -S 64K in | adl_sort -S 64K -u | cmp - expected"));
}

static void sorts_lines_longer_than_its_memory(void **state) {
    (void)state;
    write_lines("long", 12, 300000, "\0");
    write_lines("short", 5000, 9, "\0a");
    write_lines("empty", 50000, 0, "\0");
    assert_as_sort_in_every_way("-S 64K", "long empty short long");
    assert_as_sort("", "long empty short empty long");
}

static void checks_the_order_as_sort_does(void **state) {
    (void)state;
    write_lines("in", 200000, 20, "\0abc");
    assert_quiet(shell("sort in >sorted; adl_sort -c sorted; sort -ru in | adl_sort -cru; adl_sort "
                       "--check </dev/null"));
    assert_quiet(shell("sort -z in | adl_sort -cz; cp sorted late; printf b >>late"));
    static const char *const wrong[] = {"late", "-u sorted", "-r - <late"};
    for (size_t i = 0; i < LENGTH_OF(wrong); i++) {
        const process ours = shell("adl_sort -c %s", wrong[i]),
                      theirs = shell("sort -c %s", wrong[i]);
        assert_int_equal(ours.exit_code, 1);
        assert_string_equal(ours.out, "");
        assert_memory_equal(ours.err + strlen("adl-"), theirs.err, strcspn(theirs.err, "\n"));
    }
    assert_string_equal(shell("printf 'abbaaa' | adl_sort -c --type bytes2").err,
                        "adl-sort: -:3: disorder at byte 4\n");
}

static void replaces_an_input(void **state) {
    (void)state;
    write_lines("in", 9000, 12, AWKWARD);
    assert_quiet(
        shell("sort in >expected; chmod 640 in; cp -p in a; cp in b; cp in c; ln -s c link;"
              "adl_sort -o a a; adl_sort -S 64K -o b <b; adl_sort link --output=link;"
              "for each in a b c; do cmp $each expected; done; test -L link; adl_sort -o b "
              "/dev/null; test ! -s b"));
    assert_matches(shell("ls -l a").out, "^-rw-r-----");
    assert_quiet(shell("adl_sort -o /dev/stdout in | cmp - expected"));
    assert_quiet(shell("{ echo first; adl_sort in; echo last; } >got; adl_sort in >>got;"
                       "{ echo first; cat expected; echo last; cat expected; } | cmp - got"));
}

/* Several threads write it, into room that was set aside while it was read. */
static void writes_a_large_file_as_it_does_a_pipe(void **state) {
    (void)state;
    write_lines("in", 9000, 4000, AWKWARD);
    assert_quiet(shell("sort in >expected; adl_sort -o got in; cmp expected got;"
                       "adl_sort -S 12M -o got in; cmp expected got; sort -u in >once;"
                       "adl_sort -u -o got in in; cmp once got; rm got;"
                       "{ echo first; adl_sort in; echo last; } 1<>got;"
                       "{ echo first; cat expected; echo last; } | cmp - got"));
}

/* With `is_unique`, the keys' bits must be equal where their values are. */
static void assert_sorts_elements(test_keys keys, const char *options, bool is_unique) {
    const size_t size = adl_type_size(keys.type),
                 key_size = adl_type_size(keys.key_type ? keys.key_type : keys.type);
    uint8_t *elements = make_keys(keys), *expected = allocate(keys.count, size);
    size_t *order = reference_order(keys, elements, keys.count, (uint64_t[]){0, keys.count}, 2),
           kept = 0;
    for (size_t i = 0; i < keys.count; i++) {
        const uint8_t *next = elements + order[i] * size;
        if (!is_unique || !kept ||
            memcmp(expected + kept - size + keys.key_offset, next + keys.key_offset, key_size) !=
                0) {
            memcpy(expected + kept, next, size);
            kept += size;
        }
    }
    write_file("in", elements, keys.count * size);
    write_file("expected", expected, kept);
    assert_quiet(shell("set -- %s; adl_sort $* in | cmp - expected; cat in | adl_sort $* -S 64K | "
                       "cmp - expected; adl_sort -c $* expected",
                       options));
    free(order);
    free(expected);
    free(elements);
}

static void sorts_numbers(void **state) {
    (void)state;
    assert_sorts_elements((test_keys){ADL_U32, 100000}, "--type u32", false);
    assert_sorts_elements((test_keys){ADL_F64, 8000, SHAPE_EXTREMES, .flags = ADL_DESCENDING},
                          "--type=DOUBLE -r", false);
    assert_sorts_elements((test_keys){ADL_I64, 8000, SHAPE_NEAR_ZERO}, "--type int64_t -u", true);
}

static void sorts_records_stably(void **state) {
    (void)state;
    test_keys keys = {ADL_RECORD(13), 8000, SHAPE_FEW, .key_type = ADL_I16, .key_offset = 11};
    assert_sorts_elements(keys, "--record 13 --key i16@11", false);
    keys.shape = SHAPE_NEAR_ZERO;
    keys.flags = ADL_DESCENDING;
    assert_sorts_elements(keys, "--Key I16@11 --RECORD=13B -ru", true);
}

/* As lines too, so that sort can be the reference. Many keys are equal. */
static void sorts_the_sort_benchmarks_records(void **state) {
    (void)state;
    enum { COUNT = 40000, SIZE = 100 };
    char *records = allocate(COUNT + 1, SIZE);
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT; i++) {
        (void)snprintf(records + i * SIZE, SIZE + 1, "%089zu\n", COUNT - i);
        memmove(records + i * SIZE + 10, records + i * SIZE, SIZE - 10);
        for (size_t at = 0; at < 10; at++) records[i * SIZE + at] = "a\xe9"[random_next(&seed) % 2];
    }
    write_file("in", records, (size_t)COUNT * SIZE);
    free(records);
    assert_quiet(
        shell("sort -s -k 1.1,1.10 in >expected; set -- --record 100 --key bytes10@0;"
              "adl_sort $* in | cmp - expected; adl_sort $* -S 64K in | cmp - expected;"
              "sort -r in >expected; adl_sort --type bytes100 -r -S 1M in | cmp - expected"));
}

int main(void) {
    const struct CMUnitTest tests[] = {folder_test(sorts_small_texts_with_no_driver),
                                       folder_test(sorts_on_the_device),
                                       folder_test(sorts_through_temporary_files),
                                       folder_test(sorts_lines_longer_than_its_memory),
                                       folder_test(checks_the_order_as_sort_does),
                                       folder_test(replaces_an_input),
                                       folder_test(writes_a_large_file_as_it_does_a_pipe),
                                       folder_test(sorts_numbers),
                                       folder_test(sorts_records_stably),
                                       folder_test(sorts_the_sort_benchmarks_records)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
