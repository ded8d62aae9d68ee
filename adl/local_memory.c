/* Finds out by trial whether a kernel may declare more local memory than the device reports. */
#include "cache.h"
#include "program.h"

#include <stdio.h>
#include <stdlib.h>

enum { GROUP_SIZE = 64, MAX_TRIED = 1 << 20 };

/* A launch that lacks resources may have met the device's limit, or only a busy moment. */
typedef enum verdict { UNDECIDED, GRANTED, REFUSED, LACKED_RESOURCES } verdict;

/* Every word is written by one work-item, and read back by another. */
static const char trial_source[] =
    "kernel void trial(global uint *right, uint seed) {\n"
    "    local uint words[WORDS];\n"
    "    const uint item = get_local_id(0), step = get_local_size(0);\n"
    "    for (uint i = item; i < WORDS; i += step) words[i] = i ^ seed;\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    uint count = 0;\n"
    "    for (uint i = step - 1 - item; i < WORDS; i += step) count += words[i] == (i ^ seed);\n"
    "    right[item] = count;\n"
    "}\n";

static verdict run_trial(const adl_device *device, cl_kernel kernel, cl_mem results, size_t words) {
    const cl_uint seed = 0x9E3779B9U;
    const size_t group = adl_smaller(GROUP_SIZE, device->info.max_group_size);
    if (clSetKernelArg(kernel, 0, sizeof(cl_mem), &results) ||
        clSetKernelArg(kernel, 1, sizeof seed, &seed)) {
        return UNDECIDED;
    }
    cl_command_queue queue = device->private_queue;
    cl_uint right[GROUP_SIZE] = {0};
    cl_int error = clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &group, &group, 0, NULL, NULL);
    if (!error) {
        error = clEnqueueReadBuffer(queue, results, CL_TRUE, 0, group * sizeof *right, right, 0,
                                    NULL, NULL);
    }
    if (error) return error == CL_OUT_OF_RESOURCES ? LACKED_RESOURCES : UNDECIDED;

    size_t total = 0;
    for (size_t i = 0; i < group; i++) total += right[i];
    return total == words ? GRANTED : REFUSED;
}

static verdict build_and_run_trial(adl_device *device, const char *defines, size_t words) {
    cl_program program = NULL;
    char *log = NULL;
    if (adl_program_build(__func__, device, ADL_KERNEL(.source = trial_source, .defines = defines),
                          &program, &log)) {
        return UNDECIDED;
    }
    free(log);
    if (!program) return REFUSED;
    cl_kernel kernel = clCreateKernel(program, "trial", NULL);
    cl_mem results = clCreateBuffer(device->context, 0, GROUP_SIZE * sizeof(cl_uint), NULL, NULL);
    const verdict found = kernel && results ? run_trial(device, kernel, results, words) : UNDECIDED;
    if (results) clReleaseMemObject(results);
    if (kernel) clReleaseKernel(kernel);
    clReleaseProgram(program);
    return found;
}

/* A sure verdict holds for a device and its driver, so it is kept on disk. */
static verdict judge(adl_device *device, size_t bytes) {
    const size_t words = (bytes + sizeof(cl_uint) - 1) / sizeof(cl_uint);
    char defines[32];
    (void)snprintf(defines, sizeof defines, "WORDS=%zuu", words);
    const adl_key key = adl_key_of_texts((const char *[]){trial_source, defines, "verdict"}, 3);
    size_t size = 0;
    uint8_t *kept = adl_cache_load(&device->info, key, &size);
    const uint8_t found = kept ? *kept : (uint8_t)build_and_run_trial(device, defines, words);
    if (!kept && (found == GRANTED || found == REFUSED)) {
        adl_cache_store(&device->info, key, &found, sizeof found);
    }
    free(kept);
    return (verdict)found;
}

bool adl_device_grants_local_memory(adl_device *device, size_t bytes) {
    if (!device || device->closed) return false;
    if (bytes <= device->info.local_memory) return true;
    if (!device->info.compute_capability || bytes > MAX_TRIED) return false;
    adl_mutex_lock(device->mutex);
    if (bytes > device->local_memory_granted && bytes < device->local_memory_refused) {
        const verdict found = judge(device, bytes);
        if (found == GRANTED) device->local_memory_granted = bytes;
        if (found == REFUSED || found == LACKED_RESOURCES) device->local_memory_refused = bytes;
    }
    const bool granted = bytes <= device->local_memory_granted;
    adl_mutex_unlock(device->mutex);
    return granted;
}
