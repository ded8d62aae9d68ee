/* The little that the examples share. Each exits at the first thing that goes wrong. */
#ifndef EXAMPLES_EXAMPLE_H
#define EXAMPLES_EXAMPLE_H

#include <adl/adl.h>

#include <stdio.h>
#include <stdlib.h>

static inline void expect(bool holds, const char *complaint) {
    if (holds) return;
    fprintf(stderr, "%s\n", complaint);
    exit(EXIT_FAILURE);
}

static inline void must(adl_status status) {
    expect(status == ADL_SUCCESS, adl_last_error());
}

/* The whole of a new buffer, with a copy of `data` unless that is NULL. */
static inline adl_span new_span(adl_device *device, adl_type type, size_t count, const void *data) {
    adl_buffer *buffer = NULL;
    must(adl_buffer_create_with(device, type, count, ADL_BUFFER(.data = data), &buffer));
    return adl_all(buffer);
}

/* The same numbers on every run, from Knuth's 64-bit linear congruential generator. */
static inline uint32_t random_below(uint32_t limit) {
    static uint64_t state;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((state >> 32) * limit >> 32);
}

#endif
