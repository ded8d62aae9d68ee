#include "support/top_k_case.h"

#include <stdlib.h>

void assert_top_k(top_k_case test, const size_t *ks, size_t k_count) {
    void *made = test.elements ? NULL : make_keys(test.keys);
    const void *elements = test.elements ? test.elements : made;
    const uint64_t length =
        test.limit && *test.limit < test.keys.count ? *test.limit : test.keys.count;
    size_t *order = reference_order(test.keys, elements, length, (const uint64_t[]){0, length}, 2);
    const adl_span keys = guarded_span(test.keys.type, test.keys.count, 3, elements);
    const adl_span limit = test.limit ? guarded_indices(ADL_U64, 1, test.limit) : (adl_span){0};
    const adl_type index_type = test.index_type ? test.index_type : ADL_U32;

    for (size_t turn = 0; turn < k_count; turn++) {
        const adl_span indices = guarded_span(index_type, ks[turn], 1, NULL);
        const adl_span found = guarded_span(index_type, 1, 1, NULL);
        const adl_span out = guarded_span(keys.type, ks[turn], 5, NULL);
        assert_ran(
            adl_top_k(keys, indices, found,
                      ADL_TOP_K(TEST_KEY_FIELDS(test.keys), .keys_out = out, .count = limit)));
        const uint64_t expected = ks[turn] < length ? ks[turn] : length;
        assert_span_equal(found, &expected);
        assert_ordered(indices, NULL, order, expected, NULL);
        assert_ordered(out, elements, order, expected, NULL);
        release_guarded(indices);
        release_guarded(found);
        release_guarded(out);
    }
    assert_span_equal(keys, elements);
    release_guarded(keys);
    release_guarded(limit);
    free(order);
    free(made);
}
