#include "io/result/check.h"

#include "data/matrix.h"
#include <math.h>

static gboolean check_tree(const CopArray *array, gint64 length, GError **error)
{
    if (array->type != COP_TYPE_F64 || array->rows != length - 1 || array->columns != 4 ||
        length < 2)
        return cop_fail(error, COP_ERROR_INPUT, "%s does not fit the matrix", array->name);
    const CopTree tree = {length, g_bytes_get_data(array->values, NULL)};
    return cop_tree_validate(&tree, error);
}

static gboolean check_labels(const CopArray *array, gint64 length, GError **error)
{
    if (array->type != COP_TYPE_I64 || array->rows != length || array->columns != 1)
        return cop_fail(error, COP_ERROR_INPUT, "%s does not fit the matrix", array->name);
    const gint64 *labels = g_bytes_get_data(array->values, NULL);
    gint64 clusters = 0;
    for (gint64 i = 0; i < length; i++) {
        if (labels[i] < 0 || labels[i] > clusters + 1)
            return cop_fail(error, COP_ERROR_INPUT,
                            "%s does not count from 1 in order of first appearance", array->name);
        clusters = MAX(clusters, labels[i]);
    }
    return TRUE;
}

static gboolean check_counts(const CopArray *array, gint64 length, GError **error)
{
    gboolean fits = array->type == COP_TYPE_I64 && array->rows == length && array->columns == 1;
    const gint64 *counts = g_bytes_get_data(array->values, NULL);
    for (gint64 i = 0; fits && i < length; i++)
        fits = counts[i] >= 0 && counts[i] < length;
    return fits || cop_fail(error, COP_ERROR_INPUT, "%s does not fit the matrix", array->name);
}

static gboolean check_curve(const CopArray *array, gint64 length, GError **error)
{
    gboolean fits = array->type == COP_TYPE_F64 && array->rows > 0 && array->columns == 4;
    const double *values = g_bytes_get_data(array->values, NULL);
    for (gint64 i = 0; fits && i < 4 * array->rows; i++)
        fits = isfinite(values[i]) && values[i] >= 0;
    return fits || cop_fail(error, COP_ERROR_INPUT, "%s is no selectivity curve", array->name);
}

/* Noise, which is label 0, comes only from operations that have no tree. */
static gboolean check_noise(const CopResult *result, CopAxis axis, GError **error)
{
    CopTree tree;
    const gint64 *labels = cop_result_get_labels(result, axis);
    const gint64 length = labels && cop_result_get_tree(result, axis, &tree) ? tree.leaves : 0;
    for (gint64 i = 0; i < length; i++)
        if (labels[i] == 0)
            return cop_fail(error, COP_ERROR_INPUT, "the labels of a tree do not count from 1");
    return TRUE;
}

static const struct {
    const char *name;
    CopAxis axis;
    gboolean (*check)(const CopArray *array, gint64 length, GError **error);
} rules[] = {
    {"row_tree", COP_AXIS_ROWS, check_tree},
    {"column_tree", COP_AXIS_COLUMNS, check_tree},
    {"row_labels", COP_AXIS_ROWS, check_labels},
    {"column_labels", COP_AXIS_COLUMNS, check_labels},
    {"neighbor_counts", COP_AXIS_ROWS, check_counts},
    {"curve", COP_AXIS_ROWS, check_curve},
};

/* One centre for each cluster, with a finite value for each column. */
static gboolean check_centers(const CopResult *result, GError **error)
{
    const CopMatrix *matrix = cop_result_get_matrix(result);
    const gint64 *labels = cop_result_get_labels(result, COP_AXIS_ROWS);
    gint64 rows, columns;
    const double *centers = cop_result_get_array(result, "centers", COP_TYPE_F64, &rows, &columns);
    if (!centers)
        return TRUE;
    gboolean fits = labels && columns == cop_matrix_get_columns(matrix);
    for (gint64 i = 0; fits && i < cop_matrix_get_rows(matrix); i++)
        fits = labels[i] >= 1 && labels[i] <= rows;
    for (gint64 i = 0; fits && i < rows * columns; i++)
        fits = isfinite(centers[i]);
    return fits ||
           cop_fail(error, COP_ERROR_INPUT, "centers does not fit the matrix and the labels");
}

gboolean cop_result_check(const CopResult *result, GError **error)
{
    const CopMatrix *matrix = cop_result_get_matrix(result);
    const CopArray *array;
    for (guint i = 0; (array = cop_result_get_nth_array(result, i)); i++)
        for (gsize r = 0; r < G_N_ELEMENTS(rules); r++)
            if (g_str_equal(array->name, rules[r].name) &&
                !rules[r].check(array, cop_matrix_get_length(matrix, rules[r].axis), error))
                return FALSE;
    return check_centers(result, error) && check_noise(result, COP_AXIS_ROWS, error) &&
           check_noise(result, COP_AXIS_COLUMNS, error);
}
