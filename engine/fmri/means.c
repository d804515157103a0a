#include "core/fmri.h"
#include "core/memory.h"
#include "core/result.h"
#include <math.h>

const CopVolume *cop_result_get_volume(const CopResult *result)
{
    return cop_names_get_volume(cop_matrix_get_names(cop_result_get_matrix(result), COP_AXIS_ROWS));
}

#define ADD_ROW(type)                                                                              \
    for (gint64 i = 0; i < columns; i++) {                                                         \
        const double value = ((const type *)values)[row * columns + i];                            \
        sums[start + i] += isnan(value) ? 0 : value;                                               \
        counts[start + i] += !isnan(value);                                                        \
    }

double *cop_mean_signals(const CopMatrix *matrix, const gint64 *labels, gint64 clusters,
                         GError **error)
{
    const gint64 rows = cop_matrix_get_rows(matrix), columns = cop_matrix_get_columns(matrix);
    const void *values = cop_matrix_get_values(matrix);
    g_autofree double *sums = cop_new(double, clusters *columns, error);
    g_autofree guint32 *counts = cop_new(guint32, clusters * columns, error);
    if (!sums || !counts)
        return NULL;
    for (gint64 row = 0; row < rows; row++) {
        const gint64 start = (labels[row] - 1) * columns;
        if (labels[row] < 1 || labels[row] > clusters)
            continue;
        if (cop_matrix_get_element_type(matrix) == COP_TYPE_F32) {
            ADD_ROW(float)
        } else {
            ADD_ROW(double)
        }
    }
    for (gint64 i = 0; i < clusters * columns; i++)
        sums[i] = counts[i] > 0 ? sums[i] / counts[i] : NAN;
    return g_steal_pointer(&sums);
}
