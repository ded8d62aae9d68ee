#include "program.h"

#include "cache.h"
#include "text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Defines become lines of text, which no driver's parsing of options can split or cut short. */
static adl_status define_lines(const char *call, const char *defines, char **result) {
    const size_t room = (strlen(defines) / 2 + 1) * sizeof "#define x 1\n" + strlen(defines);
    char *lines = calloc(room, 1);
    if (!lines) return adl_fail_host_memory(call);
    size_t used = 0;
    for (const char *word = defines; *(word += strspn(word, ADL_SPACES));) {
        const int length = (int)strcspn(word, ADL_SPACES);
        const int name_length = (int)strcspn(word, "=" ADL_SPACES);
        if (!isalpha((unsigned char)*word) && *word != '_') {
            free(lines);
            return adl_fail(
                ADL_E_ARGUMENT,
                "%s: desc.defines has \"%.*s\"; write NAME or NAME=VALUE, with no -D and "
                "no spaces inside",
                call, length, word);
        }
        const bool valued = name_length < length;
        used += (size_t)snprintf(lines + used, room - used, "#define %.*s %.*s\n", name_length,
                                 word, valued ? length - name_length - 1 : 1,
                                 valued ? word + name_length + 1 : "1");
        word += length;
    }
    *result = lines;
    return ADL_SUCCESS;
}

/* The whole text for the compiler, marked so that its errors give the caller's lines. */
static adl_status compose(const char *call, const adl_kernel_desc *desc, char **text) {
    char *defines = NULL;
    const adl_status status = define_lines(call, desc->defines ? desc->defines : "", &defines);
    if (status) return status;
    char *name = adl_format("%s", desc->path ? desc->path : "source");
    for (char *at = name; at && (at = strpbrk(at, "\\\"\r\n"));) *at = *at == '\\' ? '/' : '_';

    const char *source = desc->source;
    if (strncmp(source, "\xEF\xBB\xBF", 3) == 0) source += 3; /* an editor's byte order mark */
    *text = name ? adl_format("%s#line 1 \"prelude\"\n%s\n\n#line 1 \"%s\"\n%s\n", defines,
                              desc->prelude ? desc->prelude : "", name, source)
                 : NULL;
    free(name);
    free(defines);
    return *text ? ADL_SUCCESS : adl_fail_host_memory(call);
}

/* A key says nothing of the files that a text includes. */
static bool includes_files(const char *text, const char *options) {
    for (const char *hash = strchr(text, '#'); hash; hash = strchr(hash + 1, '#')) {
        if (strncmp(hash + 1 + strspn(hash + 1, " \t"), "include", 7) == 0) return true;
    }
    return strstr(options, "-include") != NULL;
}

/* PoCL compiles every kernel before it hands over a binary, which costs the first start seconds and
 * saves the next ones milliseconds. Oclgrind adds options of its own, which no key covers. */
static bool gains_from_binaries(const adl_device_info *device) {
    const char *platform = device->platform->name;
    return device->kind != ADL_DEVICE_CPU ||
           (strcmp(platform, "Portable Computing Language") != 0 &&
            strcmp(platform, "Oclgrind") != 0);
}

static cl_program load_binary(const adl_device *device, adl_key key, const char *options) {
    size_t size = 0;
    unsigned char *binary = adl_cache_load(&device->info, key, &size);
    if (!binary) return NULL;
    const unsigned char *binaries[] = {binary};
    cl_int error = CL_SUCCESS;
    cl_program program =
        clCreateProgramWithBinary(device->context, 1, &device->id, &size, binaries, NULL, &error);
    if (!error) error = clBuildProgram(program, 1, &device->id, options, NULL, NULL);
    free(binary);
    if (error && program) clReleaseProgram(program);
    return error ? NULL : program;
}

static void store_binary(const adl_device *device, adl_key key, cl_program program) {
    /* A caller's context may have many devices, and the program a place for each. */
    enum { ROOM = 64 };
    cl_device_id ids[ROOM] = {0};
    size_t sizes[ROOM] = {0};
    size_t bytes = 0;
    if (clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof ids, ids, &bytes)) return;
    const size_t count = bytes / sizeof(cl_device_id);
    size_t ours = 0;
    while (ours < count && ids[ours] != device->id) ours++;
    if (ours == count ||
        clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, count * sizeof *sizes, sizes, NULL) ||
        !sizes[ours]) {
        return;
    }
    unsigned char *binaries[ROOM] = {0};
    binaries[ours] = malloc(sizes[ours]);
    if (binaries[ours] &&
        !clGetProgramInfo(program, CL_PROGRAM_BINARIES, count * sizeof *binaries, binaries, NULL)) {
        adl_cache_store(&device->info, key, binaries[ours], sizes[ours]);
    }
    free(binaries[ours]);
}

static cl_int build(const adl_device *device, const char *text, const char *options,
                    cl_program *result, char **log) {
    const bool cached = gains_from_binaries(&device->info) && !includes_files(text, options);
    const adl_key key = adl_key_of_texts((const char *[]){text, options}, 2);
    cl_int error = CL_SUCCESS;
    cl_program program = cached ? load_binary(device, key, options) : NULL;
    if (!program) {
        program = clCreateProgramWithSource(device->context, 1, &text, NULL, &error);
        if (error) return error;
        error = clBuildProgram(program, 1, &device->id, options, NULL, NULL);
        if (!error && cached) store_binary(device, key, program);
    }
    const bool built = !error;
    if (built || error == CL_BUILD_PROGRAM_FAILURE)
        error = adl_read_build_log(program, device->id, text, log);
    if (built && !error) {
        *result = program;
    } else {
        clReleaseProgram(program);
    }
    return error;
}

adl_status adl_program_build(const char *call, const adl_device *device,
                             const adl_kernel_desc *desc, cl_program *program, char **log) {
    *program = NULL;
    *log = NULL;
    char *text = NULL;
    const adl_status status = compose(call, desc, &text);
    if (status) return status;
    /* With the parameters' address spaces, a launch can refuse a number given for a pointer. */
    char *options = adl_format("-cl-kernel-arg-info %s", desc->options ? desc->options : "");
    const cl_int error =
        options ? build(device, text, options, program, log) : CL_OUT_OF_HOST_MEMORY;
    free(options);
    free(text);
    if (error == CL_INVALID_BUILD_OPTIONS) {
        return adl_fail(ADL_E_BUILD, "%s: the compiler refuses desc.options \"%s\"", call,
                        desc->options ? desc->options : "");
    }
    return adl_check_cl(call, "building a program", error);
}
