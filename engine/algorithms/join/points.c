#include "algorithms/join/points.h"

#include "algorithms/hac/embedding.h"
#include "algorithms/random.h"
#include "algorithms/row-set.h"
#include "core/memory.h"
#include <float.h>
#include <math.h>
#include <string.h>

/* Copies that so many rows do not show are too few to slow a join. */
#define SAMPLE_FOR_COPIES 2048

static const CopHacMethod euclidean = {COP_LINKAGE_AVERAGE, .metric = COP_METRIC_EUCLIDEAN};

gint32 *cop_join_draw(guint64 seed, gint32 count, gint32 end, GError **error)
{
    g_autofree gint32 *deck = cop_new(gint32, end, error);
    gint32 *drawn = deck != NULL ? cop_new(gint32, count, error) : NULL;
    CopRandom random = cop_random_new(seed, 0);
    for (gint32 i = 0; drawn != NULL && i < count; i++)
        drawn[i] = cop_random_deal(&random, deck, i, end);
    return drawn;
}

static gboolean find_copies_in_sample(const CopRows *rows, gboolean *found, GError **error)
{
    gint32 count = MIN(SAMPLE_FOR_COPIES, rows->count);
    g_auto(CopRowSet) set = {0};
    if (!cop_row_set_init(&set, rows, count, error))
        return FALSE;
    for (gint64 i = 0; i < count; i++) {
        gint32 row = (gint32)(i * rows->count / count);
        *found |= cop_row_set_add(&set, row) != row;
    }
    return TRUE;
}

static gboolean merge_copies(CopJoinPoints *self, GError **error)
{
    gint32 rows = self->rows.count, count = 0;
    gint64 dimensions = self->rows.dimensions;
    g_auto(CopRowSet) set = {0};
    g_autofree gint32 *point_of = cop_new(gint32, rows, error);
    self->starts = cop_new(gint32, rows + 2, error);
    self->members = cop_new(gint32, rows, error);
    if (!point_of || !self->starts || !self->members ||
        !cop_row_set_init(&set, &self->rows, rows, error))
        return FALSE;
    for (gint32 row = 0; row < rows; row++) {
        gint32 first = cop_row_set_add(&set, row);
        point_of[row] = first == row ? count++ : point_of[first];
        self->starts[point_of[row] + 2]++;
    }
    for (gint32 point = 0; point < count; point++)
        self->starts[point + 2] += self->starts[point + 1];
    for (gint32 row = 0; row < rows; row++)
        self->members[self->starts[point_of[row] + 1]++] = row;

    if ((self->distinct = cop_new(double, count *dimensions, error)) == NULL)
        return FALSE;
    for (gint32 point = 0; point < count; point++)
        memcpy(self->distinct + point * dimensions,
               cop_rows_at(&self->rows, cop_join_member(self, point, 0)),
               (gsize)dimensions * sizeof(double));
    self->points = (CopRows){self->distinct, count, dimensions};
    return TRUE;
}

static gboolean check_matrix(const CopMatrix *matrix, GError **error)
{
    CopShape shape = cop_matrix_get_shape(matrix);
    if (shape.rows < 2 || shape.rows > COP_HAC_MOST_POINTS)
        return cop_fail(error, COP_ERROR_INPUT,
                        "neighbours are found among 2 to %d rows, but there %s %" G_GINT64_FORMAT,
                        COP_HAC_MOST_POINTS, shape.rows == 1 ? "is" : "are", shape.rows);
    for (gint64 row = 0; shape.has_missing && row < shape.rows; row++) {
        for (gint64 column = 0; column < shape.columns; column++) {
            if (!isnan(cop_matrix_get(matrix, row, column)))
                continue;
            g_autofree char *down = cop_matrix_describe(matrix, COP_AXIS_ROWS, row);
            g_autofree char *across = cop_matrix_describe(matrix, COP_AXIS_COLUMNS, column);
            return cop_fail(error, COP_ERROR_INPUT,
                            "finding neighbours needs every value, but %s, %s is missing; fill the "
                            "gaps with --impute mean",
                            down, across);
        }
    }
    return TRUE;
}

gboolean cop_join_points_of(CopJoinPoints *self, const CopResult *result, CopContext *context,
                            GError **error)
{
    const CopMatrix *matrix = cop_result_get_matrix(result);
    guint64 seed = (guint64)cop_job_get_int(cop_result_get_job(result), "seed");
    CopEmbedding embedding = {0};
    gboolean ok = check_matrix(matrix, error) &&
                  cop_embedding_init(&embedding, matrix, COP_AXIS_ROWS, &euclidean, context, error);
    CopRows rows = {embedding.values, (gint32)cop_matrix_get_rows(matrix),
                    cop_matrix_get_columns(matrix)};
    *self = (CopJoinPoints){rows, embedding.exponent, seed, rows, .copy = embedding.copy};
    gboolean has_copies = FALSE;
    return ok && find_copies_in_sample(&rows, &has_copies, error) &&
           (!has_copies || merge_copies(self, error));
}

void cop_join_points_clear(CopJoinPoints *self)
{
    g_free(self->starts);
    g_free(self->members);
    g_free(self->copy);
    g_free(self->distinct);
}

double cop_join_points_bytes(CopShape shape, int threads)
{
    return cop_embedding_bytes(&euclidean, shape, COP_AXIS_ROWS, threads) +
           (double)shape.rows * ((double)shape.columns * sizeof(double) + 5 * sizeof(gint32));
}

double cop_join_limit(const CopJoinPoints *self, double eps)
{
    double radius = ldexp(eps, -self->exponent), limit = fmin(radius * radius, DBL_MAX / 4);
    while (sqrt(limit) > radius)
        limit = nextafter(limit, 0);
    while (limit < DBL_MAX / 4 && sqrt(nextafter(limit, INFINITY)) <= radius)
        limit = nextafter(limit, INFINITY);
    return limit;
}

double cop_join_distance(const CopJoinPoints *self, double square)
{
    return fmin(ldexp(sqrt(square), self->exponent), DBL_MAX);
}

gint64 cop_join_count_copy_pairs(const CopJoinPoints *self)
{
    gint64 pairs = 0;
    for (gint32 point = 0; self->starts != NULL && point < self->points.count; point++)
        pairs += (gint64)cop_join_copies(self, point) * (cop_join_copies(self, point) - 1) / 2;
    return pairs;
}
