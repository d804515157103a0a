#include "ui/scene/scale.h"

#include "data/matrix.h"
#include <float.h>

#define SAMPLE_SIZE 65536
#define TAIL 0.01 /* the share of values that may lie beyond each end */
#define MIN_BALANCE                                                                                \
    0.2 /* the shorter side of zero over the longer, in data that count as centred */

static int compare_doubles(gconstpointer a, gconstpointer b)
{
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

/* Steps by the golden ratio, so that no period in the data can line up with the sample. */
static GArray *sorted_sample(const CopMatrix *matrix, const CopRowScales *rows)
{
    gint64 columns = cop_matrix_get_columns(matrix);
    gint64 cells = cop_matrix_get_rows(matrix) * columns;
    GArray *sample = g_array_new(FALSE, FALSE, sizeof(double));
    for (gint64 i = 0; i < MIN(cells, SAMPLE_SIZE); i++) {
        gint64 cell = i;
        if (cells > SAMPLE_SIZE)
            cell = (gint64)(fmod((double)i * 0.6180339887498949, 1) * (double)cells);
        double value = cop_rescaled_value(matrix, rows, cell / columns, cell % columns);
        if (isfinite(value))
            g_array_append_val(sample, value);
    }
    g_array_sort(sample, compare_doubles);
    return sample;
}

static double quantile(const GArray *sorted, double fraction)
{
    return g_array_index(sorted, double, lround(fraction * (sorted->len - 1)));
}

static void round_ends(CopScale *scale)
{
    double step = cop_round_step(scale->high / 40 - scale->low / 40);
    double low = round(scale->low / step) * step, high = round(scale->high / step) * step;
    if (isfinite(low) && isfinite(high) && low < high) {
        scale->low = low;
        scale->high = high;
    }
}

CopScale cop_scale_for_matrix(const CopMatrix *matrix)
{
    return cop_scale_for_rescaled(matrix, NULL);
}

CopScale cop_scale_for_rescaled(const CopMatrix *matrix, const CopRowScales *rows)
{
    CopScale scale = {COP_COLOUR_MAP_SEQUENTIAL, 0, 1};
    g_autoptr(GArray) sample = sorted_sample(matrix, rows);
    if (sample->len == 0)
        return scale;

    scale.low = quantile(sample, TAIL);
    scale.high = quantile(sample, 1 - TAIL);
    if (scale.high - scale.low < DBL_MIN) {
        scale.low = cop_rescaled_extent(matrix, rows).from;
        scale.high = cop_rescaled_extent(matrix, rows).to;
    }
    if (scale.high - scale.low < DBL_MIN) {
        scale.low = MIN(scale.low, 0);
        scale.high = scale.high - scale.low < DBL_MIN ? 1 : MAX(scale.high, 0);
    }
    if (MIN(-scale.low, scale.high) > MIN_BALANCE * MAX(-scale.low, scale.high)) {
        scale.map = COP_COLOUR_MAP_DIVERGING;
        scale.high = scale.high / 2 - scale.low / 2;
        scale.low = -scale.high;
    }
    round_ends(&scale);
    return scale;
}

double cop_round_step(double step)
{
    double power = pow(10, floor(log10(step)));
    double leading = step / power;
    return power * (leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10);
}

char *cop_format_number(double value, int digits)
{
    char format[16], text[G_ASCII_DTOSTR_BUF_SIZE];
    gboolean is_plain = fabs(value) >= 1 && fabs(value) < 1e6;
    /* %g would write 1500 to three digits as 1.5e+03. */
    g_snprintf(format, sizeof format, "%%.%dg",
               is_plain ? MAX(digits, (int)log10(fabs(value)) + 1) : digits);
    g_ascii_formatd(text, sizeof text, format, fabs(value));
    return g_strconcat(value < 0 ? "−" : "", text, NULL);
}
