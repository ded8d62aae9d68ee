/* What is kept on disk between starts: binaries, and the verdicts of trials. */
#include "fixture.h"
#include "support/process.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define CACHE_TEST(test) cmocka_unit_test_setup_teardown(test, use_empty_cache, remove_cache)

static const char *self;
static path folder, cache;

typedef enum origin { BUILT, LOADED } origin;

static int use_empty_cache(void **state) {
    begin_test(state);
    folder = make_folder();
    cache = path_in(&folder, "not/yet made");
    disguise.type = CL_DEVICE_TYPE_GPU;
    return setenv("ADL_CACHE_DIR", cache.text, 1);
}

static int remove_cache(void **state) {
    remove_folder(&folder);
    return end_test(state);
}

/* A start of a program: opens a device, and runs a kernel whose prelude defines VALUE. */
static origin start_with(const char *prelude, uint32_t value) {
    adl_device *device = open_device();
    adl_kernel *kernel = NULL;
    const adl_span out = new_span(device, ADL_U32, 1, NULL);
    seen.source_builds = 0;
    assert_ok(
        adl_kernel_get(device,
                       ADL_KERNEL(.name = "tell", .prelude = prelude,
                                  .source = "kernel void tell(global uint *p) { *p = VALUE; }"),
                           &kernel));
    assert_ok(adl_launch_1d(kernel, 1, 1, ADL_ARGS(adl_arg_buffer(out.buffer))));
    assert_span_equal(out, &value);
    adl_buffer_release(out.buffer);
    adl_device_close(device);
    return seen.source_builds ? BUILT : LOADED;
}

static origin start(void) {
    return start_with("#define VALUE 1", 1);
}

static path only_file_in(const path *place) {
    glob_t found;
    path file;
    assert_int_equal(glob(path_in(place, "*").text, 0, NULL, &found), 0);
    assert_int_equal(found.gl_pathc, 1);
    snprintf(file.text, sizeof file.text, "%s", found.gl_pathv[0]);
    globfree(&found);
    return file;
}

static void flip_byte(const path *file, long at) {
    FILE *stream = fopen(file->text, "r+b");
    assert_non_null(stream);
    fseek(stream, at, SEEK_SET);
    const int byte = fgetc(stream);
    fseek(stream, at, SEEK_SET);
    fputc(byte ^ 1, stream);
    assert_int_equal(fclose(stream), 0);
}

static void a_damaged_file_heals(void **state) {
    (void)state;
    assert_int_equal(start(), BUILT);
    const path file = only_file_in(&cache);
    for (int damage = 0; damage < 3; damage++) {
        struct stat facts;
        assert_int_equal(stat(file.text, &facts), 0);
        if (damage < 2) assert_int_equal(truncate(file.text, damage * facts.st_size / 2), 0);
        if (damage == 2) flip_byte(&file, facts.st_size / 2);
        assert_int_equal(start(), BUILT);
        assert_int_equal(start(), LOADED);
    }
}

static void a_changed_text_or_driver_is_built_again(void **state) {
    (void)state;
    assert_int_equal(start(), BUILT);
    assert_int_equal(start_with("#define VALUE 2", 2), BUILT);
    assert_int_equal(start(), LOADED);
    disguise.driver_version = "next year's";
    assert_int_equal(start(), BUILT);
    disguise.binary_error = CL_INVALID_BINARY;
    assert_int_equal(start(), BUILT);
}

/* Asks for `count` programs at once, runs them, and returns how many were compiled. */
static int start_with_many(uint32_t count) {
    const char *source = "kernel void tell(global uint *p) { *p = VALUE; }";
    const adl_kernel_desc *descs[] = {
        ADL_KERNEL(.name = "tell", .source = source, .defines = "VALUE=0"),
        ADL_KERNEL(.name = "tell", .source = source, .defines = "VALUE=1"),
        ADL_KERNEL(.name = "tell", .source = source, .defines = "VALUE=2")};
    adl_kernel *kernels[3];
    adl_device *device = open_device();
    const adl_span out = new_span(device, ADL_U32, 1, NULL);
    seen.source_builds = 0;
    assert_ok(adl_kernel_get_many(device, descs, count, kernels));
    for (uint32_t i = 0; i < count; i++) {
        assert_ok(adl_launch_1d(kernels[i], 1, 1, ADL_ARGS(adl_arg_buffer(out.buffer))));
        assert_span_equal(out, &i);
    }
    adl_buffer_release(out.buffer);
    adl_device_close(device);
    return seen.source_builds;
}

static void of_many_programs_only_the_uncached_are_compiled(void **state) {
    (void)state;
    assert_int_equal(start_with_many(1), 1);
    const path file = only_file_in(&cache);
    assert_int_equal(start_with_many(3), 2);
    assert_int_equal(start_with_many(3), 0);
    flip_byte(&file, 0);
    assert_int_equal(start_with_many(3), 1);
}

static void a_text_that_includes_a_file_is_not_kept(void **state) {
    (void)state;
    const path shared = path_in(&folder, "shared.cl");
    char prelude[600];
    snprintf(prelude, sizeof prelude, "# include \"%s\"", shared.text);
    write_file(shared.text, "#define VALUE 1\n", 16);
    assert_int_equal(start_with(prelude, 1), BUILT);
    assert_int_not_equal(access(cache.text, F_OK), 0);
}

