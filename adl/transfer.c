/* Writing, reading, copying and mapping. */
#include "internal.h"

#include <stdlib.h>
#include <string.h>

/* A copy of a small write's bytes, kept until the queue has taken them. */
struct adl_queued_write {
    adl_queued_write *next;
    cl_event done;
    unsigned char bytes[];
};

struct adl_mapping {
    adl_mapping *next;
    adl_buffer *buffer;
    void *pointer;
    size_t size;
};

static adl_status check_span(const char *call, adl_span span, const char *name) {
    const adl_status status = adl_blame(call, adl_span_check(span, name));
    return status ? status : adl_check_open(call, span.buffer->device);
}

static bool has_ended(cl_event event) {
    cl_int state = CL_QUEUED;
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    return state <= CL_COMPLETE;
}

void adl_reap_writes(adl_device *device, bool all) {
    while (device->oldest_write && (all || has_ended(device->oldest_write->done))) {
        adl_queued_write *write = device->oldest_write;
        device->oldest_write = write->next;
        clReleaseEvent(write->done);
        free(write);
    }
}

static cl_int queue_write(adl_span to, const void *from) {
    adl_device *device = to.buffer->device;
    const size_t size = adl_span_size(to);
    adl_reap_writes(device, false);
    adl_queued_write *write = malloc(sizeof *write + size);
    if (!write) return CL_OUT_OF_HOST_MEMORY;
    memcpy(write->bytes, from, size);
    const cl_int error =
        clEnqueueWriteBuffer(device->queue, to.buffer->memory, CL_FALSE, adl_span_offset(to), size,
                             write->bytes, 0, NULL, &write->done);
    if (error) {
        free(write);
        return error;
    }
    write->next = NULL;
    *(device->oldest_write ? &device->newest_write->next : &device->oldest_write) = write;
    device->newest_write = write;
    return CL_SUCCESS;
}

static bool is_pinned(const adl_device *device, const void *host) {
    for (const adl_mapping *mapping = device->mappings; mapping; mapping = mapping->next) {
        const bool inside = (uintptr_t)host - (uintptr_t)mapping->pointer < mapping->size;
        if (inside && mapping->buffer->pinned) return true;
    }
    return false;
}

/* Ends the job, and only then waits for the event, so that other threads may enqueue meanwhile. */
static adl_status leave_and_wait(const char *call, adl_device *device, const char *doing,
                                 cl_int error, cl_event done) {
    const adl_status status = adl_leave(call, device, adl_check_cl(call, doing, error));
    if (error || !done) return status;
    error = clWaitForEvents(1, &done);
    /* Whatever went wrong, the driver must be done with the caller's memory on return. */
    if (error) clFinish(device->queue);
    clReleaseEvent(done);
    return status ? status : adl_check_cl(call, doing, error);
}

/* Checks a transfer, and enters a job for it unless it is empty. */
static adl_status begin_transfer(const char *call, adl_span span, const char *span_name,
                                 const void *host, const char *host_name) {
    const adl_status status = check_span(call, span, span_name);
    if (status || !span.count) return status;
    return host ? adl_enter(call, span.buffer->device) : adl_fail_null(call, host_name);
}

adl_status adl_write_as(const char *call, adl_span to, const void *from) {
    const adl_status status = begin_transfer(call, to, "to", from, "from");
    if (status || !to.count) return status;
    adl_device *device = to.buffer->device;
    const size_t size = adl_span_size(to);
    cl_int error = CL_SUCCESS;
    cl_event done = NULL;
    if (size <= ADL_MAX_QUEUED_WRITE) {
        error = queue_write(to, from);
    } else if (is_pinned(device, from) || !adl_stage(to, (void *)from, ADL_TO_DEVICE, &error)) {
        error = clEnqueueWriteBuffer(device->queue, to.buffer->memory, CL_FALSE,
                                     adl_span_offset(to), size, from, 0, NULL, &done);
    }
    return leave_and_wait(call, device, "writing a buffer", error, done);
}

adl_status adl_write(adl_span to, const void *from) {
    return adl_write_as(__func__, to, from);
}

adl_status adl_read(adl_span from, void *to) {
    adl_status status = begin_transfer(__func__, from, "from", to, "to");
    if (status || !from.count) return status;
    adl_device *device = from.buffer->device;
    const size_t size = adl_span_size(from);
    cl_int error = CL_SUCCESS;
    cl_event done = NULL;
    const bool pinned = is_pinned(device, to);
    void *inbox = pinned ? NULL : adl_inbox_claim(device, size);
    if (pinned || inbox || !adl_stage(from, to, ADL_TO_HOST, &error)) {
        error =
            clEnqueueReadBuffer(device->queue, from.buffer->memory, CL_FALSE, adl_span_offset(from),
                                size, inbox ? inbox : to, 0, NULL, &done);
    }
    status = leave_and_wait(__func__, device, "reading a buffer", error, done);
    if (inbox && !status) memcpy(to, inbox, size);
    if (inbox) adl_inbox_release(device);
    return status;
}

