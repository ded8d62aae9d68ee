/* Finds the platforms and devices, describes them, and chooses one. */
#include "internal.h"
#include "text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Queries of extensions, which not every system's headers have. */
enum {
    COMPUTE_CAPABILITY_MAJOR_NV = 0x4000,
    COMPUTE_CAPABILITY_MINOR_NV = 0x4001,
    WAVEFRONT_WIDTH_AMD = 0x4043,
    SUB_GROUP_SIZES_INTEL = 0x4108,
    PCI_BUS_INFO_KHR = 0x410F,
    PLATFORM_NOT_FOUND_KHR = -1001
};

enum { MAX_PLATFORMS = 32, MAX_DEVICES = 256 };

/* Under the process's mutex. A search that finds nothing is made again, so that a driver's passing
 * fault is not remembered. */
static struct {
    size_t platform_count, device_count;
    cl_platform_id platform_ids[MAX_PLATFORMS];
    cl_device_id device_ids[MAX_DEVICES];
    adl_platform_info platforms[MAX_PLATFORMS];
    adl_device_info devices[MAX_DEVICES];
} found;

/* A run of questions to a device, or else a platform, that ends at the first error. */
typedef struct query {
    cl_platform_id platform;
    cl_device_id device;
    cl_int error;
} query;

static size_t ask(query *q, cl_uint what, void *answer, size_t room) {
    size_t size = 0;
    if (q->error) return 0;
    q->error = q->device ? clGetDeviceInfo(q->device, what, room, answer, &size)
                         : clGetPlatformInfo(q->platform, what, room, answer, &size);
    return q->error ? 0 : size;
}

static uint32_t ask_u32(query *q, cl_uint what) {
    cl_uint answer = 0;
    ask(q, what, &answer, sizeof answer);
    return answer;
}

static uint64_t ask_u64(query *q, cl_uint what) {
    cl_ulong answer = 0;
    ask(q, what, &answer, sizeof answer);
    return answer;
}

static const char *ask_text(query *q, cl_uint what) {
    const size_t size = ask(q, what, NULL, 0);
    char *padded = calloc(size + 1, 1);
    if (padded && size) ask(q, what, padded, size);
    const char *text = padded ? adl_trimmed(padded) : NULL;
    free(padded);
    if (!text) q->error = CL_OUT_OF_HOST_MEMORY;
    return text;
}

bool adl_device_has_extension(const adl_device_info *info, const char *name) {
    if (!info || !info->extensions || !name) return false;
    for (const char *word = info->extensions; *word; word += strspn(word, ADL_SPACES)) {
        const size_t length = strcspn(word, ADL_SPACES);
        if (length == strlen(name) && memcmp(word, name, length) == 0) return true;
        word += length;
    }
    return false;
}

static uint32_t ask_subgroup_sizes(query *q, const adl_device_info *info) {
    if (!adl_device_has_extension(info, "cl_khr_subgroup_ballot") ||
        !adl_device_has_extension(info, "cl_khr_subgroup_shuffle")) {
        return 0;
    }
    if (adl_device_has_extension(info, "cl_intel_required_subgroup_size")) {
        size_t sizes[32] = {0};
        const size_t count = ask(q, SUB_GROUP_SIZES_INTEL, sizes, sizeof sizes) / sizeof *sizes;
        uint32_t all = 0;
        for (size_t i = 0; i < count; i++) all |= (uint32_t)sizes[i];
        return all;
    }
    const bool amd = adl_device_has_extension(info, "cl_amd_device_attribute_query");
    return amd && info->kind == ADL_DEVICE_GPU ? ask_u32(q, WAVEFRONT_WIDTH_AMD) : 0;
}

static void ask_extensions(query *q, adl_device_info *info) {
    info->has_doubles = adl_device_has_extension(info, "cl_khr_fp64");
    info->has_int64_atomics = adl_device_has_extension(info, "cl_khr_int64_base_atomics");
    info->subgroup_sizes = ask_subgroup_sizes(q, info);
    if (adl_device_has_extension(info, "cl_nv_device_attribute_query")) {
        info->compute_capability = 10 * ask_u32(q, COMPUTE_CAPABILITY_MAJOR_NV);
        info->compute_capability += ask_u32(q, COMPUTE_CAPABILITY_MINOR_NV);
    }
    if (adl_device_has_extension(info, "cl_khr_pci_bus_info")) {
        query optional = *q; /* a virtual device may list it, and have no address */
        cl_uint pci[4] = {0};
        ask(&optional, PCI_BUS_INFO_KHR, pci, sizeof pci);
        info->pci_address = pci[0] << 16 | pci[1] << 8 | pci[2] << 3 | pci[3];
    }
}

