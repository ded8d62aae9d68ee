/* The layer's objects, and what its files ask of each other. `call` names the public function that
 * an error is reported for. */
#ifndef ADL_INTERNAL_H
#define ADL_INTERNAL_H

#include "error.h"
#include "platform.h"

#include <adl/job.h>
#include <adl/kernel.h>
#include <adl/stopwatch.h>

#include <stdatomic.h>

typedef struct adl_scratch_pool adl_scratch_pool;
typedef struct adl_kernel_table adl_kernel_table;
typedef struct adl_queued_write adl_queued_write;
typedef struct adl_mapping adl_mapping;
typedef struct adl_staging adl_staging;

enum { ADL_MAX_JOB_DEPTH = 64 };

typedef enum adl_clock { ADL_CLOCK_UNTRIED, ADL_CLOCK_DEVICE, ADL_CLOCK_HOST } adl_clock;

struct adl_device {
    adl_device_info info;
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
    cl_command_queue private_queue; /* for what must not wait behind the caller's work */
    adl_kernel_table *kernels;
    adl_staging *staging;     /* NULL unless the device is a discrete GPU */
    atomic_size_t references; /* the open handle, and each buffer and stopwatch */
    atomic_bool closed;
    bool is_default;

    adl_mutex *mutex; /* held through a job; guards the rest, and every kernel's arguments */
    size_t job_depth;
    adl_scratch_pool *scratch;
    adl_queued_write *oldest_write, *newest_write;
    adl_mapping *mappings;
    adl_stopwatch *listeners; /* the running stopwatches that list kernels */
    adl_clock clock;
    size_t local_memory_granted, local_memory_refused;
};

struct adl_buffer {
    adl_device *device;
    cl_mem memory;
    size_t size;
    adl_type type;
    bool pinned;
    /* Where its bytes lie, to find overlaps: at an offset in an allocation, or, with no allocation,
     * at an address of the host. */
    cl_mem allocation;
    uintptr_t offset;
    atomic_size_t references, mapping_count;
};

struct adl_const_buffer {
    adl_buffer *bytes;
};

struct adl_kernel {
    adl_kernel_info info;
    adl_device *device;
    cl_kernel handle;
    adl_kernel *next; /* of the same program */
    size_t required_group[3];
    cl_uint parameter_count;
    cl_kernel_arg_address_qualifier address_spaces[]; /* 0 where the driver does not tell */
};

static inline size_t adl_smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t adl_larger(size_t a, size_t b) {
    return a > b ? a : b;
}

/* discovery.c */
adl_status adl_choose_device(const char *call, const char *selector, cl_device_id *id);
/* Fills in `info`, which is to be cleared afterwards, even on failure. */
cl_int adl_describe_device(cl_device_id id, adl_device_info *info);
void adl_clear_device_info(adl_device_info *info);

/* device.c */
adl_status adl_check_open(const char *call, const adl_device *device);
void adl_device_retain(adl_device *device);
void adl_device_release(adl_device *device);

/* job.c: adl_job_begin and adl_job_end on another call's behalf. */
adl_status adl_enter(const char *call, adl_device *device);
adl_status adl_leave(const char *call, adl_device *device, adl_status status);

/* scratch.c */
adl_status adl_scratch_create(const char *call, adl_device *device);
void adl_scratch_destroy(adl_device *device);
void adl_scratch_push(adl_device *device);
void adl_scratch_pop(adl_device *device);

/* buffer.c */
adl_status adl_allocate(const char *call, adl_device *device, adl_type type, size_t count,
                        const adl_buffer_desc *desc, adl_buffer **buffer);

/* span.c */
size_t adl_span_offset(adl_span span);
size_t adl_span_size(adl_span span);

/* transfer.c */
adl_status adl_write_as(const char *call, adl_span to, const void *from);
void adl_reap_writes(adl_device *device, bool all);
void adl_forget_mappings(adl_buffer *buffer);

/* staging.c */
void adl_staging_create(adl_device *device);
void adl_staging_destroy(adl_device *device);
/* Inside a job, moves the span to or from ordinary memory through pinned memory, and waits. Returns
 * false, having done nothing, where that does not pay or pinned memory cannot be had. */
typedef enum adl_direction { ADL_TO_DEVICE, ADL_TO_HOST } adl_direction;
bool adl_stage(adl_span span, void *host, adl_direction direction, cl_int *error);
/* Pinned memory for one small read at a time to land in; or NULL. */
void *adl_inbox_claim(adl_device *device, size_t size);
void adl_inbox_release(adl_device *device);

/* kernel.c */
adl_kernel_table *adl_kernel_table_create(void);
void adl_kernel_table_destroy(adl_kernel_table *table);

/* stopwatch.c. Tells the listeners of a launch, enqueued at that time of the host's. */
adl_status adl_note_launch(const char *call, const adl_kernel *kernel, cl_event event,
                           uint64_t enqueued);

#endif
