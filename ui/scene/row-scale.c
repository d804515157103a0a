#include "ui/scene/row-scale.h"

#include "core/memory.h"
#include "data/matrix.h"
#include <math.h>

typedef struct {
    double minimum, maximum, mean, deviation;
} Summary;

/* Sums are taken as fractions of the row's range, so that they cannot overflow. */
static Summary summarise(const double *values, gint64 count)
{
    Summary row = {INFINITY, -INFINITY, 0, 0};
    for (gint64 i = 0; i < count; i++) {
        row.minimum = MIN(row.minimum, values[i]);
        row.maximum = MAX(row.maximum, values[i]);
    }
    double half_range = row.maximum / 2 - row.minimum / 2;
    if (count == 0 || !isnormal(half_range)) {
        double value = count > 0 ? row.minimum : 0;
        return (Summary){value, value, value, 0};
    }
    double middle = row.minimum + half_range, unit = 1 / half_range, sum = 0, squares = 0;
    for (gint64 i = 0; i < count; i++)
        sum += (values[i] - middle) * unit;
    double mean = sum / (double)count;
    for (gint64 i = 0; i < count; i++) {
        double difference = (values[i] - middle) * unit - mean;
        squares += difference * difference;
    }
    row.mean = middle + mean * half_range;
    row.deviation = sqrt(squares / (double)(count - 1)) * half_range;
    return row;
}

static CopRowScale centre(Summary row)
{
    return (CopRowScale){row.mean, 1};
}

static CopRowScale standardise(Summary row)
{
    return (CopRowScale){row.mean, isnormal(row.deviation) ? 1 / row.deviation : 0};
}

static CopRowScale stretch(Summary row)
{
    double half_range = row.maximum / 2 - row.minimum / 2;
    return (CopRowScale){row.minimum, half_range > 0 ? 0.5 / half_range : 0};
}

static const struct {
    const char *name, *title;
    CopRowScale (*choose)(Summary row);
} methods[] = {
    {"center", "Row-centred", centre},
    {"z-score", "Row z-score", standardise},
    {"range", "Row range", stretch},
};

static gint64 gather_present(const CopMatrix *matrix, gint64 row, double *present)
{
    gint64 columns = cop_matrix_get_columns(matrix), count = 0;
    const void *values = cop_matrix_get_values(matrix);
    gboolean is_f32 = cop_matrix_get_element_type(matrix) == COP_TYPE_F32;
    for (gint64 cell = row * columns; cell < (row + 1) * columns; cell++) {
        present[count] = is_f32 ? ((const float *)values)[cell] : ((const double *)values)[cell];
        count += !isnan(present[count]);
    }
    return count;
}

CopRowScales *cop_row_scales_new(const CopMatrix *matrix, const char *method,
                                 GCancellable *cancellable, GError **error)
{
    gsize m = 0;
    while (m + 1 < G_N_ELEMENTS(methods) && !g_str_equal(methods[m].name, method))
        m++;
    g_autoptr(CopRowScales) scales = g_atomic_rc_box_new0(CopRowScales);
    scales->title = methods[m].title;
    scales->rows = cop_new(CopRowScale, cop_matrix_get_rows(matrix), error);
    g_autofree double *present = cop_new(double, cop_matrix_get_columns(matrix), error);
    if (!scales->rows || !present)
        return NULL;

    for (gint64 row = 0; row < cop_matrix_get_rows(matrix); row++) {
        if (g_cancellable_set_error_if_cancelled(cancellable, error))
            return NULL;
        Summary summary = summarise(present, gather_present(matrix, row, present));
        CopRowScale scale = scales->rows[row] = methods[m].choose(summary);
        scales->extent.from =
            fmin(scales->extent.from, cop_row_scale_apply(scale, summary.minimum));
        scales->extent.to = fmax(scales->extent.to, cop_row_scale_apply(scale, summary.maximum));
    }
    return g_steal_pointer(&scales);
}

static void clear_scales(gpointer scales)
{
    g_free(((CopRowScales *)scales)->rows);
}

void cop_row_scales_unref(CopRowScales *scales)
{
    g_atomic_rc_box_release_full(scales, clear_scales);
}

double cop_rescaled_value(const CopMatrix *matrix, const CopRowScales *scales, gint64 row,
                          gint64 column)
{
    return cop_row_scale_apply(cop_row_scale_of(scales, row), cop_matrix_get(matrix, row, column));
}

CopSpan cop_rescaled_extent(const CopMatrix *matrix, const CopRowScales *scales)
{
    const CopMatrixStats *stats = cop_matrix_get_stats(matrix);
    return scales ? scales->extent : (CopSpan){stats->minimum, stats->maximum};
}
