#include "stand_in_fixture.h"

#include "adl_test_stand_in_kernels.h"

#include <stdlib.h>
#include <string.h>

static path cache;

int begin_stand_in(void **state) {
    (void)state;
    cache = make_folder();
    setenv("ADL_CACHE_DIR", cache.text, 1);
    disguise = (spy_disguise){.extensions = "cl_nv_device_attribute_query",
                              .build_log = "",
                              .binary = strchr(adl_features_ptx, '\n') /* past the #line */};
    stand_in = (stand_in_state){.capability = SPY_CAPABILITY};
    seen.source_builds = 0;
    return 0;
}

int end_stand_in(void **state) {
    (void)state;
    remove_folder(&cache);
    free(stand_in.ptx);
    assert_int_equal(stand_in.live_objects, 0);
    assert_int_equal(stand_in.primary.references, 0);
    assert_int_equal(seen.live_contexts, 0);
    assert_true(!stand_in.pushes && !stand_in.relaxed);
    return 0;
}

adl_device *open_card(void) {
    adl_device *device = NULL;
    assert_ok(adl_device_open(ADL_DEVICE(.selector = "cuda:0"), &device));
    return device;
}

adl_status get_feature(adl_device *device, const char *name, adl_kernel **kernel) {
    return adl_kernel_get(device, ADL_KERNEL(.source = "features", .name = name), kernel);
}

uint64_t last_argument(size_t index) {
    return *(const uint64_t *)stand_in.launch.arguments[index];
}
