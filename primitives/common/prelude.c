#include "common/prelude.h"

#include "common/check.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OWN_PREFIX "adl_own_"

/* Made by cmake/KernelNames.cmake. */
extern const char adl_kernel_names[];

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
    prelude->text = text;
    prelude->length += (size_t)length;
}

void adl_prelude_source(adl_call *call, adl_prelude *prelude, const char *source) {
    prelude->source = source;
    if (source) adl_prelude_add(call, prelude, "#line 1 \"desc.source\"\n%s\n", source);
}

void adl_prelude_record(adl_call *call, adl_prelude *prelude, adl_type type, const char *name) {
    if (!adl_type_is_record(type)) return;
    const size_t size = adl_type_size(type);
    adl_prelude_add(
        call, prelude,
        "typedef char source_must_declare_%s_of_%zu_bytes[sizeof(%s) == %zu ? 1 : -1];\n", name,
        size, name, size);
    adl_prelude_add(call, prelude, "typedef %s adl_%s;\n", name, name);
}

void adl_prelude_function(adl_call *call, adl_prelude *prelude, const char *signature,
                          const char *field, const char *expression) {
    /* The expression has lines of its own, so it may end in a comment or a semicolon. */
    adl_prelude_add(call, prelude, "static inline %s { return\n#line 1 \"%s\"\n%s\n; }\n",
                    signature, field, expression);
}

/* A word of a text, which may be in a comment: to guard a name that needs no guard is harmless. */
typedef struct word {
    const char *start;
    int length;
    bool follows_define;
} word;

static bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

static bool is_word(word at, const char *text) {
    return strlen(text) == (size_t)at.length && memcmp(at.start, text, strlen(text)) == 0;
}

static bool next_word(word *at) {
    at->follows_define = is_word(*at, "define");
    at->start += at->length;
    while (*at->start && !is_letter(*at->start)) at->start++;
    at->length = 0;
    while (is_letter(at->start[at->length])) at->length++;
    return at->length > 0;
}

/* Whether the list has the word, at its start or after a space, and followed by `end`. */
static bool is_listed(word at, const char *list, char end) {
    char sought[64] = " ";
    if ((size_t)at.length + 3 > sizeof sought) return false;
    memcpy(sought + 1, at.start, (size_t)at.length);
    sought[at.length + 1] = end;
    return strncmp(list, sought + 1, (size_t)at.length + 1) == 0 || strstr(list, sought);
}

/* The program's defines are put aside while the caller's text is read, and the caller's macros end
 * with it. A function or type that both declare is then renamed in the program. */
adl_prelude adl_prelude_isolate(adl_call *call, const adl_prelude *prelude, const char *defines) {
    adl_prelude copy = {0};
    for (word at = {prelude->source}; next_word(&at);) {
        const bool ours = is_listed(at, defines, '=');
        if (ours || at.follows_define)
            adl_prelude_add(call, &copy, "#pragma push_macro(\"%.*s\")\n", at.length, at.start);
        if (ours) adl_prelude_add(call, &copy, "#undef %.*s\n", at.length, at.start);
    }
    adl_prelude_add(call, &copy, "%s", prelude->text);
    for (word at = {prelude->source}; next_word(&at);) {
        if (at.follows_define || is_listed(at, defines, '='))
            adl_prelude_add(call, &copy, "#pragma pop_macro(\"%.*s\")\n", at.length, at.start);
    }
    for (word at = {prelude->source}; next_word(&at);) {
        if (!is_listed(at, adl_kernel_names, ' ')) continue;
        adl_prelude_add(call, &copy, "#define %.*s " OWN_PREFIX "%.*s\n", at.length, at.start,
                        at.length, at.start);
    }
    return copy;
}

const char *adl_prelude_prefix(const adl_prelude *prelude, const char *kernel) {
    for (word at = {prelude->source}; next_word(&at);) {
        if (is_word(at, kernel)) return OWN_PREFIX;
    }
    return "";
}
