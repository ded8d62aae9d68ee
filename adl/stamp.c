#include "stamp.h"

#include <stdlib.h>

/* When the host first saw a command complete. The driver's callback may come late, even after the
 * stamp is gone, so each of the two holds a reference. */
struct adl_host_note {
    atomic_uint_least64_t time;
    atomic_int references;
};

static void note_time(adl_host_note *note) {
    uint_least64_t unset = 0;
    atomic_compare_exchange_strong(&note->time, &unset, adl_monotonic_nanoseconds());
}

static void release_note(adl_host_note *note) {
    if (note && --note->references == 0) free(note);
}

static void CL_CALLBACK on_completion(cl_event event, cl_int state, void *note) {
    (void)event, (void)state;
    note_time(note);
    release_note(note);
}

/* Takes over the caller's reference to the event, even on failure. */
static cl_int adopt(const adl_device *device, cl_event event, adl_stamp *stamp) {
    *stamp = (adl_stamp){.event = event};
    if (device->clock != ADL_CLOCK_HOST) return CL_SUCCESS;
    adl_host_note *note = calloc(1, sizeof *note);
    if (note) note->references = 2;
    const cl_int error =
        note ? clSetEventCallback(event, CL_COMPLETE, on_completion, note) : CL_OUT_OF_HOST_MEMORY;
    if (error) {
        free(note);
        adl_stamp_release(stamp);
    } else {
        stamp->note = note;
    }
    return error;
}

cl_int adl_stamp_event(const adl_device *device, cl_event event, adl_stamp *stamp) {
    const cl_int error = clRetainEvent(event);
    return error ? error : adopt(device, event, stamp);
}

static cl_int stamp_marker(const adl_device *device, cl_command_queue queue, adl_stamp *stamp) {
    cl_event event = NULL;
    cl_int error = clEnqueueMarkerWithWaitList(queue, 0, NULL, &event);
    if (!error) error = adopt(device, event, stamp);
    if (error) return error;
    error = clFlush(queue);
    if (error) adl_stamp_release(stamp);
    return error;
}

cl_int adl_stamp_queue(const adl_device *device, adl_stamp *stamp) {
    return stamp_marker(device, device->queue, stamp);
}

static cl_int read_device_times(cl_event event, adl_times *times) {
    const cl_profiling_info moments[] = {CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_SUBMIT,
                                         CL_PROFILING_COMMAND_START, CL_PROFILING_COMMAND_END};
    cl_ulong at[4] = {0};
    cl_int error = CL_SUCCESS;
    for (size_t i = 0; i < 4 && !error; i++) {
        error = clGetEventProfilingInfo(event, moments[i], sizeof *at, &at[i], NULL);
    }
    *times = (adl_times){at[0], at[1], at[2], at[3]};
    return error;
}

cl_int adl_stamp_settle(adl_stamp *stamp) {
    if (!stamp->event) return CL_SUCCESS;
    cl_int error = clWaitForEvents(1, &stamp->event);
    if (error) return error;
    if (stamp->note) {
        note_time(stamp->note);
        stamp->times.ended = stamp->note->time;
    } else {
        error = read_device_times(stamp->event, &stamp->times);
    }
    if (!error) adl_stamp_release(stamp);
    return error;
}

void adl_stamp_release(adl_stamp *stamp) {
    if (stamp->event) clReleaseEvent(stamp->event);
    release_note(stamp->note);
    stamp->event = NULL;
    stamp->note = NULL;
}

static cl_int read_device_clock(const adl_device *device, uint64_t *time) {
    adl_stamp stamp = {0};
    cl_int error = stamp_marker(device, device->private_queue, &stamp);
    if (!error) error = adl_stamp_settle(&stamp);
    adl_stamp_release(&stamp);
    *time = stamp.times.ended;
    return error;
}

/* Two readings of a real clock lie as far apart as the host's clock says, give or take. */
cl_int adl_choose_clock(adl_device *device) {
    enum { PAUSE = 200000 };
    if (device->clock != ADL_CLOCK_UNTRIED) return CL_SUCCESS;
    uint64_t first = 0;
    uint64_t second = 0;
    const uint64_t before = adl_monotonic_nanoseconds();
    cl_int error = read_device_clock(device, &first);
    const uint64_t resume = adl_monotonic_nanoseconds() + PAUSE;
    while (adl_monotonic_nanoseconds() < resume) continue;
    if (!error) error = read_device_clock(device, &second);
    if (error && error != CL_PROFILING_INFO_NOT_AVAILABLE) return error;

    const uint64_t at_most = adl_monotonic_nanoseconds() - before;
    const bool real =
        !error && first && second - first >= PAUSE / 2 && second - first <= 2 * at_most;
    device->clock = real ? ADL_CLOCK_DEVICE : ADL_CLOCK_HOST;
    return CL_SUCCESS;
}
