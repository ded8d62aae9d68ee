/* Puts a scene on the desktop. */
#ifndef OVERLAY_SCREEN_H
#define OVERLAY_SCREEN_H

#include "scene.h"

#include <SDL.h>

/* It starts zeroed. */
typedef struct screen {
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_Texture *texture;
    scene scene;
} screen;

/* A size of 0 suits the desktop. Close the screen even if this fails. */
adl_status screen_open(screen *shown, int width, int height);
void screen_close(screen *shown);

adl_status screen_show(screen *shown, const report *results, const view *wanted);

#endif
