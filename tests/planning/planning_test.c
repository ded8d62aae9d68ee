/* What a plan does about programs that are unbuilt, broken or too large.
 *
 * The OpenCL functions below take the place of the driver's. They make the device look like a GPU
 * with 32 KiB of local memory, and with sub-groups that no program can be built with. */
#include "support/harness.h"
#include "support/interpose.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SUB_GROUP_SIZES_INTEL = 0x4108, LOCAL_MEMORY = 32 << 10, COUNT = 5000 };

/* A program that has the text `when` fails to compile, with this error. */
static struct { const char *when, *error; } breakage;

static bool disk_is_full;
static atomic_int builds;
static atomic_bool awaits_second_build, built_alone;

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

cl_int clGetDeviceInfo(cl_device_id id, cl_device_info what, size_t room, void *to, size_t *size) {
    static const char extensions[] =
        "cl_khr_subgroup_ballot cl_khr_subgroup_shuffle cl_intel_required_subgroup_size";
    const device_answer answers[] = {
        {CL_DEVICE_TYPE, &(cl_device_type){CL_DEVICE_TYPE_GPU}, sizeof(cl_device_type)},
        {CL_DEVICE_EXTENSIONS, extensions, sizeof extensions},
        {CL_DEVICE_LOCAL_MEM_SIZE, &(cl_ulong){LOCAL_MEMORY}, sizeof(cl_ulong)},
        {SUB_GROUP_SIZES_INTEL, &(size_t){32}, sizeof(size_t)},
    };
    return answer_from(answers, LENGTH_OF(answers), id, what, room, to, size);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **texts,
                                     const size_t *lengths, cl_int *error) {
    builds++;
    for (int wait = 0; awaits_second_build && builds < 2 && wait < 10000; wait++) usleep(1000);
    if (awaits_second_build && builds < 2) built_alone = true;

    const char *fault = strstr(*texts, "#define WARP_SUBGROUP")          ? "no sub-groups"
                        : breakage.when && strstr(*texts, breakage.when) ? breakage.error
                                                                         : NULL;
    if (!fault) return REAL(clCreateProgramWithSource)(context, count, texts, lengths, error);
    const char *broken[] = {"#error ", fault, "\n"};
    return REAL(clCreateProgramWithSource)(context, LENGTH_OF(broken), broken, NULL, error);
}

/* The log then names no error in the source. */
cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                      const char *options, void(CL_CALLBACK *notify)(cl_program, void *),
                      void *data) {
    const cl_int error = REAL(clBuildProgram)(program, count, devices, options, notify, data);
    return disk_is_full ? CL_BUILD_PROGRAM_FAILURE : error;
}

/* Keeps programs out of the library's cache, so that each is built from its text. */
cl_int clGetProgramInfo(cl_program program, cl_program_info what, size_t room, void *to,
                        size_t *size) {
    if (what == CL_PROGRAM_BINARY_SIZES) return CL_INVALID_OPERATION;
    return REAL(clGetProgramInfo)(program, what, room, to, size);
}

/* Apple's driver refuses a kernel with too much local memory only here. */
cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *error) {
    cl_kernel kernel = REAL(clCreateKernel)(program, name, error);
    cl_ulong declared = 0;
    if (kernel)
        clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE, sizeof declared, &declared,
                                 NULL);
    if (declared <= LOCAL_MEMORY) return kernel;
    clReleaseKernel(kernel);
    *error = CL_INVALID_KERNEL;
    return NULL;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

static int start_afresh(void **state) {
    (void)state;
    breakage.when = NULL;
    builds = 0;
    awaits_second_build = disk_is_full = false;
    return unsetenv("ADL_TUNING") + unsetenv("ADL_WARP");
}

