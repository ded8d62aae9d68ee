/* Stable merge. <adl/primitive.h> has the rules that all primitives share. */
#ifndef ADL_MERGE_H
#define ADL_MERGE_H

#include <adl/primitive.h>

ADL_BEGIN_C

typedef struct adl_merge_desc {
    ADL_COMMON_FIELDS(adl_merge_desc); /* flags: ADL_DESCENDING, ADL_PREPARE */
    ADL_KEY_FIELDS;
    /* All three or none, of any one type, with a value for each key; they move with their keys. */
    adl_span left_values ADL_ZERO;
    adl_span right_values ADL_ZERO;
    adl_span values_out ADL_ZERO;
    adl_span right_count ADL_ZERO; /* limits `right`, as .count limits `left` */
} adl_merge_desc;
#define ADL_MERGE(...) ADL_DESC(adl_merge_desc, __VA_ARGS__)

/* Merges two spans of one type, each in the order that adl_sort gives with the same key fields and
 * direction, into `out`, which has as many elements as both together. Equal keys keep their order,
 * with those of `left` first, and every key keeps its bits. Input that is not sorted leaves the
 * result undefined, but never reaches outside the spans.
 *
 * Scratch: at most 1 byte for 100 elements, plus 1 KiB.
 *
 *     adl_merge(adl_all(known), adl_all(arrivals), adl_all(all), NULL);
 */
ADL_API adl_status adl_merge(adl_span left, adl_span right, adl_span out,
                             const adl_merge_desc *desc);

ADL_END_C

#endif
