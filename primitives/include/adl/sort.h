/* Stable sort. <adl/primitive.h> has the rules that all primitives share. */
#ifndef ADL_SORT_H
#define ADL_SORT_H

#include <adl/primitive.h>

ADL_BEGIN_C

typedef struct adl_sort_desc {
    ADL_COMMON_FIELDS(adl_sort_desc); /* flags: ADL_DESCENDING, ADL_PREPARE */
    ADL_KEY_FIELDS;
    adl_span values ADL_ZERO;     /* of any type, one for each key; they move with their keys */
    adl_span keys_out ADL_ZERO;   /* sorts out of place, and leaves the input as it was */
    adl_span values_out ADL_ZERO; /* given exactly when .values and .keys_out both are */
    /* n + 1 rising offsets: each of the n segments is sorted by itself, and elements
     * outside them stay where they are. Offsets that make no sense leave the result undefined, but
     * never reach outside the spans. */
    adl_span segments ADL_ZERO;
    uint64_t segment_length ADL_ZERO; /* or segments of this length; the last may be shorter */
} adl_sort_desc;
#define ADL_SORT(...) ADL_DESC(adl_sort_desc, __VA_ARGS__)

/* Sorts keys of any type, or records by a key inside them, in place unless .keys_out is given.
 * Equal keys keep their order, in both directions, and every key keeps its bits. With keys of
 * ADL_BYTES wider than 16, the call waits for the device between its rounds.
 *
 * Scratch: at most 1.15 times the keys and values, plus 4 MiB. Records of other than 1, 2, 4 or 8
 * bytes, and values of other than 1, 2, 4, 8 or 16, add their keys and indices twice. A device with
 * too little local memory for the usual tiles, such as llvmpipe, may need more. Keys of ADL_BYTES
 * take what adl_order_by does, their indices, and in place a copy of the elements or the values.
 *
 *     adl_sort(adl_all(keys), NULL);
 *     adl_sort(adl_all(depths), ADL_SORT(.values = adl_all(ids), .flags = ADL_DESCENDING));
 *     adl_sort(adl_all(stars), ADL_SORT(.key_type = ADL_F32, .key_offset = offsetof(star, mass)));
 */
ADL_API adl_status adl_sort(adl_span keys, const adl_sort_desc *desc);

/* Writes the order that adl_sort would give, and leaves the keys alone: indices[i] is
 * the position in `keys` of the key that comes i-th, also with segments. .keys_out, if given,
 * receives the sorted keys; .values is refused.
 *
 * Scratch: a sort's, plus the keys and indices twice. */
ADL_API adl_status adl_argsort(adl_span keys, adl_span indices, const adl_sort_desc *desc);

/* Sorts a host array and waits: qsort, with a type in place of the comparison. With a NULL device,
 * up to 8,192 elements (of records over 32 bytes, 256 for each byte) are sorted on the host, with
 * the same result and no need of a driver; more go to adl_device_default, as do ADL_PREPARE and
 * .scratch_bytes. The desc's spans are refused. To prepare, or to ask for .scratch_bytes, `array`
 * may be NULL: that stands for one aligned to 16 bytes.
 *
 * An array for which the device, or the cap of adl_scratch_limit, has no room is sorted in pieces
 * of at least 64 KiB, up to 512 of them, with one spare piece on the host; or, if it has few
 * distinct elements, by counting them there. Without room even for a piece the call is
 * ADL_E_MEMORY, and the array is untouched. If the driver fails among the pieces, the array still
 * holds all its elements.
 *
 *     adl_sort_array(NULL, numbers, count, ADL_F32, NULL);
 */
ADL_API adl_status adl_sort_array(adl_device *device, void *array, size_t count, adl_type type,
                                  const adl_sort_desc *desc);

/* Sorts a host array of C strings and waits: the pointers end as qsort with strcmp would leave
 * them, but equal strings keep their order. With a NULL device, up to 16,384 are sorted on the
 * host, and more go to adl_device_default. The desc's spans and key fields are refused. ADL_PREPARE
 * and .scratch_bytes need the strings, for their lengths. After a failure the array is as it was.
 *
 * Scratch: the strings' bytes, 12 more for each, and what adl_order_by takes.
 *
 *     adl_sort_strings(NULL, names, count, NULL);
 */
ADL_API adl_status adl_sort_strings(adl_device *device, const char **strings, size_t count,
                                    const adl_sort_desc *desc);

ADL_END_C

#endif
