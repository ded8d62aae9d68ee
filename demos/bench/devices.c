/* `adl-bench devices`. Each format is drawn from one description, so they cannot disagree. */
#include "command.h"

#include <string.h>

static json_t *string_of(const char *value) {
    json_t *whole = json_string(value);
    return whole ? whole : json_string(text_of("%s", value).chars);
}

static json_t *describe_device(const adl_device_info *device) {
    return json_pack(
        "{s:I, s:o, s:s, s:o, s:o, s:o, s:I, s:I, s:I, s:I, s:I, s:I, s:I, s:I, s:b, s:b, s:b, "
        "s:b, "
        "s:o*, s:o}",
        "index", (json_int_t)device->index, "name", string_of(device->name), "kind",
        device_kind_name(device->kind), "vendor", string_of(device->vendor), "opencl_version",
        string_of(device->version), "driver_version", string_of(device->driver_version),
        "compute_units", (json_int_t)device->compute_units, "clock_mhz",
        (json_int_t)device->clock_mhz, "max_group_size", (json_int_t)device->max_group_size,
        "global_memory_bytes", (json_int_t)device->global_memory, "max_buffer_bytes",
        (json_int_t)device->max_buffer_size, "cache_bytes", (json_int_t)device->cache_size,
        "local_memory_bytes", (json_int_t)device->local_memory, "constant_memory_bytes",
        (json_int_t)device->constant_memory, "doubles", device->has_doubles, "denormals",
        device->has_denormals, "int64_atomics", device->has_int64_atomics, "shares_host_memory",
        device->shares_host_memory, "pci_address",
        device->pci_address ? json_string(pci_name(device).chars) : NULL, "extensions",
        string_of(device->extensions));
}

static json_t *describe_platform(const adl_platform_info *platform) {
    json_t *devices = json_array();
    for (size_t i = 0; adl_device_at(i); i++)
        if (adl_device_at(i)->platform == platform)
            json_array_append_new(devices, describe_device(adl_device_at(i)));
    return json_pack("{s:o, s:o, s:o, s:o, s:o, s:o}", "name", string_of(platform->name), "vendor",
                     string_of(platform->vendor), "version", string_of(platform->version),
                     "profile", string_of(platform->profile), "extensions",
                     string_of(platform->extensions), "devices", devices);
}

static void print_wrapped(const char *words, int indent) {
    enum { WIDTH = 100 };
    for (int used = indent; *(words += strspn(words, " "));) {
        const int length = (int)strcspn(words, " ");
        if (used > indent && used + length >= WIDTH) used = printf("\n%*s", indent, "") - 1;
        used += printf(" %.*s", length, words);
        words += length;
    }
}

static void print_fields(json_t *object, int indent) {
    enum { LABEL_WIDTH = 20 };
    const char *name;
    const json_t *value;
    json_object_foreach(object, name, value) {
        if (json_is_array(value) || strcmp(name, "name") == 0 || strcmp(name, "index") == 0)
            continue;
        text label = text_of("%s", name);
        char *unit = strstr(label.chars, "_bytes");
        if (unit) *unit = '\0';
        for (char *gap; (gap = strchr(label.chars, '_'));) *gap = ' ';
        printf("%*s%-*s", indent, "", LABEL_WIDTH, label.chars);

        const uint64_t number = (uint64_t)json_integer_value(value);
        if (json_is_string(value))
            print_wrapped(json_string_value(value), indent + LABEL_WIDTH);
        else if (json_is_boolean(value))
            fputs(json_is_true(value) ? " yes" : " no", stdout);
        else if (unit && number >> 30)
            printf(" %.1f GiB", (double)number / 0x1p30);
        else
            printf(" %s", (unit ? size_text(number, true) : text_of("%zu", (size_t)number)).chars);
        putchar('\n');
    }
}

static void print_platform(size_t index, json_t *platform) {
    printf("%sPlatform: %s\n", index ? "\n" : "", text_field(platform, "name").chars);
    print_fields(platform, 2);
    const json_t *devices = json_object_get(platform, "devices");
    if (json_array_size(devices) == 0) puts("  It has no devices.");
    size_t i;
    json_t *device;
    json_array_foreach(devices, i, device) {
        printf("\n  Device %d: %s\n", (int)json_integer_value(json_object_get(device, "index")),
               text_field(device, "name").chars);
        print_fields(device, 4);
    }
}

/* A line for each property, as the devices do not all have the same ones. */
static void print_properties(const json_t *platform, json_t *object) {
    const json_t *index = json_object_get(object, "index"), *value;
    const char *name;
    json_object_foreach(object, name, value) {
        if (json_is_array(value) || value == index) continue;
        put_csv_text(text_field(platform, "name").chars);
        putchar(',');
        if (index) printf("%d", (int)json_integer_value(index));
        printf(",%s,", name);
        if (json_is_string(value))
            put_csv_text(json_string_value(value));
        else
            json_dumpf(value, stdout, JSON_ENCODE_ANY);
        putchar('\n');
    }
}

adl_status list_devices(json_t *document, format as) {
    adl_device *unused;
    if (!adl_platform_at(0)) return adl_device_default(&unused); /* to say what to install */
    json_t *platforms = json_array();
    json_object_set_new(document, "platforms", platforms);
    if (as == CSV) puts("platform,device,property,value");
    for (size_t i = 0; adl_platform_at(i); i++) {
        json_t *platform = describe_platform(adl_platform_at(i));
        json_array_append_new(platforms, platform);
        if (as == TABLE) print_platform(i, platform);
        if (as != CSV) continue;
        print_properties(platform, platform);
        const json_t *devices = json_object_get(platform, "devices");
        for (size_t d = 0; d < json_array_size(devices); d++)
            print_properties(platform, json_array_get(devices, d));
    }
    if (as == JSON) print_json(document);
    return ADL_SUCCESS;
}
