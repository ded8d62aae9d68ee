#include "support/merge_case.h"
#include "support/sweeping.h"

#include <stdlib.h>

/* The keys, or the values, of both sides. */
typedef struct column {
    adl_span left, right, out;
    void *joined; /* the elements within the limits */
} column;

/* Frees both arrays. */
static column make_column(merge_case test, adl_type type, void *left, void *right) {
    const size_t left_count = test.keys.count;
    const column made = {guarded_span(type, left_count, 1, left),
                         guarded_span(type, test.right_count, 3, right),
                         guarded_span(type, left_count + test.right_count, 17, NULL),
                         join_elements(type, left, within_limit(left_count, test.left_limit), right,
                                       within_limit(test.right_count, test.right_limit))};
    free(left);
    free(right);
    return made;
}

static void release_column(column used) {
    release_guarded(used.left);
    release_guarded(used.right);
    release_guarded(used.out);
    free(used.joined);
}

static void *random_elements(adl_type type, size_t count, uint64_t seed) {
    void *elements = allocate(count, adl_type_size(type));
    random_bytes(&seed, elements, count * adl_type_size(type));
    return elements;
}

void assert_merges(merge_case test) {
    test.keys.count = affordable(4 * test.keys.count) / 4;
    test.right_count = affordable(4 * test.right_count) / 4;
    test_keys right = test.keys, both = test.keys;
    right.count = test.right_count;
    right.shape = test.right_shape;
    both.count = within_limit(test.keys.count, test.left_limit) +
                 within_limit(right.count, test.right_limit);
    const column keys =
        make_column(test, both.type, make_sorted_keys(test.keys), make_sorted_keys(right));
    column values = {0};
    if (test.values) {
        values = make_column(test, test.values, random_elements(test.values, test.keys.count, 1),
                             random_elements(test.values, right.count, 2));
    }
    const adl_merge_desc *desc =
        ADL_MERGE(TEST_KEY_FIELDS(both), .left_values = values.left, .right_values = values.right,
                  .values_out = values.out, .count = guarded_limit(test.left_limit),
                  .right_count = guarded_limit(test.right_limit));
    assert_ran(adl_merge(keys.left, keys.right, keys.out, desc));

    size_t *order = whole_order(both, keys.joined);
    assert_ordered(keys.out, keys.joined, order, both.count, NULL);
    if (test.values) assert_ordered(values.out, values.joined, order, both.count, NULL);
    free(order);
    release_column(keys);
    release_column(values);
    release_guarded(desc->count);
    release_guarded(desc->right_count);
}
