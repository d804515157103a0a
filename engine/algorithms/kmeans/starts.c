/* Forgy's start and the random partition, and counting the points that differ. */
#include "algorithms/kmeans/run.h"
#include "algorithms/row-set.h"
#include "core/memory.h"
#include <string.h>

gboolean cop_kmeans_check_distinct(const CopKmeansRun *run, GError **error)
{
    g_auto(CopRowSet) set = {0};
    if (!cop_row_set_init(&set, &run->points, MIN(run->k, run->points.count), error))
        return FALSE;
    gint32 found = 0;
    for (gint32 i = 0; i < run->points.count && found < run->k; i++)
        found += cop_row_set_add(&set, i) == i;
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

gboolean cop_kmeans_start_forgy(CopKmeansRun *run, CopRandom *random, GError **error)
{
    g_auto(CopRowSet) set = {0};
    g_autofree gint32 *deck = cop_new(gint32, run->points.count, error);
    if (deck == NULL || !cop_row_set_init(&set, &run->points, run->k, error))
        return FALSE;
    for (gint32 place = 0, found = 0; found < run->k; place++) {
        gint32 point = cop_random_deal(random, deck, place, run->points.count);
        if (cop_row_set_add(&set, point) == point)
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
        const double *point =
            cop_rows_at(&run->points, cop_random_deal(random, deck, place, count));
        double *centre = cop_run_centre(run, place % run->k);
        gint32 size = place / run->k + 1;
        for (gint64 k = 0; k < dimensions; k++)
            centre[k] += (point[k] - centre[k]) / size;
    }
    return TRUE;
}
