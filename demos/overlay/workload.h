/* The records on the device, and the three phases that run over them. */
#ifndef OVERLAY_WORKLOAD_H
#define OVERLAY_WORKLOAD_H

#include "settings.h"

#include <adl/adl.h>

typedef struct record {
    uint32_t key, index;
} record;
#define RECORD ADL_RECORD(sizeof(record))

typedef enum phase { LOAD_STORE, GEN_HISTOG, FULL_SORT, PHASE_COUNT } phase;
extern const char *const PHASE_NAMES[PHASE_COUNT];

enum { MAX_BINS = 256 };

typedef struct workload {
    settings settings;
    adl_device *device;
    adl_span records; /* never changed, so that every round sorts unsorted data */
    adl_span results; /* their copy after LoadStore, and sorted after FullSort */
    adl_span counts;
    adl_kernel *load_store;
    adl_const_buffer *copy_shape;
    uint32_t host_counts[MAX_BINS]; /* what `counts` should come to */
} workload;

/* Makes the keys and uploads them. Release the workload even if this fails. */
adl_status workload_create(adl_device *device, const settings *chosen, workload *work);
void workload_release(workload *work);

adl_status workload_enqueue(const workload *work, phase which);

/* A kernel of records.cl. */
adl_status get_records_kernel(adl_device *device, const char *name, adl_kernel **kernel);

#endif
