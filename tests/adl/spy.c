#include "spy.h"

#include "support/interpose.h"

#include <sched.h>
#include <string.h>

spy_counts seen;
spy_disguise disguise;

/* Declared by OpenCL's headers, with parameter names that differ between their versions. */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

cl_int clGetDeviceInfo(cl_device_id id, cl_device_info what, size_t room, void *to, size_t *size) {
    static const cl_uint no = CL_FALSE;
    static const cl_uint capability[] = {SPY_CAPABILITY / 10, SPY_CAPABILITY % 10};
    static size_t intel_sizes[4096];
    for (size_t i = 0; what == 0x4108 && i < 4096; i++) intel_sizes[i] = i + 1;
    static cl_device_id first;
    if (disguise.first_device_only && !first) first = id;
    if (disguise.first_device_only && id != first)
        return REAL(clGetDeviceInfo)(id, what, room, to, size);
    if (what == disguise.unanswered) return CL_INVALID_VALUE;
    /* A vendor's extensions come from its own driver, unless the disguise says otherwise. */
    const char *version =
        disguise.version || !disguise.extensions ? disguise.version : "OpenCL 3.0";
    const char *driver = disguise.driver_version;
    const char *extensions = disguise.extensions;
    const struct {
        cl_device_info what;
        bool disguised;
        const void *value;
        size_t size;
    } lies[] = {
        {CL_DEVICE_TYPE, disguise.type, &disguise.type, sizeof disguise.type},
        {CL_DEVICE_HOST_UNIFIED_MEMORY, disguise.type == CL_DEVICE_TYPE_GPU, &no, sizeof no},
        {CL_DEVICE_MAX_MEM_ALLOC_SIZE, disguise.max_buffer_size, &disguise.max_buffer_size, 8},
        {CL_DEVICE_LOCAL_MEM_SIZE, disguise.local_memory, &disguise.local_memory, 8},
        {CL_DEVICE_VERSION, version, version, version ? strlen(version) + 1 : 0},
        {CL_DRIVER_VERSION, driver, driver, driver ? strlen(driver) + 1 : 0},
        {CL_DEVICE_EXTENSIONS, extensions, extensions, extensions ? strlen(extensions) + 1 : 0},
        {0x4000, extensions, &capability[0], sizeof *capability},
        {0x4001, extensions, &capability[1], sizeof *capability},
        {0x4038, extensions, SPY_BOARD, sizeof SPY_BOARD},
        {0x4108, extensions, intel_sizes, sizeof intel_sizes},
    };
    for (size_t i = 0; i < sizeof lies / sizeof *lies; i++) {
        if (lies[i].what != what || !lies[i].disguised) continue;
        return answer(lies[i].value, lies[i].size, room, to, size);
    }
    return REAL(clGetDeviceInfo)(id, what, room, to, size);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *ids,
                      cl_uint *count) {
    if (disguise.no_devices) return CL_DEVICE_NOT_FOUND;
    return REAL(clGetDeviceIDs)(platform, type, room, ids, count);
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
                           const cl_device_id *ids,
                           void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *),
                           void *data, cl_int *error) {
    seen.live_contexts++;
    if (!disguise.reuses_context)
        return REAL(clCreateContext)(properties, count, ids, notify, data, error);
    static cl_context reused;
    if (!reused) reused = REAL(clCreateContext)(properties, count, ids, notify, data, error);
    if (reused) *error = REAL(clRetainContext)(reused);
    return reused;
}

cl_int clRetainContext(cl_context context) {
    seen.live_contexts++;
    return REAL(clRetainContext)(context);
}

cl_int clReleaseContext(cl_context context) {
    seen.live_contexts--;
    return REAL(clReleaseContext)(context);
}

static void *fail_with(cl_int failure, cl_int *error) {
    if (error) *error = failure;
    return NULL;
}

static size_t size_of(cl_mem memory) {
    size_t size = 0;
    clGetMemObjectInfo(memory, CL_MEM_SIZE, sizeof size, &size, NULL);
    return size;
}

static void count_reference(cl_mem memory) {
    seen.live_buffers++;
    seen.live_bytes += size_of(memory);
    const size_t live = seen.live_bytes;
    if (live > seen.peak_bytes) seen.peak_bytes = live;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                      cl_int *error) {
    if (disguise.create_error) return fail_with(disguise.create_error, error);
    cl_mem memory = REAL(clCreateBuffer)(context, flags, size, host, error);
    if (!memory) return NULL;
    seen.allocations++;
    count_reference(memory);
    return memory;
}

