/* The kernel manager: each program is built once, and each request is answered from a table. */
#include "program.h"
#include "program_table.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

/* A request that has been seen before. Several may lead to one kernel. */
typedef struct answer {
    struct answer *next;
    adl_hash key;
    const adl_listed_program *program;
    adl_kernel *kernel; /* NULL if the program did not compile */
} answer;

enum { BUCKETS = 1024 };

/* Answers and kernels are only ever added, at the head of a chain, so finding one takes no lock and
 * never waits for another thread's build. */
struct adl_kernel_table {
    adl_mutex *mutex; /* for adding to the lists */
    _Atomic(adl_kernel *) kernels;
    _Atomic(answer *) buckets[BUCKETS];
};

adl_kernel_table *adl_kernel_table_create(void) {
    adl_kernel_table *table = calloc(1, sizeof *table);
    if (table) table->mutex = adl_mutex_create();
    if (table && table->mutex) return table;
    free(table);
    return NULL;
}

static void destroy_kernel(adl_kernel *kernel) {
    kernel->device->backend->kernels->release_function(kernel->function);
    free(kernel->signature.parameters);
    free((void *)kernel->info.name);
    free(kernel);
}

void adl_kernel_table_destroy(adl_device *device) {
    adl_kernel_table *table = device->kernels;
    if (!table) return;
    for (size_t i = 0; i < BUCKETS; i++) {
        for (answer *entry = table->buckets[i], *next; entry; entry = next) {
            next = entry->next;
            free(entry);
        }
    }
    for (adl_kernel *kernel = table->kernels, *next; kernel; kernel = next) {
        next = kernel->next;
        destroy_kernel(kernel);
    }
    adl_mutex_destroy(table->mutex);
    free(table);
}

static adl_error create_kernel(adl_device *device, const adl_listed_program *built,
                               const char *name, adl_kernel **result) {
    const adl_kernel_operations *kernels = device->backend->kernels;
    adl_kernel *kernel = calloc(1, sizeof *kernel);
    if (!kernel) return ADL_ERROR_HOST_MEMORY;
    adl_error error = kernels->create_function(built->module, name, &kernel->function);
    if (error) {
        free(kernel);
        return error;
    }
    kernel->device = device;
    kernel->module = built->module;
    kernel->info.name = adl_format("%s", name);
    kernel->info.build_log = built->log;
    error = kernel->info.name
                ? kernels->describe_function(device->queue,
                                             kernel->function, &kernel->info, &kernel->signature)
                : ADL_ERROR_HOST_MEMORY;
    if (error) {
        destroy_kernel(kernel);
        return error;
    }
    adl_mutex_lock(device->kernels->mutex);
    kernel->next = device->kernels->kernels;
    device->kernels->kernels = kernel;
    adl_mutex_unlock(device->kernels->mutex);
    *result = kernel;
    return 0;
}

static adl_status get_kernel(const char *call, adl_device *device, const adl_listed_program *built,
                             const char *name, adl_kernel **kernel) {
    for (*kernel = device->kernels->kernels; *kernel; *kernel = (*kernel)->next) {
        if ((*kernel)->module == built->module && strcmp((*kernel)->info.name, name) == 0) {
            return ADL_SUCCESS;
        }
    }
    const adl_error error = create_kernel(device, built, name, kernel);
    if (adl_cause_of(device, error) == ADL_NO_SUCH_FUNCTION) {
        char *names = device->backend->kernels->list_functions(built->module);
        adl_fail(ADL_E_ARGUMENT, "%s: desc.name is \"%s\", but the source's kernels are \"%s\"",
                 call, name, names ? names : "");
        free(names);
        return ADL_E_ARGUMENT;
    }
    return adl_check_driver(call, device, "creating a kernel", error);
}

static const answer *find_answer(adl_kernel_table *table, adl_hash key) {
    const answer *entry = table->buckets[key.low % BUCKETS];
    while (entry && !adl_hashes_equal(entry->key, key)) entry = entry->next;
    return entry;
}

/* Under the program's mutex. */
static adl_status add_answer(const char *call, adl_device *device, const adl_kernel_desc *desc,
                             adl_hash key, adl_listed_program *from) {
    adl_status status = ADL_SUCCESS;
    if (!from->settled) status = adl_program_build(call, device, desc, &from->module, &from->log);
    if (status || !from->log) return status;
    from->settled = true;
    adl_kernel *kernel = NULL;
    if (from->module) status = get_kernel(call, device, from, desc->name, &kernel);
    if (status) return status;
    answer *entry = malloc(sizeof *entry);
    if (!entry) return adl_fail_host_memory(call);
    adl_mutex_lock(device->kernels->mutex);
    _Atomic(answer *) *bucket = &device->kernels->buckets[key.low % BUCKETS];
    *entry = (answer){*bucket, key, from, kernel};
    *bucket = entry;
    adl_mutex_unlock(device->kernels->mutex);
    return ADL_SUCCESS;
}

static adl_hash request_key(const adl_kernel_desc *desc) {
    const bool by_address = desc->flags & ADL_STATIC_SOURCE;
    const char *texts[] = {desc->name, by_address ? NULL : desc->source, desc->prelude,
                           desc->defines, desc->options};
    adl_hash key = adl_hash_of_texts(texts, sizeof texts / sizeof *texts);
    if (by_address) key.high ^= (uintptr_t)desc->source;
    return key;
}

adl_status adl_kernel_table_get(const char *call, adl_device *device, const adl_kernel_desc *desc,
                                adl_kernel **kernel) {
    adl_kernel_table *table = device->kernels;
    const adl_hash key = request_key(desc);
    const answer *entry = find_answer(table, key);
    if (!entry) {
        adl_listed_program *from = adl_program_table_list(device->programs, desc);
        if (!from) return adl_fail_host_memory(call);
        if (desc->flags & ADL_IF_BUILT && !from->settled) return ADL_SUCCESS;
        adl_status status = ADL_SUCCESS;
        adl_mutex_lock(from->mutex);
        if (!find_answer(table, key)) status = add_answer(call, device, desc, key, from);
        adl_mutex_unlock(from->mutex);
        entry = find_answer(table, key);
        if (status || !entry) return status;
    }
    *kernel = entry->kernel;
    if (*kernel) return ADL_SUCCESS;
    return adl_fail(ADL_E_BUILD, "%s: %s did not compile for %s:\n%s", call, desc->name,
                    device->info.name, entry->program->log);
}

const void *adl_kernel_table_missing(adl_device *device, const adl_kernel_desc *desc) {
    if (find_answer(device->kernels, request_key(desc))) return NULL;
    const adl_listed_program *wanted = adl_program_table_list(device->programs, desc);
    return wanted && !wanted->settled ? wanted : NULL;
}
