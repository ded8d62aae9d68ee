#include "support/fill_case.h"
#include "support/sweeping.h"

#include <stdlib.h>
#include <string.h>

void assert_fills(adl_type type, size_t count, size_t lead, const uint64_t *limit, bool zeros) {
    const size_t size = adl_type_size(type);
    count = affordable(count);
    uint8_t *value = allocate(1, size), *given = allocate(1, size);
    if (!zeros) random_bytes(&(uint64_t){count}, value, size);
    memcpy(given, value, size);
    size_t *same = allocate(count, sizeof *same);

    const adl_span to = guarded_span(type, count, lead, NULL);
    const adl_fill_desc *desc = ADL_FILL(.count = guarded_limit(limit));
    assert_ran(adl_fill(to, zeros ? NULL : given, zeros ? 0 : size, desc));
    memset(given, POISON, size);
    assert_ordered(to, value, same, within_limit(count, limit), NULL);
    release_guarded(to);
    release_guarded(desc->count);
    free(same);
    free(given);
    free(value);
}
