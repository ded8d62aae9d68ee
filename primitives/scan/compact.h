/* The checks of primitives whose number of results only the device will know. */
#ifndef ADL_PRIMITIVES_SCAN_COMPACT_H
#define ADL_PRIMITIVES_SCAN_COMPACT_H

#include "common/check.h"

/* The call writes the span, which could take a result for each of `count` elements. */
static inline void adl_check_room(adl_call *call, adl_span span, const char *name, size_t count) {
    adl_check_writes(call, span, name);
    if (span.count >= count) return;
    adl_call_refuse(call, "%s has %zu elements, but there may be %zu results; make it that long",
                    name, (size_t)span.count, count);
}

/* The call writes the span, one U32 or U64 that can count to `count`. */
static inline void adl_check_result_count(adl_call *call, adl_span span, const char *name,
                                          size_t count) {
    adl_check_writes(call, span, name);
    adl_check_counter(call, span, name);
    adl_check_indices(call, span, name, count);
}

#endif
