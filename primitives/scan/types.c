#include "scan/types.h"

#include "common/check.h"
#include "move.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define PLAIN(name) name, name, "AS_STORED", "AS_STORED"

static const adl_spelling numbers[] = {
    [ADL_U8] = {PLAIN("uchar"), "0", "UCHAR_MAX"},
    [ADL_I8] = {PLAIN("char"), "SCHAR_MIN", "SCHAR_MAX"},
    [ADL_U16] = {PLAIN("ushort"), "0", "USHRT_MAX"},
    [ADL_I16] = {PLAIN("short"), "SHRT_MIN", "SHRT_MAX"},
    [ADL_F16] = {"ushort", "float", "WIDEN_F16", "ROUND_F16", "-INFINITY", "INFINITY"},
    [ADL_BF16] = {"ushort", "float", "WIDEN_BF16", "ROUND_BF16", "-INFINITY", "INFINITY"},
    [ADL_U32] = {PLAIN("uint"), "0", "UINT_MAX"},
    [ADL_I32] = {PLAIN("int"), "INT_MIN", "INT_MAX"},
    [ADL_F32] = {PLAIN("float"), "-INFINITY", "INFINITY"},
    [ADL_U64] = {PLAIN("ulong"), "0", "ULONG_MAX"},
    [ADL_I64] = {PLAIN("long"), "LONG_MIN", "LONG_MAX"},
    [ADL_F64] = {PLAIN("double"), "-INFINITY", "INFINITY"},
};

adl_spelling adl_spell(adl_type type, const char *record_name) {
    return type >= ADL_U8 && type <= ADL_F64 ? numbers[type] : (adl_spelling){PLAIN(record_name)};
}

void adl_define_opaque(adl_program *program, adl_type type) {
    adl_define(program, "UNIT_BYTES", adl_unit_size(type));
    adl_define(program, "UNITS", adl_unit_count(type));
}

void adl_check_arithmetic(adl_call *call, adl_type type, const char *name) {
    if (!adl_call_ok(call) || type != ADL_F64 || call->info->has_doubles) return;
    adl_call_fail(call, ADL_E_UNSUPPORTED, "%s is f64, but %s has no doubles; use f32", name,
                  call->info->name);
}

void adl_prelude_add(adl_call *call, adl_prelude *prelude, const char *format, ...) {
    if (!adl_call_ok(call)) return;
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);

    char *text = length < 0 ? NULL : realloc(prelude->text, prelude->length + (size_t)length + 1);
    if (!text) {
        adl_call_fail(call, ADL_E_MEMORY, "out of host memory for the desc's OpenCL C");
        return;
    }
    va_start(arguments, format);
    (void)vsnprintf(text + prelude->length, (size_t)length + 1, format, arguments);
    va_end(arguments);
    *prelude = (adl_prelude){text, prelude->length + (size_t)length};
}

void adl_prelude_number(adl_call *call, adl_prelude *prelude, adl_type type, const char *name) {
    if (prelude->length == 0) {
        adl_prelude_add(call, prelude,
                        "#ifdef cl_khr_fp64\n"
                        "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
                        "#endif\n");
    }
    if (adl_type_is_record(type)) return;
    adl_prelude_add(call, prelude, "typedef %s %s;\n", adl_spell(type, "uint").worked_on, name);
}

void adl_prelude_source(adl_call *call, adl_prelude *prelude, const char *source) {
    if (source) adl_prelude_add(call, prelude, "#line 1 \"desc.source\"\n%s\n", source);
}

void adl_prelude_record(adl_call *call, adl_prelude *prelude, adl_type type, const char *name) {
    if (!adl_type_is_record(type)) return;
    const size_t size = adl_type_size(type);
    adl_prelude_add(
        call, prelude,
        "typedef char source_must_declare_%s_of_%zu_bytes[sizeof(%s) == %zu ? 1 : -1];\n", name,
        size, name, size);
}

void adl_prelude_function(adl_call *call, adl_prelude *prelude, const char *signature,
                          const char *field, const char *expression) {
    /* The expression has lines of its own, so it may end in a comment or a semicolon. */
    adl_prelude_add(call, prelude, "static inline %s { return\n#line 1 \"%s\"\n%s\n; }\n",
                    signature, field, expression);
}
