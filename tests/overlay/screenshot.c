#include "screenshot.h"

#include "support/harness.h"

#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNG
#include <stb_image.h>

double take_screenshot(const char *path, int width, int height) {
    int found_width = 0, found_height = 0;
    uint8_t *rgb = stbi_load(path, &found_width, &found_height, NULL, 3);
    assert_non_null(rgb);
    assert_int_equal(found_width, width);
    assert_int_equal(found_height, height);

    const int x = width * 955 / 1000, top = height * 35 / 100, bottom = height * 6 / 10;
    int change = 0, light = 0;
    for (int y = top; y < bottom; y++) {
        for (int channel = 0; channel < 3; channel++) {
            const int at = 3 * (y * width + x) + channel;
            change += abs(rgb[at] - rgb[at + 3 * width]);
            light += rgb[at];
        }
    }
    stbi_image_free(rgb);
    assert_true(light > 250 * (bottom - top)); /* or the background would pass for order */
    assert_int_equal(remove(path), 0);
    return (double)change / (bottom - top);
}
