#include "ui/scene/colour.h"

#include <math.h>
#include <stdlib.h>

#define GREY 0x8c8c8c
#define AMBER 0xe69f00
#define N_STOPS 5

const CopTheme cop_light_theme = {
    .background = 0xffffff,
    .faint = 0xe4e5e8,
    .text = 0x2e3136,
    .dim_text = 0x6b7078,
    .line = 0x565b63,
    .accent = 0x1c71d8,
};

const CopTheme cop_dark_theme = {
    .background = 0x1e1e1e,
    .faint = 0x3a3b3e,
    .text = 0xe8e8ea,
    .dim_text = 0xa0a3a8,
    .line = 0xb4b7bc,
    .accent = 0x78aeed,
};

/* A colour in the polar form of Oklab; the hue is in degrees. */
typedef struct {
    double lightness, chroma, hue;
} Stop;

static const Stop violet_to_yellow[N_STOPS] = {
    {0.28, 0.125, 312}, {0.44, 0.105, 268}, {0.60, 0.098, 192},
    {0.76, 0.165, 144}, {0.92, 0.175, 103},
};

static const Stop white_to_blue[N_STOPS] = {
    {0.97, 0.000, 235}, {0.83, 0.060, 238}, {0.69, 0.108, 243},
    {0.55, 0.132, 250}, {0.41, 0.125, 257},
};

static const Stop white_to_red[N_STOPS] = {
    {0.97, 0.000, 55}, {0.83, 0.080, 48}, {0.69, 0.145, 37}, {0.55, 0.175, 27}, {0.41, 0.150, 18},
};

static const Stop white_to_purple[N_STOPS] = {
    {0.97, 0.000, 295}, {0.83, 0.050, 295}, {0.69, 0.095, 298},
    {0.55, 0.140, 301}, {0.41, 0.160, 304},
};

static const Stop white_to_orange[N_STOPS] = {
    {0.97, 0.000, 80}, {0.83, 0.110, 74}, {0.69, 0.150, 62}, {0.55, 0.132, 54}, {0.41, 0.100, 50},
};

static const Stop white_to_black[N_STOPS] = {
    {0.98, 0, 0}, {0.78, 0, 0}, {0.58, 0, 0}, {0.38, 0, 0}, {0.18, 0, 0},
};

static const Stop black_to_blue[N_STOPS] = {
    {0.16, 0.000, 255}, {0.33, 0.080, 252}, {0.50, 0.125, 248},
    {0.67, 0.140, 240}, {0.84, 0.095, 228},
};

static const Stop black_to_yellow[N_STOPS] = {
    {0.16, 0.000, 95}, {0.33, 0.060, 95}, {0.50, 0.100, 97}, {0.67, 0.137, 99}, {0.84, 0.172, 101},
};

static const Stop black_to_green[N_STOPS] = {
    {0.16, 0.000, 145}, {0.28, 0.075, 145}, {0.40, 0.120, 145},
    {0.52, 0.160, 145}, {0.64, 0.195, 145},
};

static const Stop black_to_red[N_STOPS] = {
    {0.16, 0.000, 28}, {0.28, 0.095, 28}, {0.40, 0.155, 28}, {0.52, 0.205, 28}, {0.64, 0.245, 28},
};

static const Stop embers[N_STOPS] = {
    {0.14, 0.030, 285}, {0.345, 0.150, 308}, {0.55, 0.175, 358},
    {0.755, 0.150, 40}, {0.96, 0.085, 105},
};

static const struct {
    const char *name;
    const Stop *rising, *falling; /* from the middle, if there are both */
    CopColour missing;
} maps[COP_N_COLOUR_MAPS] = {
    [COP_COLOUR_MAP_SEQUENTIAL] = {"violet-yellow", violet_to_yellow, NULL, GREY},
    [COP_COLOUR_MAP_DIVERGING] = {"blue-red", white_to_red, white_to_blue, GREY},
    [COP_COLOUR_MAP_PURPLE_ORANGE] = {"purple-orange", white_to_orange, white_to_purple, GREY},
    [COP_COLOUR_MAP_BLUE_BLACK_YELLOW] = {"blue-black-yellow", black_to_yellow, black_to_blue,
                                          GREY},
    [COP_COLOUR_MAP_GREEN_BLACK_RED] = {"green-black-red", black_to_red, black_to_green, GREY},
    [COP_COLOUR_MAP_BLACK_YELLOW] = {"black-yellow", embers, NULL, GREY},
    [COP_COLOUR_MAP_WHITE_BLUE] = {"white-blue", white_to_blue, NULL, GREY},
    [COP_COLOUR_MAP_WHITE_RED] = {"white-red", white_to_red, NULL, GREY},
    [COP_COLOUR_MAP_WHITE_BLACK] = {"white-black", white_to_black, NULL, AMBER},
};