static void pocl_and_oclgrind_keep_no_binaries(void **state) {
    (void)state;
    disguise.type = CL_DEVICE_TYPE_CPU;
    const bool excepted =
        matches(adl_device_describe(test_device())->platform->name, "^(Portable|Oclgrind)");
    assert_int_equal(start(), BUILT);
    assert_int_equal(start(), excepted ? BUILT : LOADED);
}

static void a_folder_that_cannot_be_written_costs_only_time(void **state) {
    (void)state;
    const path obstacle = path_in(&folder, "not");
    write_file(obstacle.text, "", 0);
    assert_int_equal(start(), BUILT);
    assert_int_equal(start(), BUILT);
}

static void the_default_is_the_users_cache_folder(void **state) {
    (void)state;
    char setting[600];
    snprintf(setting, sizeof setting, "XDG_CACHE_HOME=%s", folder.text);
    assert_int_equal(
        run_process(COMMAND("env", "ADL_CACHE_DIR=", setting, self, "start"), NULL).exit_code, 0);
    const path ours = path_in(&folder, "adl");
    assert_matches(only_file_in(&ours).text, "/[0-9a-f]{32}\\.bin$");
}

static void eight_processes_fill_an_empty_cache(void **state) {
    (void)state;
    static process children[8];
    for (size_t i = 0; i < 8; i++) children[i] = start_process(COMMAND(self, "start"), NULL);
    for (size_t i = 0; i < 8; i++) finish_process(&children[i]);
    for (size_t i = 0; i < 8; i++) assert_int_equal(children[i].exit_code, 0);
    only_file_in(&cache);
    assert_string_equal(run_process(COMMAND(self, "start"), NULL).out, "loaded\n");
}

static void more_local_memory_is_granted_only_after_a_trial(void **state) {
    (void)state;
    disguise.local_memory = 1024;
    disguise.extensions = "";
    adl_device *device = open_device();
    assert_true(adl_device_grants_local_memory(device, 1024));
    assert_false(adl_device_grants_local_memory(device, 1025));
    assert_false(adl_device_grants_local_memory(NULL, 0));
    adl_device_close(device);

    disguise.extensions = "cl_nv_device_attribute_query";
    device = open_device();
    disguise.read_error = CL_OUT_OF_HOST_MEMORY;
    assert_false(adl_device_grants_local_memory(device, 8000));
    disguise.read_error = 0;
    for (int run = 0; run < 2; run++) {
        seen.launches = 0;
        assert_true(adl_device_grants_local_memory(device, 8000));
        assert_true(adl_device_grants_local_memory(device, 4000));
        assert_int_equal(seen.launches, run ? 0 : 1);
        disguise.build_log = "ptxas error: uses too much shared data";
        disguise.build_error = run ? 0 : CL_BUILD_PROGRAM_FAILURE;
        assert_false(adl_device_grants_local_memory(device, 16000));
        assert_false(adl_device_grants_local_memory(device, SIZE_MAX));
        disguise.build_error = 0;
        adl_device_close(device);
        device = run ? NULL : open_device();
    }
}

static void a_trial_that_lacks_resources_is_repeated_only_on_the_next_device(void **state) {
    (void)state;
    disguise.local_memory = 1024;
    disguise.extensions = "cl_nv_device_attribute_query";
    disguise.read_error = CL_OUT_OF_RESOURCES;
    seen.launches = 0;
    adl_device *device = open_device();
    assert_false(adl_device_grants_local_memory(device, 8000));
    assert_false(adl_device_grants_local_memory(device, 8000));
    assert_int_equal(seen.launches, 1);
    adl_device_close(device);

    disguise.read_error = 0;
    disguise.build_error = CL_BUILD_PROGRAM_FAILURE;
    disguise.build_log = "error: No space left on device";
    disguise.binary_error = CL_INVALID_BINARY;
    device = open_device();
    assert_false(adl_device_grants_local_memory(device, 8000));
    adl_device_close(device);

    disguise.build_error = 0;
    device = open_device();
    assert_true(adl_device_grants_local_memory(device, 8000));
    adl_device_close(device);
}

int main(int argc, char **argv) {
    run_through_opencl();
    self = argv[0];
    if (argc > 1) {
        adl_device_at(0); /* the list is made undisguised, so that the same device is chosen */
        disguise.type = CL_DEVICE_TYPE_GPU;
        puts(start() == LOADED ? "loaded" : "built");
        return 0;
    }
    const struct CMUnitTest tests[] = {
        CACHE_TEST(a_damaged_file_heals),
        CACHE_TEST(a_changed_text_or_driver_is_built_again),
        CACHE_TEST(of_many_programs_only_the_uncached_are_compiled),
        CACHE_TEST(a_text_that_includes_a_file_is_not_kept),
        CACHE_TEST(pocl_and_oclgrind_keep_no_binaries),
        CACHE_TEST(a_folder_that_cannot_be_written_costs_only_time),
        CACHE_TEST(the_default_is_the_users_cache_folder),
        CACHE_TEST(eight_processes_fill_an_empty_cache),
        CACHE_TEST(more_local_memory_is_granted_only_after_a_trial),
        CACHE_TEST(a_trial_that_lacks_resources_is_repeated_only_on_the_next_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
