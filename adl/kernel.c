/* Checks requests for kernels, and shares their builds out among threads. */
#include "program.h"
#include "text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A desc that has been checked. If it has a path, its source is the file's text, and ours to free.
 */
static adl_status read_request(const char *call, const adl_kernel_desc *given,
                               adl_kernel_desc *desc) {
    if (!given) return adl_fail_null(call, "desc");
    const adl_status status =
        adl_read_flagged_desc(call, desc, ADL_DESC_SIZES(adl_kernel_desc, options), given,
                              ADL_STATIC_SOURCE | ADL_IF_BUILT);
    if (status) return status;
    if (!desc->name) return adl_fail_null(call, "desc.name");
    if (!desc->source == !desc->path) {
        return adl_fail(ADL_E_ARGUMENT, "%s: give exactly one of desc.source and desc.path", call);
    }
    if (desc->source) return ADL_SUCCESS;
    if (desc->flags & ADL_STATIC_SOURCE) {
        return adl_fail(ADL_E_ARGUMENT, "%s: ADL_STATIC_SOURCE does not apply to desc.path", call);
    }
    size_t size = 0;
    char *source = adl_file_read(desc->path, &size);
    if (!source) {
        return adl_fail(errno == ENOMEM ? ADL_E_MEMORY : ADL_E_ARGUMENT,
                        "%s: desc.path \"%s\" cannot be read: %s", call, desc->path,
                        strerror(errno));
    }
    if (strlen(source) == size) {
        desc->source = source;
        return ADL_SUCCESS;
    }
    free(source);
    return adl_fail(ADL_E_ARGUMENT, "%s: desc.path \"%s\" has zero bytes in it; save it as UTF-8",
                    call, desc->path);
}

static void release_request(const adl_kernel_desc *desc) {
    if (desc->path) free((void *)desc->source);
}

adl_status adl_kernel_get(adl_device *device, const adl_kernel_desc *desc, adl_kernel **kernel) {
    if (!kernel) return adl_fail_null(__func__, "kernel");
    *kernel = NULL;
    adl_kernel_desc request;
    adl_status status = adl_check_open(__func__, device);
    if (!status) status = read_request(__func__, desc, &request);
    if (status) return status;
    status = adl_kernel_table_get(__func__, device, &request, kernel);
    release_request(&request);
    return status;
}

/* One desc of adl_kernel_get_many. */
typedef struct order {
    const char *call;
    adl_device *device;
    adl_kernel_desc desc;
    const void *builds; /* the missing program that this order is to build, or NULL */
    adl_kernel *kernel;
    adl_status status;
    char *error; /* a thread's last error ends with the thread */
} order;

static void fill_order(order *item) {
    item->status = adl_kernel_table_get(item->call, item->device, &item->desc, &item->kernel);
    if (item->status) item->error = adl_format("%s", adl_last_error());
}

typedef struct order_book {
    order *orders;
    size_t count;
    atomic_size_t taken;
} order_book;

static void build_programs(void *shared) {
    order_book *book = shared;
    for (size_t i; (i = book->taken++) < book->count;) {
        if (book->orders[i].builds) fill_order(&book->orders[i]);
    }
}

/* Threads would cost a program that is cached more than they save. */
static bool settles_from_cache(order *item) {
    item->desc.flags |= ADL_IF_CACHED;
    fill_order(item);
    item->desc.flags &= ~(adl_flags)ADL_IF_CACHED;
    return item->kernel || item->status;
}

/* Gives each missing program to one order, and returns how many there are. */
static size_t assign_builds(adl_device *device, order *orders, size_t count) {
    size_t builds = 0;
    for (size_t i = 0; i < count; i++) {
        const adl_kernel_desc *desc = &orders[i].desc;
        const void *wanted =
            desc->flags & ADL_IF_BUILT ? NULL : adl_kernel_table_missing(device, desc);
        if (!wanted) continue;
        size_t first = 0;
        while (first < i && orders[first].builds != wanted) first++;
        if (first < i || settles_from_cache(&orders[i])) continue;
        orders[i].builds = wanted;
        builds++;
    }
    return builds;
}

static adl_status fill_orders(adl_device *device, order *orders, size_t count,
                              adl_kernel **kernels) {
    const size_t builds = assign_builds(device, orders, count);
    const size_t threads = builds > 1 && !device->queue->builds_in_turn
                               ? adl_smaller(adl_processor_count(), ADL_MAX_THREADS)
                               : 1;
    order_book book = {.orders = orders, .count = count};
    adl_run_parallel(build_programs, &book, 0, adl_smaller(builds, threads));

    const order *failed = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!orders[i].builds && !orders[i].status) fill_order(&orders[i]);
        if (kernels) kernels[i] = orders[i].kernel;
        if (!failed && orders[i].status) failed = &orders[i];
    }
    if (!failed) return ADL_SUCCESS;
    return failed->error ? adl_fail(failed->status, "%s", failed->error)
                         : adl_fail_host_memory(failed->call);
}

adl_status adl_kernel_get_many(adl_device *device, const adl_kernel_desc *const *descs,
                               size_t count, adl_kernel **kernels) {
    for (size_t i = 0; kernels && i < count; i++) kernels[i] = NULL;
    adl_status status = adl_check_open(__func__, device);
    if (status || !count) return status;
    if (!descs) return adl_fail_null(__func__, "descs");
    order *orders = calloc(count, sizeof *orders);
    if (!orders) return adl_fail_host_memory(__func__);
    size_t read = 0;
    for (; read < count; read++) {
        orders[read] = (order){.call = __func__, .device = device};
        char argument[64];
        (void)snprintf(argument, sizeof argument, "%s: descs[%zu]", __func__, read);
        status = read_request(argument, descs[read], &orders[read].desc);
        if (status) break;
    }
    if (!status) status = fill_orders(device, orders, count, kernels);
    for (size_t i = 0; i < read; i++) {
        release_request(&orders[i].desc);
        free(orders[i].error);
    }
    free(orders);
    return status;
}

const adl_kernel_info *adl_kernel_describe(const adl_kernel *kernel) {
    return kernel ? &kernel->info : NULL;
}
