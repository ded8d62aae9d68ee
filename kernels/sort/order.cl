/* Keys that are in order already, or in reverse, need no levels. */
#include "sort/arrays.cl"

#define IN_FLIGHT 8 /* loads that a work-item starts before it waits for the first */

/* Each group writes its verdict. It stops once it has ruled out both orders, so other keys cost
 * next to nothing. Its work-items share what they have seen at growing intervals. */
KERNEL void sort_check_order(SPAN(element_t, keys), key_order order, WORKSPACE, LENGTH_PARAMETERS,
                             ulong verdicts) {
    local uint shared;
    if (get_local_id(0) == 0) shared = 0;

    const index_t last = EXCESS(LENGTH, (index_t)1), stride = get_global_size(0) * IN_FLIGHT;
    index_t first = get_group_id(0) * THREADS * IN_FLIGHT;
    uint verdict = 0;
    for (uint turns = 1; first < last && verdict != (NOT_IN_ORDER | NOT_IN_REVERSE); turns *= 4) {
        bool fell = false, rose = false;
        for (uint turn = 0; turn < turns && first < last; turn++, first += stride) {
            UNROLL
            for (uint i = 0; i < IN_FLIGHT; i++) {
                const index_t at = min(first + i * THREADS + (uint)get_local_id(0), last - 1);
                const ordinal_t key = ordinal_of_element(START(keys)[at], order);
                const ordinal_t next = ordinal_of_element(START(keys)[at + 1], order);
                fell |= key > next;
                rose |= BARE_KEYS ? key < next : key <= next; /* equal keys must not trade places */
            }
        }
        const uint news = ((fell ? NOT_IN_ORDER : 0) | (rose ? NOT_IN_REVERSE : 0)) & ~verdict;
        local_barrier();
        if (news) atomic_or(&shared, news);
        local_barrier();
        verdict = shared;
    }
    end_of_branch();
    if (get_local_id(0) == 0) IN_WORKSPACE(uint, verdicts)[get_group_id(0)] = verdict;
}

KERNEL void sort_reverse(ARRAY(both), WORKSPACE, LENGTH_PARAMETERS) {
    const sort_array both = ARRAY_OF(both);
    const index_t last = LENGTH - 1, pairs = COUNTERS->reverses ? LENGTH / 2 : 0;
    for (index_t at = get_global_id(0); at < pairs; at += get_global_size(0)) {
        const element_t key = both.keys[at];
        both.keys[at] = both.keys[last - at];
        both.keys[last - at] = key;
        if (!HAS_VALUES) continue;
        const value_t value = both.values[at];
        both.values[at] = both.values[last - at];
        both.values[last - at] = value;
    }
}
