/* The colours of pictures that no style sheet reaches. flame_canvas.js has the same for its light theme. */
#ifndef CLI_PICTURES_COLOURS_H
#define CLI_PICTURES_COLOURS_H

#include <stdint.h>

/* "#rrggbb", returned by value. */
struct colour {
    char text[8];
};

/* A pale colour. The hue is in degrees. */
struct colour colour_of_hue(int hue);

/* From blue at -1, through grey, to red at 1. */
struct colour colour_of_heat(double heat);

/* From nearly white at 0 to orange at 1. */
struct colour colour_of_share(double share);

#endif
