/* Equalise an image's histogram: count its greys, sum the counts, and look each pixel up. */
#include "example.h"

#include <adl_example_equalise_kernels.h>

enum { WIDTH = 640, HEIGHT = 480, PIXELS = WIDTH * HEIGHT, GREYS = 256 };
static uint8_t dull[PIXELS], vivid[PIXELS];

static void equalise(adl_device *device, adl_span pixels) {
    adl_kernel *kernel = NULL;
    must(
        adl_kernel_get(device, ADL_KERNEL(.source = adl_equalise_cl, .name = "equalise"), &kernel));
    const adl_span counts = new_span(device, ADL_U32, GREYS, NULL);

    must(adl_histogram(pixels, counts, NULL));
    must(adl_scan(counts, counts, ADL_SCAN(.flags = ADL_INCLUSIVE)));
    must(adl_launch_1d(
        kernel, pixels.count, 0,
        ADL_ARGS(adl_arg_span(pixels), adl_arg_u64(pixels.count), adl_arg_buffer(counts.buffer))));

    adl_buffer_release(counts.buffer); /* safe while the work is in flight */
}

static void print_range(const char *when, const uint8_t *image) {
    int darkest = GREYS - 1, brightest = 0;
    for (size_t i = 0; i < PIXELS; i++) {
        if (image[i] < darkest) darkest = image[i];
        if (image[i] > brightest) brightest = image[i];
    }
    printf("%s, the greys run from %d to %d.\n", when, darkest, brightest);
}

int main(void) {
    /* A foggy, grainy slope. */
    for (uint32_t i = 0; i < PIXELS; i++)
        dull[i] = (uint8_t)(100 + i % WIDTH / 20 + random_below(16));
    adl_device *device = NULL;
    must(adl_device_default(&device));
    const adl_span pixels = new_span(device, ADL_U8, PIXELS, dull);

    equalise(device, pixels);

    must(adl_read(pixels, vivid));
    adl_buffer_release(pixels.buffer);
    print_range("Before", dull);
    print_range("After", vivid);

    uint64_t no_brighter[GREYS] = {0};
    for (size_t i = 0; i < PIXELS; i++) no_brighter[dull[i]]++;
    for (size_t grey = 1; grey < GREYS; grey++) no_brighter[grey] += no_brighter[grey - 1];
    for (size_t i = 0; i < PIXELS; i++) {
        expect(vivid[i] == 255 * no_brighter[dull[i]] / PIXELS, "a pixel is wrong");
    }
    return 0;
}
