#include "peers/cuda.cuh"

#if __has_include(<cub/device/device_merge.cuh>)
#include <cub/device/device_merge.cuh>

adl_status cub_merge(call *work) {
    uint32_t *left = array(work, INPUT), *right = array(work, SECOND), *out = array(work, OUTPUT);
    return on_u32(work, [&](void *scratch, size_t &bytes) {
        if (!work->at[VALUES].type)
            return cub::DeviceMerge::MergeKeys(scratch, bytes, left, length(work), right,
                                               length(work, SECOND), out);
        return cub::DeviceMerge::MergePairs(scratch, bytes, left, array(work, VALUES), length(work),
                                            right, array(work, SECOND_VALUES), length(work, SECOND),
                                            out, array(work, VALUES_OUT));
    });
}
#else
adl_status cub_merge(call *) {
    return adl_fail(ADL_E_UNSUPPORTED, "this CUB has no merge");
}
#endif
