/* Sorts that show a fault only now and then: thousands in a row, and several processes at once,
 * whose work-groups the GPU may suspend while others wait for them. */
#include "claims.h"
#include "support/process.h"

#include <stdlib.h>
#include <unistd.h>

enum { PROCESSES = 8, KEYS_EACH = 27000000, ROUNDS_EACH = 20, SORTS = 10000, MOST_BITS = 25 };

static const char *program;

/* Adds 0 to the total if the keys come out right. */
static void sort_keys(adl_span keys, uint64_t seed, uint64_t words) {
    const rule checksum = {"key_checksum", keys.count, keys, .p = keys.count};
    add_rule((rule){"make_keys", keys.count, keys, .p = seed, .q = words});
    add_rule(checksum);
    assert_ran(adl_sort(keys, NULL));
    subtract_rule(checksum);
    add_rule((rule){"keys_out_of_order", keys.count, keys, .p = keys.count});
}

static void sort_pairs(adl_span keys, adl_span values) {
    const rule checksum = {"key_checksum", keys.count, values, .p = keys.count};
    add_rule((rule){"make_pairs", keys.count, keys, values});
    add_rule(checksum);
    assert_ran(adl_sort(keys, ADL_SORT(.values = values)));
    subtract_rule(checksum);
    add_rule((rule){"pairs_out_of_order", keys.count, keys, values});
}

static void sorts_random_sizes_in_a_row(void **state) {
    (void)state;
    enum { BETWEEN_WAITS = 50 };
    const size_t most = shrunk((size_t)1 << MOST_BITS);
    if (!has_room(4 * most, 12 * most)) skip();
    const adl_span words = large_span(ADL_U32, most), halves = large_span(ADL_U16, most);
    uint64_t seed = 1;
    for (size_t turn = 1; turn <= SORTS; turn++) {
        const size_t scale = most >> random_next(&seed) % 16;
        const size_t count = 1 + random_next(&seed) % (scale ? scale : 1);
        const size_t first = random_next(&seed) % (most - count + 1);
        if (turn % 4) {
            sort_keys(adl_slice(words, first, count), turn, turn % 4);
        } else {
            sort_pairs(adl_slice(halves, first, count), adl_slice(words, first, count));
        }
        if (turn % BETWEEN_WAITS == 0 && take_total()) {
            fail_msg("one of the %d sorts up to number %zu is wrong", BETWEEN_WAITS, turn);
        }
    }
    release_spans();
}

/* Each process holds the writing end of a pipe until it is ready, so all see it end together. */
static int ready[2];
static const char *parents_device;

static void sorts_beside_the_others(void **state) {
    (void)state;
    assert_string_equal(adl_device_describe(test_device())->name, parents_device);
    const adl_span keys = large_span(ADL_U32, shrunk(KEYS_EACH));
    sort_keys(keys, 0, 1);
    assert_int_equal(take_total(), 0);
    close(ready[1]);
    assert_int_equal(read(ready[0], &(char){0}, 1), 0);
    for (uint64_t round = 1; round <= ROUNDS_EACH; round++) sort_keys(keys, round, 1 + round % 2);
    assert_int_equal(take_total(), 0);
    release_spans();
}

static void eight_processes_sort_at_once(void **state) {
    (void)state;
    const size_t bytes = shrunk(KEYS_EACH) * sizeof(uint32_t);
    if (!has_room(bytes, PROCESSES * 6 * bytes)) skip();
    assert_int_equal(pipe(ready), 0);
    char ends[2][12];
    for (size_t i = 0; i < 2; i++) snprintf(ends[i], sizeof ends[i], "%d", ready[i]);

    static process children[PROCESSES];
    const char *device = adl_device_describe(test_device())->name;
    for (size_t i = 0; i < PROCESSES; i++)
        children[i] = start_process(COMMAND(program, ends[0], ends[1], device), NULL);
    close(ready[0]);
    close(ready[1]);
    for (size_t i = 0; i < PROCESSES; i++) finish_process(&children[i]);
    for (size_t i = 0; i < PROCESSES; i++) {
        if (children[i].exit_code) fail_msg("process %zu: %s", i, children[i].err);
    }
}

int main(int count, char **words) {
    program = words[0];
    if (count == 4) {
        parents_device = words[3];
        for (size_t i = 0; i < 2; i++) ready[i] = (int)strtol(words[1 + i], NULL, 10);
        const struct CMUnitTest child[] = {large_test(sorts_beside_the_others)};
        return cmocka_run_group_tests(child, NULL, NULL);
    }
    const struct CMUnitTest tests[] = {
        large_test(sorts_random_sizes_in_a_row),
        large_test(eight_processes_sort_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
