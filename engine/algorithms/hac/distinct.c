/* Merging copies first keeps them from filling every shortlist with zeros. One sort, by a hash or
 * by position along a Z curve, brings them together. */
#include "algorithms/hac/plans.h"
#include "core/memory.h"
#include <math.h>

static guint64 hash_point(const double *point, gint64 dimensions)
{
    guint64 hash = 0;
    for (gint64 k = 0; k < dimensions; k++) {
        hash += cop_double_bits(point[k] + 0.0); /* which makes -0 equal to 0 */
        hash = (hash ^ hash >> 32) * 0x9e3779b97f4a7c15U;
    }
    return hash;
}

typedef struct {
    int dimensions;
    double least[COP_FEW_DIMENSIONS], scale;
    guint64 spread[256]; /* a byte's bits, `dimensions` apart */
} Curve;

static int curve_bytes(const Curve *curve)
{
    return MIN(8 / curve->dimensions, 4);
}

static void init_curve(Curve *curve, const CopPoints *points)
{
    curve->dimensions = (int)points->measure.dimensions;
    double width = 0;
    for (int k = 0; k < curve->dimensions; k++) {
        double least = INFINITY, most = -INFINITY;
        for (gint32 i = 0; i < points->count; i++) {
            least = MIN(least, points->rows[i][k]);
            most = MAX(most, points->rows[i][k]);
        }
        curve->least[k] = least;
        width = MAX(width, most - least);
    }
    curve->scale = width > 0x1p-900 ? (ldexp(1, 8 * curve_bytes(curve)) - 1) / width : 0;
    for (guint byte = 0; byte < 256; byte++) {
        curve->spread[byte] = 0;
        for (int bit = 0; bit < 8; bit++)
            curve->spread[byte] |= (guint64)(byte >> bit & 1) << (bit * curve->dimensions);
    }
}

static guint64 position_on_curve(const Curve *curve, const double *point)
{
    guint64 position = 0;
    for (int k = 0; k < curve->dimensions; k++) {
        guint32 cell = (guint32)((point[k] - curve->least[k]) * curve->scale);
        for (int byte = 0; byte < curve_bytes(curve); byte++)
            position |= curve->spread[cell >> 8 * byte & 255] << (8 * byte * curve->dimensions + k);
    }
    return position;
}

/* Until they are renumbered, the points lie one after another. */
static const double *point_named(const CopPoints *points, gint32 name)
{
    return points->rows[0] + name * points->measure.dimensions;
}

static int compare_values(const CopPoints *points, gint32 a, gint32 b)
{
    const double *x = point_named(points, a), *y = point_named(points, b);
    for (gint64 k = 0; k < points->measure.dimensions; k++)
        if (x[k] != y[k])
            return x[k] < y[k] ? -1 : 1;
    return 0;
}

static int compare_points(const void *a, const void *b, void *points)
{
    gint32 x = ((const CopKeyed *)a)->first, y = ((const CopKeyed *)b)->first;
    int order = compare_values(points, x, y);
    return order != 0 ? order : (x > y) - (x < y);
}

/* Leaves one item for each distinct point, with its number of copies as `second`. */
static gint32 keep_distinct(CopHacProblem *problem, CopKeyed *items)
{
    gint32 count = 0;
    for (gint32 i = 0; i < problem->points.count; i++) {
        CopKeyed *last = count > 0 ? &items[count - 1] : NULL;
        if (last != NULL && last->key == items[i].key &&
            compare_values(&problem->points, last->first, items[i].first) == 0) {
            cop_steps_add(&problem->steps, last->first, items[i].first, 0);
            last->second++;
        } else {
            items[count++] = (CopKeyed){items[i].key, items[i].first, 1};
        }
    }
    return count;
}

/* By position, the points are copied too, into the block of their pointers. */
static gboolean renumber(CopHacProblem *problem, const CopKeyed *items, gint32 count,
                         gboolean by_position, GError **error)
{
    gint64 copied = by_position ? problem->points.measure.dimensions : 0;
    const double **rows = cop_alloc(count, sizeof *rows + (gsize)copied * sizeof(double), error);
    if (rows == NULL)
        return FALSE;
#pragma omp parallel for num_threads(problem->context->threads)
    for (gint32 id = 0; id < count; id++) {
        const double *source = point_named(&problem->points, items[id].first);
        __builtin_prefetch(point_named(&problem->points, items[MIN(id + 16, count - 1)].first));
        double *copy = (double *)(rows + count) + id * copied;
        for (gint64 k = 0; k < copied; k++)
            copy[k] = source[k];
        rows[id] = by_position ? copy : source;
        problem->names[id] = items[id].first;
        problem->sizes[id] = items[id].second;
    }
    g_free(problem->points.rows);
    problem->points.rows = rows;
    problem->points.count = count;
    return TRUE;
}

gboolean cop_hac_merge_copies(CopHacProblem *problem, gboolean by_position, GError **error)
{
    CopPoints *points = &problem->points;
    int threads = problem->context->threads;
    g_autofree CopKeyed *items = cop_new(CopKeyed, points->count, error);
    if (items == NULL)
        return FALSE;
    Curve curve;
    if (by_position)
        init_curve(&curve, points);
#pragma omp parallel for num_threads(threads)
    for (gint32 i = 0; i < points->count; i++)
        items[i] = (CopKeyed){by_position ? position_on_curve(&curve, points->rows[i])
                                          : hash_point(points->rows[i], points->measure.dimensions),
                              i, 0};
    if (!cop_sort(items, points->count, compare_points, points, threads, error))
        return FALSE;

    gint32 count = keep_distinct(problem, items);
    for (gint32 i = 0; !by_position && i < count; i++)
        items[i].key = (guint64)items[i].first;
    return (by_position || cop_sort(items, count, NULL, NULL, threads, error)) &&
           cop_sort(problem->steps.steps, problem->steps.count, NULL, NULL, threads, error) &&
           renumber(problem, items, count, by_position, error);
}
