/* Sorts a host array of few distinct elements by counting them. That is one read and one write of
 * it, where its pieces would cross the bus four times. */
#ifndef ADL_PRIMITIVES_SORT_COUNTING_H
#define ADL_PRIMITIVES_SORT_COUNTING_H

#include "common/key.h"

/* Takes no more than `room` bytes of memory. False, with the array as it was, unless its elements
 * are of 1, 2, 4 or 8 bytes, few enough, and all alike where their keys are equal. */
bool adl_sort_by_counting(void *array, size_t count, key_order key, size_t room);

#endif
