/* The sort's shapes on NVIDIA's cards that grant less local memory than the H100. The functions
 * below disguise the device as one, and note each kernel in place of building it. */
#include "support/harness.h"
#include "support/interpose.h"

#include <stdlib.h>

enum { COMPUTE_CAPABILITY_MAJOR_NV = 0x4000, COMPUTE_CAPABILITY_MINOR_NV };

static size_t granted_kib, pass_tile;

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

cl_int clGetDeviceInfo(cl_device_id id, cl_device_info what, size_t room, void *to, size_t *size) {
    static const char version[] = "OpenCL 3.0", extensions[] = "cl_nv_device_attribute_query";
    const device_answer answers[] = {
        {CL_DEVICE_VERSION, version, sizeof version},
        {CL_DEVICE_TYPE, &(cl_device_type){CL_DEVICE_TYPE_GPU}, sizeof(cl_device_type)},
        {CL_DEVICE_EXTENSIONS, extensions, sizeof extensions},
        {CL_DEVICE_MAX_COMPUTE_UNITS, &(cl_uint){82}, sizeof(cl_uint)},
        {CL_DEVICE_LOCAL_MEM_SIZE, &(cl_ulong){48 << 10}, sizeof(cl_ulong)},
        {COMPUTE_CAPABILITY_MAJOR_NV, &(cl_uint){8}, sizeof(cl_uint)},
        {COMPUTE_CAPABILITY_MINOR_NV, &(cl_uint){6}, sizeof(cl_uint)},
    };
    return answer_from(answers, LENGTH_OF(answers), id, what, room, to, size);
}

bool adl_device_grants_local_memory(adl_device *device, size_t bytes) {
    (void)device;
    return bytes <= granted_kib << 10;
}

static size_t defined_as(const char *defines, const char *name) {
    const char *found = strstr(defines, name);
    return found ? strtoul(found + strlen(name), NULL, 10) : 0;
}

adl_status adl_kernel_get(adl_device *device, const adl_kernel_desc *desc, adl_kernel **kernel) {
    if (strcmp(desc->name, "sort_partition") == 0)
        pass_tile = defined_as(desc->defines, "THREADS=") * defined_as(desc->defines, "ITEMS=");
    const adl_kernel_desc *empty =
        ADL_KERNEL(.name = "e", .source = "kernel void e(int unused) {}");
    return REAL(adl_kernel_get)(device, empty, kernel);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

/* The keys that a work-group takes in a pass over many. */
static size_t pass_tile_with(size_t kib) {
    granted_kib = kib;
    adl_device *device = NULL;
    adl_buffer *keys = NULL;
    size_t scratch_bytes = 0;
    assert_ok(adl_device_open(NULL, &device));
    assert_ok(adl_buffer_create(device, ADL_U32, 1 << 22, &keys));
    assert_ok(adl_sort(adl_all(keys), ADL_SORT(.scratch_bytes = &scratch_bytes)));
    assert_string_equal(adl_last_tuning()->row, "nvidia");
    adl_buffer_release(keys);
    adl_device_close(device);
    return pass_tile;
}

static void passes_take_the_tiles_that_were_measured(void **state) {
    (void)state;
    assert_int_equal(pass_tile_with(48), 256 * 38);
    assert_int_equal(pass_tile_with(99), 256 * 39);
    assert_int_equal(pass_tile_with(227), 256 * 64);
}

int main(void) {
    run_through_opencl();
    unsetenv("ADL_TUNING");
    unsetenv("ADL_WARP");
    const struct CMUnitTest tests[] = {cmocka_unit_test(passes_take_the_tiles_that_were_measured)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
