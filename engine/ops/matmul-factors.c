#include "ops/matmul-factors.h"

#include "algorithms/random.h"
#include "core/memory.h"
#include "io/input.h"

gboolean cop_factors_parse_size(const CopJob *job, CopProductSize *size, GError **error)
{
    return cop_product_size_parse(cop_job_is_set(job, "size") ? cop_job_get(job, "size")
                                                              : COP_USUAL_PRODUCT_SIZE,
                                  size, error);
}

static CopMatrix *read_factor(const CopJob *job, const char *param, CopContext *context,
                              GError **error)
{
    g_autoptr(CopJob) reading = cop_job_copy(job);
    g_autoptr(JsonObject) summary = json_object_new();
    const char *path = cop_job_get(job, param);
    const gboolean is_a = g_str_equal(param, "file");
    g_autoptr(CopMatrix) matrix = NULL;
    /* The product has A's rows and B's columns. */
    cop_job_set(reading, is_a ? "column-annotations" : "annotations", NULL, NULL);
    if (!is_a)
        matrix = cop_input_read_second(reading, path, context, summary, error);
    else if (cop_job_get_matrix(job) != NULL)
        matrix = cop_matrix_ref(cop_job_get_matrix(job));
    else
        matrix = cop_input_read(reading, context, summary, error);
    if (matrix == NULL)
        return NULL;
    context->held += cop_matrix_get_bytes(matrix);
    if (cop_matrix_get_stats(matrix)->missing == 0)
        return g_steal_pointer(&matrix);
    g_autofree char *name = g_filename_display_name(path != NULL ? path : "A");
    g_set_error(error, COP_ERROR, COP_ERROR_INPUT,
                "%s has missing values, which cannot be multiplied", name);
    return NULL;
}

/* Tables that share their names look as if they would be joined by them. */
static void warn_of_other_order(const CopMatrix *a, const CopMatrix *b, CopContext *context)
{
    const gint64 count = cop_matrix_get_columns(a);
    g_autoptr(GHashTable) misplaced = g_hash_table_new(g_str_hash, g_str_equal);
    for (gint64 i = 0; i < count; i++) {
        const char *column = cop_matrix_get_name(a, COP_AXIS_COLUMNS, i);
        if (column != NULL && g_strcmp0(column, cop_matrix_get_name(b, COP_AXIS_ROWS, i)) != 0)
            g_hash_table_add(misplaced, (gpointer)column);
    }
    for (gint64 i = 0; i < count; i++) {
        const char *row = cop_matrix_get_name(b, COP_AXIS_ROWS, i);
        if (row != NULL && g_hash_table_contains(misplaced, row)) {
            cop_context_warn(context, "B's rows have names of A's columns, but in another order; "
                                      "they are paired by place, not by name");
            return;
        }
    }
}

gboolean cop_factors_open(CopFactors *factors, const CopJob *job, CopContext *context,
                          GError **error)
{
    CopProductSize *size = &factors->size;
    if (!cop_job_is_set(job, "by"))
        return cop_factors_parse_size(job, size, error);
    if (!(factors->given[0] = read_factor(job, "file", context, error)) ||
        !(factors->given[1] = read_factor(job, "by", context, error)))
        return FALSE;
    const CopShape a = cop_matrix_get_shape(factors->given[0]);
    const CopShape b = cop_matrix_get_shape(factors->given[1]);
    for (int i = 0; i < 2; i++)
        if (cop_matrix_get_element_type(factors->given[i]) == COP_TYPE_F64)
            context->held -= cop_matrix_get_bytes(factors->given[i]);
    *size = (CopProductSize){a.rows, b.columns, a.columns};
    if (a.columns != b.rows)
        return cop_fail(error, COP_ERROR_INPUT,
                        "A is %" G_GINT64_FORMAT " x %" G_GINT64_FORMAT
                        " and B is %" G_GINT64_FORMAT " x %" G_GINT64_FORMAT
                        ", but B needs a row for each column of A",
                        a.rows, a.columns, b.rows, b.columns);
    warn_of_other_order(factors->given[0], factors->given[1], context);
    return (MIN(size->m, MIN(size->n, size->k)) > 0 &&
            MAX(size->m, MAX(size->n, size->k)) <= G_MAXINT32) ||
           cop_fail(error, COP_ERROR_INPUT, "A and B need from 1 to %d rows and columns",
                    G_MAXINT32);
}

const double *cop_factors_make(CopFactors *factors, int which, guint64 seed, CopContext *context,
                               GError **error)
{
    const CopMatrix *given = factors->given[which];
    if (given != NULL && cop_matrix_get_element_type(given) == COP_TYPE_F64)
        return cop_matrix_get_values(given);
    const CopProductSize size = factors->size;
    const gint64 rows = which == 0 ? size.m : size.k, columns = which == 0 ? size.k : size.n;
    double *values = factors->made[which] = cop_alloc(rows * columns, sizeof(double), error);
    for (gint64 row = 0; values != NULL && row < rows; row++) {
        CopRandom random = cop_random_new(seed, 2 * row + which);
        if (given != NULL)
            cop_matrix_read_row(given, row, values + row * columns);
        for (gint64 column = 0; given == NULL && column < columns; column++)
            values[row * columns + column] = 2 * cop_random_real(&random) - 1;
        if (!cop_context_continue(context, error))
            return NULL;
    }
    return values;
}

void cop_factors_clear(CopFactors *factors)
{
    for (int i = 0; i < 2; i++) {
        g_clear_pointer(&factors->given[i], cop_matrix_unref);
        g_clear_pointer(&factors->made[i], g_free);
    }
}