/* Sums ones of that type, which no other test builds a scan for. */
static adl_status scan_ones(adl_type type) {
    const size_t size = adl_type_size(type);
    uint8_t *ones = allocate(COUNT, size), *sums = allocate(COUNT, size);
    for (size_t i = 0; i < COUNT; i++) {
        ones[i * size] = 1;
        memcpy(sums + i * size, &(uint64_t[8]){i}, size);
    }
    const adl_span span = guarded_span(type, COUNT, 0, ones);
    const adl_status status = adl_scan(span, span,
                                       size < 64 ? NULL
                                                 : ADL_SCAN(.source = "typedef uint16 element;",
                                                            .combine = "a + b", .identity = "0"));
    assert_span_equal(span, status ? ones : sums);
    release_guarded(span);
    free(sums);
    free(ones);
    return status;
}

static void subgroups_give_way_to_local_warps(void **state) {
    (void)state;
    assert_ok(scan_ones(ADL_U64));
    assert_string_equal(adl_last_tuning()->row, "gpu");
    assert_string_equal(adl_last_tuning()->warp, "local");
    assert_int_equal(adl_last_tuning()->halvings, 0);

    const int before = builds;
    assert_ok(scan_ones(ADL_U64));
    assert_int_equal(builds, before);

    setenv("ADL_WARP", "subgroup", 1);
    assert_fails(scan_ones(ADL_U64), ADL_E_BUILD, "no sub-groups");
}

static void a_compile_error_is_reported(void **state) {
    (void)state;
    breakage.when = "#define THREADS 256"; /* the cpu row would build */
    breakage.error = "a slip";
    assert_fails(scan_ones(ADL_U8), ADL_E_BUILD, "a slip");
    assert_in_range(builds, 2, 4); /* with sub-groups and without, but with no smaller tile */
}

static void a_full_disk_is_not_remembered(void **state) {
    (void)state;
    disk_is_full = true;
    assert_fails(scan_ones(ADL_U32), ADL_E_BUILD, "disk");
    disk_is_full = false;
    assert_ok(scan_ones(ADL_U32));
    assert_string_equal(adl_last_tuning()->row, "gpu");
    assert_int_equal(adl_last_tuning()->halvings, 0);
}

static void a_tile_that_the_compiler_cannot_fit_is_halved(void **state) {
    (void)state;
    breakage.when = "#define ITEMS 15";
    breakage.error = "Entry function uses too much shared data";
    assert_ok(scan_ones(ADL_U16));
    assert_string_equal(adl_last_tuning()->row, "gpu");
    assert_int_equal(adl_last_tuning()->halvings, 1);
}

static void wide_records_keep_their_row(void **state) {
    (void)state;
    assert_ok(scan_ones(ADL_RECORD(64)));
    assert_string_equal(adl_last_tuning()->row, "gpu");
    assert_int_equal(adl_last_tuning()->halvings, 1);
}

static void programs_are_built_side_by_side(void **state) {
    (void)state;
    if (sysconf(_SC_NPROCESSORS_ONLN) < 2) skip();
    const adl_span keys = guarded_span(ADL_U32, 3, 0, (uint32_t[]){1, 0, 1});
    const adl_span indices = guarded_span(ADL_U32, 3, 0, NULL);
    setenv("ADL_WARP", "local", 1);
    awaits_second_build = true;
    assert_ok(adl_argsort(keys, indices, NULL));
    assert_int_equal(builds, 2);
    assert_false(built_alone);
    assert_span_equal(indices, ((uint32_t[]){1, 0, 2}));
    release_guarded(indices);
    release_guarded(keys);
}

int main(void) {
    run_through_opencl();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(programs_are_built_side_by_side, start_afresh),
        cmocka_unit_test_setup(subgroups_give_way_to_local_warps, start_afresh),
        cmocka_unit_test_setup(a_compile_error_is_reported, start_afresh),
        cmocka_unit_test_setup(a_full_disk_is_not_remembered, start_afresh),
        cmocka_unit_test_setup(a_tile_that_the_compiler_cannot_fit_is_halved, start_afresh),
        cmocka_unit_test_setup(wide_records_keep_their_row, start_afresh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
