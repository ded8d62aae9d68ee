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
static adl_status compose(const char *call, const char *preface, const adl_kernel_desc *desc,
                          char **text) {
    char *defines = NULL;
    const adl_status status = define_lines(call, desc->defines ? desc->defines : "", &defines);
    if (status) return status;
    char *name = adl_format("%s", desc->path ? desc->path : "source");
    for (char *at = name; at && (at = strpbrk(at, "\\\"\r\n"));) *at = *at == '\\' ? '/' : '_';

    const char *source = desc->source;
    if (strncmp(source, "\xEF\xBB\xBF", 3) == 0) source += 3; /* an editor's byte order mark */
    *text = name ? adl_format("%s%s#line 1 \"prelude\"\n%s\n\n#line 1 \"%s\"\n%s\n",
                              preface ? preface : "", defines, desc->prelude ? desc->prelude : "",
                              name, source)
                 : NULL;
    free(name);
    free(defines);
    return *text ? ADL_SUCCESS : adl_fail_host_memory(call);
}

/* Such a text is not cached, since its key would not cover those files. */
static bool includes_files(const char *text, const char *options) {
    for (const char *hash = strchr(text, '#'); hash; hash = strchr(hash + 1, '#')) {
        if (strncmp(hash + 1 + strspn(hash + 1, " \t"), "include", 7) == 0) return true;
    }
    return strstr(options, "-include") != NULL;
}

static adl_module *load_binary(const adl_device *device, adl_hash key, const char *options,
                               char **log) {
    size_t size = 0;
    void *binary = adl_cache_load(&device->info, key, &size);
    adl_module *module = NULL;
    if (binary) device->backend->kernels->load(device->queue, binary, size, options, &module, log);
    free(binary);
    if (module) return module;
    free(*log);
    *log = NULL;
    return NULL;
}

static void store_binary(const adl_device *device, adl_hash key, adl_module *module) {
    size_t size = 0;
    void *binary = device->backend->kernels->save(device->queue, module, &size);
    if (binary) adl_cache_store(&device->info, key, binary, size);
    free(binary);
}

static adl_error build(const adl_device *device, const char *text, const char *options,
                       bool may_compile, adl_module **module, char **log) {
    const adl_kernel_operations *kernels = device->backend->kernels;
    const bool cached = device->queue->keeps_binaries && !includes_files(text, options);
    const adl_hash key = adl_hash_of_texts((const char *[]){text, options}, 2);
    char *raw_log = NULL;
    if (cached) *module = load_binary(device, key, options, &raw_log);
    if (!*module && !may_compile) return 0;
    if (!*module) {
        const adl_error error = kernels->compile(device->queue, text, options, module, &raw_log);
        if (error) return error;
        if (*module && cached) store_binary(device, key, *module);
    }
    *log = adl_log_with_locations(raw_log, text);
    free(raw_log);
    if (*log) return 0;
    if (*module) kernels->release_module(*module);
    *module = NULL;
    return ADL_ERROR_HOST_MEMORY;
}

adl_status adl_program_build(const char *call, const adl_device *device,
                             const adl_kernel_desc *desc, adl_module **module, char **log) {
    *module = NULL;
    *log = NULL;
    char *text = NULL;
    const adl_status status = compose(call, device->queue->preface, desc, &text);
    if (status) return status;
    /* With the parameters' address spaces, a launch can refuse a number given for a pointer. */
    char *options = adl_format("-cl-kernel-arg-info %s", desc->options ? desc->options : "");
    const adl_error error =
        options ? build(device, text, options, !(desc->flags & ADL_IF_CACHED), module, log)
                : ADL_ERROR_HOST_MEMORY;
    free(options);
    free(text);
    if (adl_cause_of(device, error) == ADL_WRONG_OPTIONS) {
        return adl_fail(ADL_E_BUILD, "%s: the compiler refuses desc.options \"%s\"", call,
                        desc->options ? desc->options : "");
    }
    if (error) return adl_check_driver(call, device, "building a program", error);
    if (*module || !*log || adl_log_blames_source(*log)) return ADL_SUCCESS;
    adl_fail(ADL_E_BUILD,
             "%s: the compiler of %s failed on %s, but names no error in the source; is the disk "
             "or the memory full? Its log:\n%s",
             call, device->info.name, desc->name, *log);
    free(*log);
    *log = NULL;
    return ADL_E_BUILD;
}
