#include "output/text.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

text text_of(const char *format, ...) {
    text made;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made.chars, sizeof made.chars, format, arguments);
    va_end(arguments);

    json_t *valid_utf8 = json_string(made.chars);
    for (char *c = made.chars; *c; c++)
        if ((unsigned char)*c < ' ' || ((unsigned char)*c > '~' && !valid_utf8)) *c = '?';
    json_decref(valid_utf8);
    return made;
}

text number_text(double number) {
    const int decimals = number > 0 ? (int)fmax(0, 2 - floor(log10(number * 1.0005))) : 0;
    return text_of("%.*f", decimals, number);
}

text seconds_text(double seconds) {
    static const char *const units[] = {"s", "ms", "us", "ns"};
    size_t unit = 0;
    for (; unit < 3 && seconds > 0 && seconds < 1; unit++) seconds *= 1000;
    const int decimals = seconds < 10 ? 3 : seconds < 100 ? 2 : 1;
    return text_of("%.*f %s", decimals, seconds, units[unit]);
}

text rate_text(double per_second) {
    static const char prefixes[] = " kMGT";
    size_t prefix = 0;
    for (; prefix < 4 && per_second >= 999.5; prefix++) per_second /= 1000;
    return text_of("%s %c", number_text(per_second).chars, prefixes[prefix]);
}

text size_text(uint64_t size, bool in_bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB"};
    if (!in_bytes)
        return size >= 1024 && (size & (size - 1)) == 0 ? text_of("2^%.0f", log2((double)size))
                                                        : text_of("%" PRIu64, size);
    size_t unit = 0;
    for (; unit < 3 && size && size % 1024 == 0; unit++) size /= 1024;
    return text_of("%" PRIu64 " %s", size, units[unit]);
}

text file_title(const char *path) {
    const char *slash = strrchr(path, '/');
    return text_of("%s", slash ? slash + 1 : path);
}

text pci_name(const adl_device_info *device) {
    const uint32_t at = device->pci_address;
    return text_of("%04x:%02x:%02x.%x", at >> 16, at >> 8 & 0xFF, at >> 3 & 0x1F, at & 7);
}
