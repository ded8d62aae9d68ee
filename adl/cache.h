/* Keys, and the files that are kept under them between runs. */
#ifndef ADL_CACHE_H
#define ADL_CACHE_H

#include <adl/device.h>

/* A hash that is wide enough to stand for what was hashed. */
typedef struct adl_key {
    uint64_t low, high;
} adl_key;

adl_key adl_key_of(const void *bytes, size_t size);

/* Of up to eight strings, in order. NULL counts as "". */
adl_key adl_key_of_texts(const char *const *texts, size_t count);

static inline bool adl_keys_equal(adl_key a, adl_key b) {
    return a.low == b.low && a.high == b.high;
}

/* What was stored under this key for this device and driver, for the caller to free. NULL if it is
 * missing or damaged; storing it again heals it. */
void *adl_cache_load(const adl_device_info *device, adl_key key, size_t *size);

/* A failure only costs time at the next start, and is not reported. */
void adl_cache_store(const adl_device_info *device, adl_key key, const void *bytes, size_t size);

#endif
