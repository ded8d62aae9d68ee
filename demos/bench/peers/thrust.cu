// What CUB leaves to Thrust. None of these takes scratch.
#include "peers/cuda.cuh"

#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>
#include <thrust/gather.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/scatter.h>
#include <thrust/sequence.h>

namespace {

// Calls `algorithm(policy, first, last)` on the input, and turns exceptions into statuses.
template <typename Algorithm> adl_status on_input(call *work, Algorithm algorithm) {
    if (work->at[INPUT].type != ADL_U32) return lacks_types(work);
    try {
        algorithm(thrust::cuda::par_nosync, array(work, INPUT),
                  array(work, INPUT) + work->at[INPUT].count);
        return ADL_SUCCESS;
    } catch (const std::exception &error) {
        return adl_fail(ADL_E_DRIVER, "%s", error.what());
    }
}

} // namespace

adl_status thrust_sequence(call *work) {
    return on_input(
        work, [](auto policy, auto first, auto last) { thrust::sequence(policy, first, last); });
}

adl_status thrust_gather(call *work) {
    uint32_t *indices = array(work, SECOND);
    return on_input(work, [&](auto policy, auto first, auto last) {
        thrust::gather(policy, indices, indices + (last - first), first, array(work, OUTPUT));
    });
}

adl_status thrust_scatter(call *work) {
    return on_input(work, [&](auto policy, auto first, auto last) {
        thrust::scatter(policy, first, last, array(work, SECOND), array(work, OUTPUT));
    });
}

adl_status thrust_search(call *work) {
    uint32_t *needles = array(work, SECOND);
    return on_input(work, [&](auto policy, auto first, auto last) {
        thrust::lower_bound(policy, first, last, needles, needles + work->at[SECOND].count,
                            array(work, OUTPUT));
    });
}

adl_status thrust_cell_table(call *work) {
    const thrust::counting_iterator<uint32_t> cells(0);
    return on_input(work, [&](auto policy, auto first, auto last) {
        thrust::lower_bound(policy, first, last, cells, cells + length(work, OUTPUT),
                            array(work, OUTPUT));
    });
}
