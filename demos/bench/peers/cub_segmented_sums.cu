#include "peers/cuda.cuh"

#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

namespace {

struct segment_of {
    uint32_t length;
    __host__ __device__ uint32_t operator()(uint32_t index) const {
        return index / length;
    }
};

} // namespace

// CUB scans by keys, not by offsets. Even segments' keys can be worked out instead of read.
adl_status cub_segmented_scan(call *work) {
    const segment_of segment{static_cast<uint32_t>(work->task->parameter)};
    if (segment.length == 0) return adl_fail(ADL_E_UNSUPPORTED, "it has no scan by offsets");
    const auto keys =
        thrust::make_transform_iterator(thrust::counting_iterator<uint32_t>(0), segment);
    return on_u32(work, [&](void *scratch, size_t &bytes) {
        return cub::DeviceScan::ExclusiveSumByKey(scratch, bytes, keys, array(work, INPUT),
                                                  array(work, OUTPUT), length(work));
    });
}

adl_status cub_segmented_reduce(call *work) {
    const uint32_t *offsets = array(work, OFFSETS);
    return on_u32(work, [&](void *scratch, size_t &bytes) {
        return cub::DeviceSegmentedReduce::Sum(scratch, bytes, array(work, INPUT),
                                               array(work, OUTPUT), length(work, OUTPUT), offsets,
                                               offsets + 1);
    });
}
