// What the CUDA adapters share.
#pragma once

#include "peers/peers.h"

#include <climits>
#include <cuda_runtime.h>

inline adl_status status_of(cudaError_t error) {
    if (error == cudaSuccess) return ADL_SUCCESS;
    cudaGetLastError(); // or the next call would report it again
    return adl_fail(error == cudaErrorMemoryAllocation ? ADL_E_MEMORY : ADL_E_DRIVER, "CUDA: %s",
                    cudaGetErrorString(error));
}

template <typename Element = uint32_t> Element *array(const call *work, column_name name) {
    return static_cast<Element *>(work->at[name].address);
}

// CUB is fastest with 32-bit counts, so it is compiled for those alone.
inline int length(const call *work, column_name name = INPUT) {
    return static_cast<int>(work->at[name].count);
}

// Runs `algorithm(scratch, bytes)`. The first, untimed run asks it for its scratch and allocates.
template <typename Algorithm> adl_status with_scratch(call *work, Algorithm algorithm) {
    if (work->task->size > INT_MAX)
        return adl_fail(ADL_E_UNSUPPORTED, "not built for 2^31 elements or more");
    const operand &scratch = work->spares[0];
    size_t bytes = scratch.count;
    if (!scratch.home) {
        adl_status status = status_of(algorithm(nullptr, bytes));
        if (status == ADL_SUCCESS) status = take_spare(work, 0, &CUDA_MEMORY, ADL_U8, ++bytes);
        if (status != ADL_SUCCESS) return status;
    }
    return status_of(algorithm(scratch.address, bytes));
}

// The same, for the algorithms that are compiled for u32 alone.
template <typename Algorithm> adl_status on_u32(call *work, Algorithm algorithm) {
    const adl_type values = work->at[VALUES].type;
    if (work->at[INPUT].type != ADL_U32 || (values && values != ADL_U32)) return lacks_types(work);
    return with_scratch(work, algorithm);
}
