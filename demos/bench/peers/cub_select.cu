#include "peers/cuda.cuh"

#include <cub/device/device_partition.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_select.cuh>
#include <cuda/std/functional>

namespace {

struct below {
    uint32_t limit;
    __host__ __device__ bool operator()(uint32_t x) const {
        return x < limit;
    }
};

below predicate(const call *work) {
    return {static_cast<uint32_t>(work->task->parameter)};
}

} // namespace

adl_status cub_select(call *work) {
    return on_u32(work, [&](void *scratch, size_t &bytes) {
        return cub::DeviceSelect::If(scratch, bytes, array(work, INPUT), array(work, OUTPUT),
                                     array(work, FOUND), length(work), predicate(work));
    });
}

adl_status cub_partition(call *work) {
    return on_u32(work, [&](void *scratch, size_t &bytes) {
        return cub::DevicePartition::If(scratch, bytes, array(work, INPUT), array(work, OUTPUT),
                                        array(work, FOUND), length(work), predicate(work));
    });
}

adl_status cub_runs(call *work) {
    uint32_t *keys = array(work, INPUT), *keys_out = array(work, OUTPUT);
    uint32_t *results = array(work, VALUES_OUT), *found = array(work, FOUND);
    return on_u32(work, [&](void *scratch, size_t &bytes) {
        if (work->at[VALUES].type)
            return cub::DeviceReduce::ReduceByKey(scratch, bytes, keys, keys_out,
                                                  array(work, VALUES), results, found,
                                                  cuda::std::plus<>(), length(work));
        if (results)
            return cub::DeviceRunLengthEncode::Encode(scratch, bytes, keys, keys_out, results,
                                                      found, length(work));
        return cub::DeviceSelect::Unique(scratch, bytes, keys, keys_out, found, length(work));
    });
}
