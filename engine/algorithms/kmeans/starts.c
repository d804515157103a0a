/* Forgy's start and the random partition, and counting the points that differ. */
#include "algorithms/kmeans/run.h"
#include "core/memory.h"
#include "core/sort.h"
#include <string.h>

/* A hash table with room for k points, whose slots hold their indices from 1. */
typedef struct {
    const CopRows *points;
    gint64 size;
    gint32 *slots;
} PointSet;

static gboolean are_equal(const double *a, const double *b, gint64 dimensions)
{
    for (gint64 k = 0; k < dimensions; k++)
        if (a[k] != b[k])
            return FALSE;
    return TRUE;
}

/* Returns whether the point is a new one. */
static gboolean add_point(PointSet *set, gint32 index)
{
    const double *point = cop_rows_at(set->points, index);
    guint64 hash = 0;
    for (gint64 k = 0; k < set->points->dimensions; k++)
        hash = cop_mix_bits(hash + cop_double_bits(point[k] + 0.0));
    gint64 slot = (gint64)(hash % (guint64)set->size);
    for (; set->slots[slot] != 0; slot = (slot + 1) % set->size)
        if (are_equal(point, cop_rows_at(set->points, set->slots[slot] - 1),
                      set->points->dimensions))
            return FALSE;
    set->slots[slot] = index + 1;
    return TRUE;
}

static PointSet new_set(const CopKmeansRun *run, GError **error)
{
    gint64 size = 2 * MIN(run->method->k, run->points.count) + 1;
    return (PointSet){&run->points, size, cop_new(gint32, size, error)};
}

gboolean cop_kmeans_check_distinct(const CopKmeansRun *run, GError **error)
{
    PointSet set = new_set(run, error);
    g_autofree gint32 *slots = set.slots;
    if (slots == NULL)
        return FALSE;
    gint32 found = 0;
    for (gint32 i = 0; i < run->points.count && found < run->k; i++)
        found += add_point(&set, i);
    return found == run->k ||
           cop_fail(error, COP_ERROR_INPUT,
                    "%d clusters were asked for, but there %s only %d distinct row%s", run->k,
                    found == 1 ? "is" : "are", found, found == 1 ? "" : "s");
}

static void place_centre(CopKmeansRun *run, gint32 centre, gint32 point)
{
    memcpy(cop_run_centre(run, centre), cop_rows_at(&run->points, point),
           (gsize)run->points.dimensions * sizeof(double));
}

/* One step of a Fisher-Yates shuffle, in which 0 stands for an entry that has not moved. */
static gint32 draw_next(gint32 *deck, gint32 place, gint32 count, CopRandom *random)
{
    gint32 other = place + (gint32)cop_random_below(random, count - place);
    gint32 drawn = deck[other] != 0 ? deck[other] - 1 : other;
    deck[other] = deck[place] != 0 ? deck[place] : place + 1;
    return drawn;
}

gboolean cop_kmeans_start_forgy(CopKmeansRun *run, CopRandom *random, GError **error)
{
    PointSet set = new_set(run, error);
    g_autofree gint32 *slots = set.slots;
    g_autofree gint32 *deck = cop_new(gint32, run->points.count, error);
    if (slots == NULL || deck == NULL)
        return FALSE;
    for (gint32 place = 0, found = 0; found < run->k; place++) {
        gint32 point = draw_next(deck, place, run->points.count, random);
        if (add_point(&set, point))
            place_centre(run, found++, point);
    }
    return TRUE;
}

/* Dealing shuffled points round leaves no cluster empty. */
gboolean cop_kmeans_start_partition(CopKmeansRun *run, CopRandom *random, GError **error)
{
    gint32 count = run->points.count;
    gint64 dimensions = run->points.dimensions;
    g_autofree gint32 *deck = cop_new(gint32, count, error);
    if (deck == NULL)
        return FALSE;
    memset(run->centres, 0, (gsize)(run->k * dimensions) * sizeof(double));
    for (gint32 place = 0; place < count; place++) {
        const double *point = cop_rows_at(&run->points, draw_next(deck, place, count, random));
        double *centre = cop_run_centre(run, place % run->k);
        gint32 size = place / run->k + 1;
        for (gint64 k = 0; k < dimensions; k++)
            centre[k] += (point[k] - centre[k]) / size;
    }
    return TRUE;
}
