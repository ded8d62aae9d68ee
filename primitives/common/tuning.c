#include "common/tuning.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    NVIDIA_VENDOR_ID = 0x10DE,
    PTX_CAPABILITY = 70,   /* where scoped loads and stores, and independent lanes, begin */
    TILE_GROUP_SIZE = 256, /* the tile rows give each value of a digit a work-item */
    USUAL_WARP_SIZE = 32
};

/* The first line that fits a device is its tuning. A zero fits anything. */
static const struct {
    const char *name;
    uint32_t compute_capability;
    adl_device_kind kind;
    adl_row row;
    bool short_loops;
} devices[] = {
    {.name = "llvmpipe", .row = ADL_ROW_GPU, .short_loops = true},
    {.compute_capability = PTX_CAPABILITY, .row = ADL_ROW_NVIDIA},
    {.kind = ADL_DEVICE_CPU, .row = ADL_ROW_CPU},
    {.row = ADL_ROW_GPU},
};

static const char *const row_names[ADL_ROW_COUNT] = {"nvidia", "gpu", "cpu"};
static const char *const warp_names[ADL_WARP_COUNT] = {"ptx", "subgroup", "local"};

static _Thread_local adl_tuning last_tuning;

const char *adl_row_name(adl_row row) {
    return row_names[row];
}

static bool has_ptx(const adl_device_info *device) {
    return device->vendor_id == NVIDIA_VENDOR_ID && device->compute_capability >= PTX_CAPABILITY;
}

/* The size nearest to 32 that a kernel can count on, or 0. A warp's lanes fit 64 bits, and its
 * counters take local memory, so below 8 lanes a group has too many warps. */
static uint32_t best_subgroup_size(const adl_device_info *device) {
    static const uint32_t sizes[] = {32, 64, 16, 8};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        if (device->subgroup_sizes & sizes[i]) return sizes[i];
    }
    return 0;
}

static adl_choice own_choice(const adl_device_info *device) {
    size_t line = 0;
    while ((devices[line].name && !strstr(device->name, devices[line].name)) ||
           device->compute_capability < devices[line].compute_capability ||
           (devices[line].kind && devices[line].kind != device->kind)) {
        line++;
    }
    adl_choice choice = {.row = devices[line].row,
                         .warp = has_ptx(device) ? ADL_WARP_PTX : ADL_WARP_LOCAL,
                         .warp_size = USUAL_WARP_SIZE,
                         .short_loops = devices[line].short_loops};
    if (device->max_group_size < TILE_GROUP_SIZE) choice.row = ADL_ROW_CPU;
    if (choice.warp == ADL_WARP_LOCAL && best_subgroup_size(device)) {
        choice.warp = ADL_WARP_SUBGROUP;
        choice.warp_size = best_subgroup_size(device);
    }
    return choice;
}

typedef struct setting {
    char text[32];
} setting;

/* The variable in lower case, without spaces; empty if it is unset. */
static setting read_setting(const char *variable) {
    setting value = {{0}};
    size_t length = 0;
    for (const char *at = getenv(variable); at && *at && length + 1 < sizeof value.text; at++) {
        if (!isspace((unsigned char)*at)) value.text[length++] = (char)tolower((unsigned char)*at);
    }
    return value;
}

/* The index of the name, or `count`. */
static int find_name(const char *name, const char *const *names, int count) {
    int index = 0;
    while (index < count && strcmp(name, names[index]) != 0) index++;
    return index;
}

static adl_status force_row(const adl_device_info *device, const char *name, adl_choice *choice) {
    choice->row = (adl_row)find_name(name, row_names, ADL_ROW_COUNT);
    choice->forced = true;
    if (choice->row == ADL_ROW_COUNT) {
        return adl_fail(ADL_E_ARGUMENT, "ADL_TUNING is \"%s\"; set it to nvidia, gpu or cpu", name);
    }
    if (choice->row == ADL_ROW_NVIDIA && choice->short_loops) {
        return adl_fail(ADL_E_UNSUPPORTED,
                        "ADL_TUNING is nvidia, but %s ends long loops early, so a work-group "
                        "cannot wait for another; use gpu or cpu",
                        device->name);
    }
    if (choice->row != ADL_ROW_CPU && device->max_group_size < TILE_GROUP_SIZE) {
        return adl_fail(
            ADL_E_UNSUPPORTED,
            "ADL_TUNING is %s, which needs work-groups of %d, but %s allows %zu; use cpu", name,
            TILE_GROUP_SIZE, device->name, device->max_group_size);
    }
    return ADL_SUCCESS;
}

static adl_status force_warp(const adl_device_info *device, setting given, adl_choice *choice) {
    static const char *const sized[] = {"subgroup:8", "subgroup:16", "subgroup:32", "subgroup:64"};
    enum { SIZED_COUNT = sizeof sized / sizeof *sized };
    const int size_index = find_name(given.text, sized, SIZED_COUNT);

    choice->forced = true;
    choice->warp = size_index < SIZED_COUNT
                       ? ADL_WARP_SUBGROUP
                       : (adl_warp)find_name(given.text, warp_names, ADL_WARP_COUNT);
    choice->warp_size = USUAL_WARP_SIZE;
    bool supported = true;
    switch (choice->warp) {
    case ADL_WARP_PTX: supported = has_ptx(device); break;
    case ADL_WARP_SUBGROUP:
        choice->warp_size =
            size_index < SIZED_COUNT ? 8U << size_index : best_subgroup_size(device);
        supported = (device->subgroup_sizes & choice->warp_size) != 0;
        break;
    case ADL_WARP_LOCAL: break;
    case ADL_WARP_COUNT:
        return adl_fail(ADL_E_ARGUMENT,
                        "ADL_WARP is \"%s\"; set it to ptx, local, subgroup, or subgroup:N for a "
                        "size of 8, 16, 32 or 64",
                        given.text);
    }
    if (supported) return ADL_SUCCESS;
    return adl_fail(ADL_E_UNSUPPORTED, "ADL_WARP is %s, which %s does not have; use local",
                    given.text, device->name);
}

adl_status adl_tuning_choose(const adl_device_info *device, adl_choice *choice) {
    *choice = own_choice(device);
    const setting row = read_setting("ADL_TUNING");
    const setting warp = read_setting("ADL_WARP");
    const adl_status status = row.text[0] ? force_row(device, row.text, choice) : ADL_SUCCESS;
    return status == ADL_SUCCESS && warp.text[0] ? force_warp(device, warp, choice) : status;
}

bool adl_tuning_give_way(adl_choice *choice) {
    if (choice->forced || choice->row == ADL_ROW_CPU) return false;
    choice->row = choice->row == ADL_ROW_NVIDIA ? ADL_ROW_GPU : ADL_ROW_CPU;
    choice->halvings = 0;
    return true;
}

void adl_tuning_report(const adl_choice *choice) {
    const bool has_warps = choice->row != ADL_ROW_CPU;
    last_tuning = (adl_tuning){.row = row_names[choice->row],
                               .warp = has_warps ? warp_names[choice->warp] : "none",
                               .warp_size = has_warps ? choice->warp_size : 1,
                               .halvings = choice->halvings + choice->extra_halvings};
}

const adl_tuning *adl_last_tuning(void) {
    return last_tuning.row ? &last_tuning : NULL;
}
