#include "ui/tui/term/palette.h"

#include <curses.h>
#include <math.h>

#define DEFAULT_COLOUR (-1)
#define FIRST_OF_CUBE 16 /* those before it are the user's to choose */
#define FIRST_GREY 232
#define DIM_COLOUR TUI_RGB(0x808080)
#define CACHE_SIZE 1021

static int n_colours; /* 0 if there are none, or none are wanted */

void tui_palette_start(void)
{
    const char *refusal = g_getenv("NO_COLOR");
    gboolean is_usable =
        !(refusal && *refusal) && has_colors() && start_color() == OK && use_default_colors() == OK;
    n_colours = is_usable ? COLORS : 0;
}

gboolean tui_palette_has_colour(void)
{
    return n_colours > 0;
}

gboolean tui_palette_is_rich(void)
{
    return n_colours >= 256;
}

static CopColour colour_of_index(int index)
{
    static const CopColour levels[] = {0, 95, 135, 175, 215, 255};
    if (index >= FIRST_GREY)
        return (8 + 10 * (index - FIRST_GREY)) * 0x010101;
    index -= FIRST_OF_CUBE;
    return levels[index / 36] << 16 | levels[index / 6 % 6] << 8 | levels[index % 6];
}

/* Another hue would put stripes into a smooth map, and a grey would pass for a missing value. */
static double measure_difference(CopColour wanted, CopColour offered)
{
    double luma[2], u[2], v[2];
    for (int i = 0; i < 2; i++) {
        CopColour colour = i == 0 ? wanted : offered;
        double red = cop_colour_channel(colour, 0), blue = cop_colour_channel(colour, 2);
        luma[i] = 0.299 * red + 0.587 * cop_colour_channel(colour, 1) + 0.114 * blue;
        u[i] = 0.564 * (blue - luma[i]);
        v[i] = 0.713 * (red - luma[i]);
    }
    double chroma = pow(hypot(u[0], v[0]) - hypot(u[1], v[1]), 2);
    double hue = pow(u[0] - u[1], 2) + pow(v[0] - v[1], 2) - chroma;
    gboolean is_bleached = hypot(u[1], v[1]) < 0.01 && hypot(u[0], v[0]) > 0.08;
    return pow(luma[0] - luma[1], 2) + chroma + 4 * hue + is_bleached;
}

static int find_nearest_of_256(CopColour colour)
{
    static struct {
        CopColour colour;
        int index;
    } cache[CACHE_SIZE];
    guint slot = colour % CACHE_SIZE;
    if (cache[slot].colour != colour) {
        double least = INFINITY;
        for (int index = FIRST_OF_CUBE; index < 256; index++) {
            double difference = measure_difference(colour, colour_of_index(index));
            if (difference < least) {
                least = difference;
                cache[slot].index = index;
            }
        }
        cache[slot].colour = colour;
    }
    return cache[slot].index;
}

/* Never black or white, one of which is the background. */
static int find_nearest_of_8(CopColour colour)
{
    double low = 1, high = 0;
    for (int channel = 0; channel < 3; channel++) {
        low = fmin(low, cop_colour_channel(colour, channel));
        high = fmax(high, cop_colour_channel(colour, channel));
    }
    int index = 0;
    for (int channel = 0; channel < 3; channel++)
        index |= (cop_colour_channel(colour, channel) > 0.45 * low + 0.55 * high) << channel;
    return high - low < 0.1 ? DEFAULT_COLOUR : index;
}

static int find_nearest(CopColour colour)
{
    if (colour == 0)
        return DEFAULT_COLOUR;
    /* A direct-colour terminal takes RGB, but keeps the lowest numbers for its named colours. */
    if (n_colours > 0xffffff)
        return (int)MAX(colour & 0xffffff, 0x100);
    return tui_palette_is_rich() ? find_nearest_of_256(colour) : find_nearest_of_8(colour);
}

void tui_palette_use(TuiStyle style)
{
    attr_t attributes = (style.bold ? A_BOLD : 0) | (style.reverse ? A_REVERSE : 0) |
                        (style.underline ? A_UNDERLINE : 0);
    if (style.dim && tui_palette_is_rich())
        style.ink = DIM_COLOUR;
    else if (style.dim)
        attributes |= A_DIM;
    int pair = 0;
    if (n_colours > 0 && (style.ink || style.paper))
        pair = alloc_pair(find_nearest(style.ink), find_nearest(style.paper));
    pair = MAX(pair, 0);
    wattr_set(stdscr, attributes, 0, &pair);
}
