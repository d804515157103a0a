/* The map from values to shades, and round numbers for axes. */
#pragma once

#include "ui/scene/colour.h"
#include "ui/scene/row-scale.h"
#include <math.h>

typedef struct {
    CopColourMap map;
    double low, high; /* low < high; values beyond them take the end colours */
} CopScale;

/* Returns a scale that a few outliers do not stretch: diverging and symmetric if the values lie
 * on both sides of zero, else sequential. It reads a bounded sample of the matrix. */
CopScale cop_scale_for_matrix(const CopMatrix *matrix);

/* The same for the values as `rows`, which may be NULL, rescales them. */
CopScale cop_scale_for_rescaled(const CopMatrix *matrix, const CopRowScales *rows);

static inline guint8 cop_scale_shade(const CopScale *scale, double value)
{
    if (isnan(value))
        return COP_SHADE_MISSING;
    if (value <= scale->low)
        return 0;
    if (value >= scale->high)
        return COP_SHADE_HIGHEST;
    /* Halves, because the difference of two finite values can overflow. */
    double fraction = (value / 2 - scale->low / 2) / (scale->high / 2 - scale->low / 2);
    int half_shades = (int)(fraction * 2 * COP_SHADE_HIGHEST);
    return (guint8)((half_shades + 1) / 2);
}

/* Returns the least of 1, 2 or 5 times a power of ten that is at least `step`, which is positive.
 */
double cop_round_step(double step);

/* Returns `value` to `digits` significant digits, whatever the locale. Free it with g_free(). */
char *cop_format_number(double value, int digits);
