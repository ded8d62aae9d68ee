/* The whole frame: the overlay, the picture, the charts and the keys. */
#ifndef OVERLAY_SCENE_H
#define OVERLAY_SCENE_H

#include "canvas.h"
#include "report.h"

/* What the user has asked for, which the report may not have caught up with. */
typedef struct view {
    settings settings;
    float steps; /* that the picture has taken */
    bool paused;
    label notice;
    bool notice_is_error;
} view;

/* It starts zeroed. */
typedef struct scene {
    canvas canvas;
    /* The picture is the slow part, so it stays on the canvas until one of these changes. */
    struct {
        size_t serial;
        float steps, height;
    } drawn;
} scene;

/* In pixels, at least MIN_WIDTH by MIN_HEIGHT; `density` of them make one of the desktop's points.
 */
adl_status scene_resize(scene *frame, int width, int height, float density);
void scene_release(scene *frame);

void scene_draw(scene *frame, const report *results, const view *wanted);

/* Whether the report is of the setting that is wanted. */
bool is_current(const report *results, const view *wanted);

/* The steps from noise to order. */
float step_count(const report *results);

#endif
