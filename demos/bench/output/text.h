/* Figures as people read them. Each text is a value: printf("%s", seconds_text(t).chars). */
#ifndef BENCH_OUTPUT_TEXT_H
#define BENCH_OUTPUT_TEXT_H

#include <adl/device.h>

ADL_BEGIN_C

typedef struct text {
    char chars[256];
} text;

/* Cuts what does not fit, and turns control characters and broken UTF-8 into '?'. */
text text_of(const char *format, ...) ADL_PRINTF(1, 2);

/* To three significant digits: "0.0123", "45.6", "7890". */
text number_text(double number);
/* "12.3 us" */
text seconds_text(double seconds);
/* "4.56 G" */
text rate_text(double per_second);
/* "2^24" or "1000"; as bytes, "16 MiB" or "1000 B". */
text size_text(uint64_t size, bool in_bytes);
/* A path without its folders. */
text file_title(const char *path);
/* "0000:3b:00.0" */
text pci_name(const adl_device_info *device);

ADL_END_C

#endif
