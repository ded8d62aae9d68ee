/* Reads the demo's pictures. */
#ifndef TESTS_OVERLAY_SCREENSHOT_H
#define TESTS_OVERLAY_SCREENSHOT_H

/* Fails the test unless the PNG has this size, and removes it. Returns how much the colour changes
 * from pixel to pixel down the picture's last column: little once it is sorted, and much before. */
double take_screenshot(const char *path, int width, int height);

enum { SMOOTH = 8, NOISY = 20 };

#endif