cl_int clRetainMemObject(cl_mem memory) {
    count_reference(memory);
    return REAL(clRetainMemObject)(memory);
}

cl_int clReleaseMemObject(cl_mem memory) {
    seen.live_buffers--;
    seen.live_bytes -= size_of(memory);
    return REAL(clReleaseMemObject)(memory);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem memory, cl_bool blocking, size_t offset,
                            size_t size, const void *from, cl_uint wait_count,
                            const cl_event *waits, cl_event *event) {
    if (disguise.write_error) return disguise.write_error;
    seen.writes++;
    return REAL(clEnqueueWriteBuffer)(queue, memory, blocking, offset, size, from, wait_count,
                                      waits, event);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem memory, cl_bool blocking, size_t offset,
                           size_t size, void *to, cl_uint wait_count, const cl_event *waits,
                           cl_event *event) {
    if (disguise.read_error) return disguise.read_error;
    seen.reads++;
    return REAL(clEnqueueReadBuffer)(queue, memory, blocking, offset, size, to, wait_count, waits,
                                     event);
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem memory, cl_bool blocking,
                         cl_map_flags flags, size_t offset, size_t size, cl_uint wait_count,
                         const cl_event *waits, cl_event *event, cl_int *error) {
    if (disguise.map_error) return fail_with(disguise.map_error, error);
    return REAL(clEnqueueMapBuffer)(queue, memory, blocking, flags, offset, size, wait_count, waits,
                                    event, error);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **texts,
                                     const size_t *lengths, cl_int *error) {
    seen.source_builds++;
    return REAL(clCreateProgramWithSource)(context, count, texts, lengths, error);
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id *ids,
                                     const size_t *sizes, const unsigned char **binaries,
                                     cl_int *states, cl_int *error) {
    if (disguise.binary_error) return fail_with(disguise.binary_error, error);
    seen.binary_builds++;
    return REAL(clCreateProgramWithBinary)(context, count, ids, sizes, binaries, states, error);
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *ids,
                      const char *options, void(CL_CALLBACK *notify)(cl_program, void *),
                      void *data) {
    for (seen.builds_begun++; seen.builds_begun < disguise.builds_meet;) sched_yield();
    if (disguise.build_error && disguise.build_error != CL_BUILD_PROGRAM_FAILURE) {
        return disguise.build_error;
    }
    if (disguise.binary) return CL_SUCCESS;
    /* A rejected program has a log, which only a real build leaves. */
    const cl_int error = REAL(clBuildProgram)(program, count, ids, options, notify, data);
    return error ? error : disguise.build_error;
}

cl_int clGetProgramInfo(cl_program program, cl_program_info what, size_t room, void *to,
                        size_t *size) {
    const size_t length = disguise.binary ? strlen(disguise.binary) : 0;
    if (length && what == CL_PROGRAM_BINARY_SIZES) {
        return answer(&length, sizeof length, room, to, size);
    }
    if (length && what == CL_PROGRAM_BINARIES) {
        return answer(disguise.binary, length, length, *(void **)to, NULL);
    }
    return REAL(clGetProgramInfo)(program, what, room, to, size);
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id id, cl_program_build_info what,
                             size_t room, void *to, size_t *size) {
    const char *log = what == CL_PROGRAM_BUILD_LOG ? disguise.build_log : NULL;
    if (log) return answer(log, strlen(log) + 1, room, to, size);
    return REAL(clGetProgramBuildInfo)(program, id, what, room, to, size);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *size, const size_t *group,
                              cl_uint wait_count, const cl_event *waits, cl_event *event) {
    seen.launches++;
    seen.launch_events += event != NULL;
    return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, size, group, wait_count,
                                        waits, event);
}

cl_int clFlush(cl_command_queue queue) {
    seen.flushes++;
    return REAL(clFlush)(queue);
}

cl_int clReleaseEvent(cl_event event) {
    seen.released_events++;
    return REAL(clReleaseEvent)(event);
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info what, size_t room, void *to,
                               size_t *size) {
    if (disguise.stamps == STAMPS_MISSING) return CL_PROFILING_INFO_NOT_AVAILABLE;
    const cl_ulong made_up = what - CL_PROFILING_COMMAND_QUEUED;
    if (disguise.stamps == STAMPS_MADE_UP) return answer(&made_up, sizeof made_up, room, to, size);
    return REAL(clGetEventProfilingInfo)(event, what, room, to, size);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
