/* Colour maps, palettes for categories, and the colours of the canvas. */
#pragma once

#include <glib.h>

typedef guint32 CopColour; /* 0xRRGGBB, in sRGB */

/* A cell is stored as a shade: an index into a colour map, whose last entry marks missing values.
 */
#define COP_N_SHADES 256
#define COP_SHADE_HIGHEST 254
#define COP_SHADE_MISSING 255

typedef enum {
    COP_COLOUR_MAP_SEQUENTIAL,
    COP_COLOUR_MAP_DIVERGING,
    COP_COLOUR_MAP_PURPLE_ORANGE,
    COP_COLOUR_MAP_BLUE_BLACK_YELLOW,
    COP_COLOUR_MAP_GREEN_BLACK_RED,
    COP_COLOUR_MAP_BLACK_YELLOW,
    COP_COLOUR_MAP_WHITE_BLUE,
    COP_COLOUR_MAP_WHITE_RED,
    COP_COLOUR_MAP_WHITE_BLACK,
    COP_N_COLOUR_MAPS,
} CopColourMap;

typedef struct {
    CopColour background, faint, text, dim_text, line, accent;
} CopTheme;

extern const CopTheme cop_light_theme;
extern const CopTheme cop_dark_theme;

/* Lightness changes in equal steps of Oklab, so that the map reads without telling hues apart. */
void cop_colour_map_fill(CopColourMap map, CopColour colours[COP_N_SHADES]);

/* Sets `map` to the one that --color-map calls `name`, or returns FALSE, as for "auto". */
gboolean cop_colour_map_find(const char *name, CopColourMap *map);

/* The colour `fraction` of the way from one to the other. */
CopColour cop_colour_mix(CopColour from, CopColour to, double fraction);

/* Reads "#rrggbb". */
gboolean cop_colour_parse(const char *text, CopColour *colour);

/* Both repeat once `index` passes the end of their palette. */
CopColour cop_cluster_colour(gint64 index);
CopColour cop_category_colour(guint index);

/* Returns black or white, whichever reads better on `background`. */
CopColour cop_colour_for_text_on(CopColour background);

/* Channel 0 is red, 1 green and 2 blue; the result is from 0 to 1. */
static inline double cop_colour_channel(CopColour colour, int channel)
{
    return (double)((colour >> (16 - 8 * channel)) & 0xff) / 255;
}
