/* Which row of tuning a device runs, and how its kernels reach a warp. */
#ifndef ADL_PRIMITIVES_TUNING_H
#define ADL_PRIMITIVES_TUNING_H

#include <adl/primitive.h>

/* From the fastest to the plainest. */
typedef enum adl_row {
    ADL_ROW_NVIDIA, /* tiles learn their offsets by look-back */
    ADL_ROW_GPU,    /* the same tiles; no work-group ever waits for another */
    ADL_ROW_CPU,    /* a work-item to a long run, in work-groups of one */
    ADL_ROW_COUNT
} adl_row;

typedef enum adl_warp { ADL_WARP_PTX, ADL_WARP_SUBGROUP, ADL_WARP_LOCAL, ADL_WARP_COUNT } adl_warp;

typedef struct adl_choice {
    adl_row row;
    adl_warp warp;
    uint32_t warp_size;
    uint32_t halvings;       /* of every tile of the plan */
    uint32_t extra_halvings; /* the most of any one, beyond those */
    bool forced;
    /* The driver silently ends a work-item's loops after 65,535 turns in all, so a plan must give
     * none more than ADL_SHORT_RUN elements to visit. */
    bool short_loops;
} adl_choice;

enum { ADL_SHORT_RUN = 4096 };

/* The device's own tuning, or the one that ADL_TUNING and ADL_WARP force. */
adl_status adl_tuning_choose(const adl_device_info *device, adl_choice *choice);

/* Moves on to the next plainer row, unless there is none or the choice was forced. */
bool adl_tuning_give_way(adl_choice *choice);

/* Makes the choice this thread's adl_last_tuning. */
void adl_tuning_report(const adl_choice *choice);

const char *adl_row_name(adl_row row);

#endif
