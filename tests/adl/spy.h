/* Stands between the library and the real driver: counts what passes, and can make the driver look
 * like another, or fail. A disguise shows on devices that are opened after it is set. */
#ifndef TESTS_ADL_SPY_H
#define TESTS_ADL_SPY_H

#include <adl/opencl.h>

#include <stdatomic.h>

typedef struct spy_counts {
    atomic_int allocations, live_buffers, live_contexts;
    atomic_int source_builds, binary_builds, builds_begun;
    atomic_int launches, launch_events, writes, reads, flushes, released_events;
    atomic_size_t live_bytes, peak_bytes;
} spy_counts;

typedef enum spy_stamps { STAMPS_AS_THEY_ARE, STAMPS_MISSING, STAMPS_MADE_UP } spy_stamps;

/* Zero leaves each thing as it is. */
typedef struct spy_disguise {
    cl_device_type type; /* a GPU also has memory of its own */
    const char *version, *driver_version, *extensions, *build_log;
    const char *binary;        /* what every program compiles to, at once */
    cl_device_info unanswered; /* a query that fails */
    cl_ulong max_buffer_size, local_memory;
    spy_stamps stamps;
    bool no_devices;
    bool reuses_context;    /* a GPU's takes a quarter of a second to make */
    bool first_device_only; /* the others are described as they are */
    int builds_meet;        /* a build waits until this many have begun */
    cl_int create_error, write_error, read_error, map_error, build_error, binary_error;
} spy_disguise;

extern spy_counts seen;
extern spy_disguise disguise;

/* What the queries of NVIDIA's, AMD's and Intel's extensions answer with disguised extensions. */
enum { SPY_CAPABILITY = 86, SPY_INTEL_SIZES = 8191 /* the powers of two among 1 to 4,096 */ };
#define SPY_BOARD "Radeon RX 6800 XT"

#endif