/* Of middle lightness, to show as thin lines on both themes. The second ten are darker or paler
 * than the first, so that no two of twenty clusters share a colour in a legend. */
static const CopColour cluster_colours[] = {
    0x1f9e89, 0xe08a1e, 0x8a6fd1, 0xd6548e, 0x3f93d9, 0x86a82b, 0xb9714a,
    0x4fbccb, 0xc678c9, 0xc7a92c, 0xc8372d, 0x3d5fc4, 0x7fcf8a, 0x9c3a8f,
    0xf59a9a, 0x3d7d34, 0xa3b4f0, 0x8a7420, 0x2b7a94, 0xd9b38c,
};

/* The first eight follow Okabe and Ito's palette for colour-blind readers, with indigo for black.
 */
static const CopColour category_colours[] = {
    0x56b4e9, 0xd55e00, 0xf0e442, 0x0072b2, 0xcc79a7, 0x009e73, 0xe69f00, 0x55449c,
    0xa6dba0, 0x882255, 0xc9b8ef, 0x8a6a2b, 0xffb7a8, 0x1b6b5a, 0xa5b53c, 0xb23fc0,
    0x9fe5e3, 0xa52a2a, 0x6c7fe8, 0xe8d3a0, 0x4a7a1e, 0xff6f91, 0x35566e, 0x45d16b,
    0xf5c2f0, 0x6b4030, 0x20b7b0, 0xff9455, 0x8f9db8, 0x5e5a10,
};

static CopColour encode_channel(double linear)
{
    linear = CLAMP(linear, 0, 1);
    double encoded = linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
    return (CopColour)lround(255 * encoded);
}

static CopColour stop_to_colour(Stop stop)
{
    double a = stop.chroma * cos(stop.hue * G_PI / 180);
    double b = stop.chroma * sin(stop.hue * G_PI / 180);
    double l = pow(stop.lightness + 0.3963377774 * a + 0.2158037573 * b, 3);
    double m = pow(stop.lightness - 0.1055613458 * a - 0.0638541728 * b, 3);
    double s = pow(stop.lightness - 0.0894841775 * a - 1.2914855480 * b, 3);
    return encode_channel(4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s) << 16 |
           encode_channel(-1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s) << 8 |
           encode_channel(-0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s);
}

static CopColour interpolate(const Stop stops[N_STOPS], double fraction)
{
    int index = MIN((int)(fraction * (N_STOPS - 1)), N_STOPS - 2);
    double t = fraction * (N_STOPS - 1) - index;
    Stop a = stops[index], b = stops[index + 1];
    return stop_to_colour((Stop){
        a.lightness + t * (b.lightness - a.lightness),
        a.chroma + t * (b.chroma - a.chroma),
        a.hue + t * (b.hue - a.hue),
    });
}

void cop_colour_map_fill(CopColourMap map, CopColour colours[COP_N_SHADES])
{
    for (int shade = 0; shade <= COP_SHADE_HIGHEST; shade++) {
        double fraction = (double)shade / COP_SHADE_HIGHEST;
        const Stop *rising = maps[map].rising, *falling = maps[map].falling;
        colours[shade] =
            falling ? interpolate(fraction < 0.5 ? falling : rising, fabs(2 * fraction - 1))
                    : interpolate(rising, fraction);
    }
    colours[COP_SHADE_MISSING] = maps[map].missing;
}

gboolean cop_colour_map_find(const char *name, CopColourMap *map)
{
    for (CopColourMap i = 0; i < COP_N_COLOUR_MAPS; i++) {
        if (g_str_equal(name, maps[i].name)) {
            *map = i;
            return TRUE;
        }
    }
    return FALSE;
}

CopColour cop_colour_mix(CopColour from, CopColour to, double fraction)
{
    CopColour mixed = 0;
    for (int channel = 0; channel < 3; channel++) {
        double a = cop_colour_channel(from, channel), b = cop_colour_channel(to, channel);
        mixed = mixed << 8 | (CopColour)lround(255 * (a + fraction * (b - a)));
    }
    return mixed;
}

gboolean cop_colour_parse(const char *text, CopColour *colour)
{
    if (text[0] != '#' || strspn(text + 1, "0123456789abcdefABCDEF") != 6 || text[7] != '\0')
        return FALSE;
    *colour = (CopColour)strtoul(text + 1, NULL, 16);
    return TRUE;
}

CopColour cop_cluster_colour(gint64 index)
{
    return cluster_colours[index % (gint64)G_N_ELEMENTS(cluster_colours)];
}

CopColour cop_category_colour(guint index)
{
    return category_colours[index % G_N_ELEMENTS(category_colours)];
}

CopColour cop_colour_for_text_on(CopColour background)
{
    double luma = 0.299 * cop_colour_channel(background, 0) +
                  0.587 * cop_colour_channel(background, 1) +
                  0.114 * cop_colour_channel(background, 2);
    return luma > 0.58 ? 0x000000 : 0xffffff;
}
