#include "support/sorted_keys.h"

#include "support/sweeping.h"

#include <stdlib.h>
#include <string.h>

size_t *whole_order(test_keys keys, const void *elements) {
    return reference_order(keys, elements, keys.count, (uint64_t[]){0, keys.count}, 2);
}

void *make_sorted_keys(test_keys keys) {
    const size_t size = adl_type_size(keys.type);
    uint8_t *unsorted = make_keys(keys), *sorted = allocate(keys.count, size);
    size_t *order = whole_order(keys, unsorted);
    for (size_t i = 0; i < keys.count; i++)
        memcpy(sorted + i * size, unsorted + order[i] * size, size);
    free(order);
    free(unsorted);
    return sorted;
}

void *join_elements(adl_type type, const void *first, size_t first_count, const void *second,
                    size_t second_count) {
    const size_t size = adl_type_size(type);
    uint8_t *joined = allocate(first_count + second_count, size);
    memcpy(joined, first, first_count * size);
    memcpy(joined + first_count * size, second, second_count * size);
    return joined;
}

adl_span guarded_limit(const uint64_t *limit) {
    return limit ? guarded_indices(*limit >> 32 ? ADL_U64 : ADL_U32, 1, limit) : (adl_span){0};
}

void skip_unless_affordable(size_t count) {
    if (affordable(count) == count) return;
    print_message("too long for a device that interprets its kernels\n");
    skip();
}

size_t stride_through(size_t cases) {
    return affordable(SIZE_MAX) < SIZE_MAX && cases > 1 ? cases - 1 : 1;
}

size_t within_limit(size_t count, const uint64_t *limit) {
    return limit && *limit < count ? *limit : count;
}