static adl_status check_copy(const char *call, adl_span from, adl_span to) {
    adl_status status = check_span(call, from, "from");
    if (!status) status = check_span(call, to, "to");
    if (status) return status;
    if (from.buffer->device != to.buffer->device) {
        return adl_fail(ADL_E_ARGUMENT, "%s: to is on another device than from", call);
    }
    if (from.type != to.type) {
        return adl_fail(
            ADL_E_ARGUMENT,
            "%s: from's type is %s (%zu bytes) and to's is %s (%zu); view one with adl_as", call,
            adl_type_name(from.type), adl_type_size(from.type), adl_type_name(to.type),
            adl_type_size(to.type));
    }
    if (from.count != to.count) {
        return adl_fail(ADL_E_ARGUMENT,
                        "%s: from's count is %zu and to's is %zu; cut one with adl_slice", call,
                        (size_t)from.count, (size_t)to.count);
    }
    if (adl_spans_overlap(from, to)) return adl_fail(ADL_E_ARGUMENT, "%s: to overlaps from", call);
    return ADL_SUCCESS;
}

adl_status adl_copy(adl_span from, adl_span to) {
    adl_status status = check_copy(__func__, from, to);
    if (status || !from.count) return status;
    adl_device *device = from.buffer->device;
    status = adl_enter(__func__, device);
    if (status) return status;
    const cl_int error = clEnqueueCopyBuffer(device->queue, from.buffer->memory, to.buffer->memory,
                                             adl_span_offset(from), adl_span_offset(to),
                                             adl_span_size(from), 0, NULL, NULL);
    return adl_leave(__func__, device, adl_check_cl(__func__, "copying a buffer", error));
}

static cl_map_flags map_flags(adl_flags access) {
    if (access == ADL_MAP_READ) return CL_MAP_READ;
    return access == ADL_MAP_WRITE ? CL_MAP_WRITE_INVALIDATE_REGION : CL_MAP_READ | CL_MAP_WRITE;
}

static cl_int enqueue_map(adl_span span, adl_flags access, void **pointer, cl_event *done) {
    adl_device *device = span.buffer->device;
    adl_mapping *mapping = malloc(sizeof *mapping);
    if (!mapping) return CL_OUT_OF_HOST_MEMORY;
    cl_int error = CL_SUCCESS;
    *pointer =
        clEnqueueMapBuffer(device->queue, span.buffer->memory, CL_FALSE, map_flags(access),
                           adl_span_offset(span), adl_span_size(span), 0, NULL, done, &error);
    if (error) {
        free(mapping);
        return error;
    }
    *mapping = (adl_mapping){device->mappings, span.buffer, *pointer, adl_span_size(span)};
    device->mappings = mapping;
    span.buffer->mapping_count++;
    return CL_SUCCESS;
}

/* The link to a buffer's mapping at `pointer`, or to any of them if that is NULL. */
static adl_mapping **find_mapping(const adl_buffer *buffer, const void *pointer) {
    adl_mapping **link = &buffer->device->mappings;
    while (*link && ((*link)->buffer != buffer || (pointer && (*link)->pointer != pointer))) {
        link = &(*link)->next;
    }
    return *link ? link : NULL;
}

static cl_int enqueue_unmap(const adl_mapping *mapping) {
    return clEnqueueUnmapMemObject(mapping->buffer->device->queue, mapping->buffer->memory,
                                   mapping->pointer, 0, NULL, NULL);
}

static void remove_mapping(adl_mapping **link) {
    adl_mapping *mapping = *link;
    *link = mapping->next;
    mapping->buffer->mapping_count--;
    free(mapping);
}

static void discard_mappings(adl_buffer *buffer, const void *pointer, size_t count) {
    adl_mutex_lock(buffer->device->mutex);
    for (adl_mapping **link; count && (link = find_mapping(buffer, pointer)); count--) {
        enqueue_unmap(*link);
        remove_mapping(link);
    }
    clFlush(buffer->device->queue);
    adl_mutex_unlock(buffer->device->mutex);
}

void adl_forget_mappings(adl_buffer *buffer) {
    discard_mappings(buffer, NULL, SIZE_MAX);
}

adl_status adl_map(adl_span span, adl_flags access, void **pointer) {
    if (!pointer) return adl_fail_null(__func__, "pointer");
    *pointer = NULL;
    if (!access || access & ~(adl_flags)(ADL_MAP_READ | ADL_MAP_WRITE)) {
        return adl_fail(ADL_E_ARGUMENT,
                        "%s: access is %#x; give ADL_MAP_READ, ADL_MAP_WRITE or both", __func__,
                        access);
    }
    adl_status status = check_span(__func__, span, "span");
    if (status || !span.count) return status;
    status = adl_enter(__func__, span.buffer->device);
    if (status) return status;
    void *mapped = NULL;
    cl_event done = NULL;
    const cl_int error = enqueue_map(span, access, &mapped, &done);
    status = leave_and_wait(__func__, span.buffer->device, "mapping a buffer", error, done);
    if (!status) *pointer = mapped;
    if (status && !error) discard_mappings(span.buffer, mapped, 1);
    return status;
}

adl_status adl_unmap(adl_span span, void *pointer) {
    adl_status status = check_span(__func__, span, "span");
    if (status || (!span.count && !pointer)) return status;
    if (!pointer) return adl_fail_null(__func__, "pointer");
    status = adl_enter(__func__, span.buffer->device);
    if (status) return status;
    adl_mapping **link = find_mapping(span.buffer, pointer);
    if (link) {
        status = adl_check_cl(__func__, "unmapping a buffer", enqueue_unmap(*link));
        if (!status) remove_mapping(link);
    } else {
        status = adl_fail(ADL_E_ARGUMENT, "%s: pointer is %p, where the span is not mapped",
                          __func__, pointer);
    }
    return adl_leave(__func__, span.buffer->device, status);
}