/* A simulator claims every type at once, and runs on the CPU. */
static adl_device_kind kind_of(cl_device_type type) {
    if (type & CL_DEVICE_TYPE_CPU) return ADL_DEVICE_CPU;
    return type & CL_DEVICE_TYPE_GPU ? ADL_DEVICE_GPU : ADL_DEVICE_OTHER;
}

static cl_int describe(cl_device_id id, adl_device_info *info) {
    query q = {.device = id};
    *info = (adl_device_info){.index = SIZE_MAX};
    info->name = ask_text(&q, CL_DEVICE_NAME);
    info->vendor = ask_text(&q, CL_DEVICE_VENDOR);
    info->version = ask_text(&q, CL_DEVICE_VERSION);
    info->driver_version = ask_text(&q, CL_DRIVER_VERSION);
    info->extensions = ask_text(&q, CL_DEVICE_EXTENSIONS);
    info->global_memory = ask_u64(&q, CL_DEVICE_GLOBAL_MEM_SIZE);
    info->max_buffer_size = ask_u64(&q, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    info->cache_size = ask_u64(&q, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
    info->local_memory = ask_u64(&q, CL_DEVICE_LOCAL_MEM_SIZE);
    info->constant_memory = ask_u64(&q, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
    ask(&q, CL_DEVICE_MAX_WORK_GROUP_SIZE, &info->max_group_size, sizeof(size_t));
    info->kind = kind_of(ask_u64(&q, CL_DEVICE_TYPE));
    info->vendor_id = ask_u32(&q, CL_DEVICE_VENDOR_ID);
    info->compute_units = ask_u32(&q, CL_DEVICE_MAX_COMPUTE_UNITS);
    info->clock_mhz = ask_u32(&q, CL_DEVICE_MAX_CLOCK_FREQUENCY);
    info->has_denormals = ask_u64(&q, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_DENORM;
    info->shares_host_memory = ask_u32(&q, CL_DEVICE_HOST_UNIFIED_MEMORY);
    ask_extensions(&q, info);

    cl_platform_id platform = NULL;
    ask(&q, CL_DEVICE_PLATFORM, &platform, sizeof(cl_platform_id));
    for (size_t i = 0; i < found.platform_count; i++) {
        if (found.platform_ids[i] == platform) info->platform = &found.platforms[i];
    }
    return q.error || info->platform ? q.error : CL_INVALID_PLATFORM;
}

static void free_texts(const char *const *texts, size_t count) {
    for (size_t i = 0; i < count; i++) free((void *)texts[i]);
}

void adl_clear_device_info(adl_device_info *info) {
    const char *texts[] = {info->name, info->vendor, info->version, info->driver_version,
                           info->extensions};
    free_texts(texts, sizeof texts / sizeof *texts);
    *info = (adl_device_info){0};
}

static cl_int add_platform(cl_platform_id id) {
    query q = {.platform = id};
    const cl_uint questions[] = {CL_PLATFORM_NAME, CL_PLATFORM_VENDOR, CL_PLATFORM_VERSION,
                                 CL_PLATFORM_PROFILE, CL_PLATFORM_EXTENSIONS};
    enum { COUNT = sizeof questions / sizeof *questions };
    const char *texts[COUNT];
    for (size_t i = 0; i < COUNT; i++) texts[i] = ask_text(&q, questions[i]);
    if (q.error) {
        free_texts(texts, COUNT);
        return q.error;
    }
    found.platform_ids[found.platform_count] = id;
    found.platforms[found.platform_count++] =
        (adl_platform_info){texts[0], texts[1], texts[2], texts[3], texts[4]};
    return CL_SUCCESS;
}

static cl_int find_platforms(void) {
    cl_platform_id ids[MAX_PLATFORMS];
    cl_uint count = 0;
    cl_int error = clGetPlatformIDs(MAX_PLATFORMS, ids, &count);
    if (error) return error == PLATFORM_NOT_FOUND_KHR ? CL_SUCCESS : error;
    for (size_t i = 0; i < adl_smaller(count, MAX_PLATFORMS); i++) {
        size_t known = 0;
        while (known < found.platform_count && found.platform_ids[known] != ids[i]) known++;
        const cl_int failure = known < found.platform_count ? CL_SUCCESS : add_platform(ids[i]);
        if (failure) error = failure;
    }
    return error;
}

static cl_int find_devices(cl_platform_id platform) {
    cl_device_id ids[MAX_DEVICES];
    cl_uint count = 0;
    cl_int error = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &count);
    if (error) return error == CL_DEVICE_NOT_FOUND ? CL_SUCCESS : error;
    for (size_t i = 0; i < count && i < MAX_DEVICES && found.device_count < MAX_DEVICES; i++) {
        adl_device_info *info = &found.devices[found.device_count];
        const cl_int failure = describe(ids[i], info);
        if (failure) {
            adl_clear_device_info(info);
            error = failure;
        } else {
            info->index = found.device_count;
            found.device_ids[found.device_count++] = ids[i];
        }
    }
    return error;
}

/* Locks the list. A broken driver does not hide the others: an error is returned only if no device
 * was found. */
static cl_int lock_list(void) {
    adl_mutex_lock(adl_process_mutex());
    if (found.device_count) return CL_SUCCESS;
    cl_int error = find_platforms();
    for (size_t i = 0; i < found.platform_count; i++) {
        const cl_int failure = find_devices(found.platform_ids[i]);
        if (failure) error = failure;
    }
    return found.device_count ? CL_SUCCESS : error;
}

static void unlock_list(void) {
    adl_mutex_unlock(adl_process_mutex());
}

const adl_platform_info *adl_platform_at(size_t index) {
    lock_list();
    const adl_platform_info *info = index < found.platform_count ? &found.platforms[index] : NULL;
    unlock_list();
    return info;
}

const adl_device_info *adl_device_at(size_t index) {
    lock_list();
    const adl_device_info *info = index < found.device_count ? &found.devices[index] : NULL;
    unlock_list();
    return info;
}

cl_int adl_describe_device(cl_device_id id, adl_device_info *info) {
    cl_int error = lock_list();
    if (!error) error = describe(id, info);
    for (size_t i = 0; i < found.device_count; i++) {
        if (found.device_ids[i] == id) info->index = i;
    }
    unlock_list();
    return error;
}

static bool contains(const char *text, const char *lower_case) {
    for (; *text; text++) {
        size_t at = 0;
        while (lower_case[at] && (char)tolower((unsigned char)text[at]) == lower_case[at]) at++;
        if (!lower_case[at]) return true;
    }
    return false;
}

static bool matches(const adl_device_info *info, const char *selector) {
    if (!*selector) return true;
    if (strcmp(selector, "gpu") == 0) return info->kind == ADL_DEVICE_GPU;
    if (strcmp(selector, "cpu") == 0) return info->kind == ADL_DEVICE_CPU;
    char *end = NULL;
    const long index = strtol(selector, &end, 10);
    /* A number that is too large for an index is a model's, such as 4090. */
    if (!*end && index < MAX_DEVICES) return index == (long)info->index;
    return contains(info->name, selector) || contains(info->platform->name, selector);
}

static uint64_t merit(const adl_device_info *info) {
    uint64_t rank = info->kind == ADL_DEVICE_CPU ? 0 : 1;
    if (info->kind == ADL_DEVICE_GPU) rank = info->shares_host_memory ? 2 : 3;
    return (rank << 48) + (uint64_t)info->compute_units * (info->clock_mhz + 1);
}

static adl_status fail_to_match(const char *call, const char *origin, const char *selector) {
    adl_fail(ADL_E_NO_DEVICE, "%s: no device matches %s \"%s\"; the devices are", call, origin,
             selector);
    for (size_t i = 0; i < found.device_count; i++) {
        adl_fail(ADL_E_NO_DEVICE, "%s%s %zu: %s (%s)", adl_last_error(), i ? "," : "", i,
                 found.devices[i].name, found.devices[i].platform->name);
    }
    return ADL_E_NO_DEVICE;
}

static adl_status choose(const char *call, const char *origin, char *selector, cl_device_id *id) {
    if (!found.device_count) {
        return adl_fail(ADL_E_NO_DEVICE,
                        "%s: %s; install your GPU's OpenCL driver, or PoCL to run on the CPU "
                        "(pocl-opencl-icd on Debian and Ubuntu)",
                        call,
                        found.platform_count ? "the installed OpenCL drivers have no devices"
                                             : "no OpenCL driver was found");
    }
    for (char *at = selector; *at; at++) *at = (char)tolower((unsigned char)*at);
    const adl_device_info *best = NULL;
    for (size_t i = 0; i < found.device_count; i++) {
        const adl_device_info *info = &found.devices[i];
        if (matches(info, selector) && (!best || merit(info) > merit(best))) best = info;
    }
    if (!best) return fail_to_match(call, origin, selector);
    *id = found.device_ids[best->index];
    return ADL_SUCCESS;
}

adl_status adl_choose_device(const char *call, const char *selector, cl_device_id *id) {
    const bool given = selector && selector[strspn(selector, ADL_SPACES)];
    if (!given) selector = getenv("ADL_DEVICE");
    char *trimmed = adl_trimmed(selector ? selector : "");
    if (!trimmed) return adl_fail_host_memory(call);
    adl_status status = adl_check_cl(call, "listing the devices", lock_list());
    if (!status) status = choose(call, given ? "the selector" : "ADL_DEVICE", trimmed, id);
    unlock_list();
    free(trimmed);
    return status;
}
