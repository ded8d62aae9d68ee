#include "common/flat.h"

enum {
    GROUP_SIZE = 256,
    LONG_RUN = 16384,
    SHORT_RUN = ADL_SHORT_RUN / 16 /* leaves each place the turns of a binary search */
};

adl_flat_step adl_flat_kernel(adl_call *call, adl_program program, const char *name,
                              const uint32_t items[ADL_ROW_COUNT]) {
    const bool alone = call->tuning.row == ADL_ROW_CPU;
    const uint32_t run = call->tuning.short_loops ? SHORT_RUN : LONG_RUN;
    program.threads = alone ? 1 : adl_call_items(call, GROUP_SIZE);

    const uint32_t tile = alone ? run : program.threads * items[call->tuning.row];
    adl_define(&program, "ITEMS", items[call->tuning.row]);
    adl_define(&program, "TILE", tile);
    return (adl_flat_step){adl_call_kernel(call, &program, name), tile};
}

void adl_flat_launch(adl_call *call, adl_flat_step flat, size_t count, const adl_arg *args,
                     size_t arg_count) {
    adl_call_launch(call, flat.step, adl_ceil_div(count, flat.tile), args, arg_count);
}
