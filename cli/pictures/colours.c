#include "cli/pictures/colours.h"

#include <math.h>
#include <stdio.h>

static struct colour colour_of(const double channels[3])
{
    struct colour colour;
    snprintf(colour.text, sizeof colour.text, "#%02x%02x%02x", (uint8_t)lround(channels[0]),
             (uint8_t)lround(channels[1]), (uint8_t)lround(channels[2]));
    return colour;
}

static struct colour mix(uint32_t from, uint32_t to, double part)
{
    double channels[3];
    for (int i = 0; i < 3; i++)
        channels[i] = (from >> (16 - 8 * i) & 255) * (1 - part) + (to >> (16 - 8 * i) & 255) * part;
    return colour_of(channels);
}

struct colour colour_of_hue(int hue)
{
    const double lightness = 0.79, swing = 0.66 * (1 - lightness), offsets[3] = {0, 8, 4};
    double channels[3];
    for (int i = 0; i < 3; i++) {
        double turn = fmod(offsets[i] + hue / 30.0, 12);
        channels[i] = 255 * (lightness - swing * fmax(-1, fmin(fmin(turn - 3, 9 - turn), 1)));
    }
    return colour_of(channels);
}

struct colour colour_of_heat(double heat)
{
    return mix(0xe4e6eb, heat > 0 ? 0xf86a5a : 0x58a2f5, fmin(1, fabs(heat)));
}

struct colour colour_of_share(double share)
{
    return mix(0xfffaf3, 0xfb9a4b, sqrt(fmin(1, fabs(share))));
}
