/* Write your own kernel, give it parameters through a const buffer, and time it on the device. */
#include "example.h"

#include <adl_example_own_kernel_kernels.h> /* own_kernel.cl as a string; .path takes a file */

/* As in own_kernel.cl. */
typedef struct line {
    float slope, offset;
} line;

enum { COUNT = 1 << 20 };
static float values[COUNT];

/* A launch sees what was written last before it, so neither call waits for the device. */
static void apply(adl_kernel *kernel, adl_buffer *data, adl_const_buffer *parameters, line f) {
    must(adl_const_buffer_write(parameters, &f, sizeof f));
    must(adl_launch_1d(
        kernel, COUNT, 0,
        ADL_ARGS(adl_arg_buffer(data), adl_arg_u64(COUNT), adl_arg_const(parameters))));
}

int main(void) {
    adl_device *device = NULL;
    adl_kernel *kernel = NULL;
    adl_const_buffer *parameters = NULL;
    adl_stopwatch *stopwatch = NULL;
    must(adl_device_open(NULL, &device));
    must(adl_kernel_get(device,
                        ADL_KERNEL(.source = adl_own_kernel_cl, .name = "apply_line"), &kernel));
    must(adl_const_buffer_create(device, sizeof(line), &parameters));
    must(adl_stopwatch_create(ADL_STOPWATCH(.device = device), &stopwatch));

    for (size_t i = 0; i < COUNT; i++) values[i] = (float)i;
    const adl_span data = new_span(device, ADL_F32, COUNT, values);
    apply(kernel, data.buffer, parameters, (line){1, 0}); /* a first launch is slow: warm up */

    must(adl_stopwatch_start(stopwatch));
    apply(kernel, data.buffer, parameters, (line){2, 1});
    must(adl_stopwatch_split(stopwatch, "2x + 1"));
    apply(kernel, data.buffer, parameters, (line){3, -5});
    must(adl_stopwatch_split(stopwatch, "3x - 5"));

    for (size_t i = 0; i < adl_stopwatch_split_count(stopwatch); i++) {
        const adl_interval *interval = NULL;
        must(adl_stopwatch_split_at(stopwatch, i, &interval));
        printf("%s took %.1f us: %.1f GB/s.\n", interval->name, interval->seconds * 1e6,
               2 * sizeof values / interval->seconds / 1e9);
    }
    must(adl_read(data, values));
    for (size_t i = 0; i < COUNT; i++) expect(values[i] == 6 * (float)i - 2, "a value is wrong");

    adl_stopwatch_release(stopwatch);
    adl_const_buffer_release(parameters);
    adl_buffer_release(data.buffer);
    adl_device_close(device);
    return 0;
}
