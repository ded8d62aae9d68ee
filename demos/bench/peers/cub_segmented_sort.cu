#include "peers/cub_sort.cuh"

#include <cub/device/device_segmented_sort.cuh>

adl_status cub_segmented_sort(call *work) {
    if (work->at[INPUT].type != ADL_U32 || work->at[VALUES].type) return lacks_types(work);
    const int *offsets = array<int>(work, OFFSETS);
    return with_double_buffers<uint32_t>(
        work, work->at[INPUT], [&](void *scratch, size_t &bytes, auto &keys, auto &) {
            return cub::DeviceSegmentedSort::SortKeys(scratch, bytes, keys, length(work),
                                                      length(work, OFFSETS) - 1, offsets,
                                                      offsets + 1);
        });
}
