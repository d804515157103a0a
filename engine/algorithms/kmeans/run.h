/* One run from one start, and the steps that both methods use. */
#pragma once

#include "algorithms/kmeans/kmeans.h"
#include "algorithms/random.h"
#include "parallel/device.h"

typedef struct {
    const CopKmeansMethod *method;
    CopContext *context;
    CopRows points;
    int exponent;    /* the data are the points times 2 to this power */
    double variance; /* the mean over the columns */
    double span;
    CopKmeansFunc on_partial;
    gpointer data;
    gint64 next_partial; /* the earliest time for one */

    gint32 k;
    double *centres;
    CopAssigner *assigner;
    GArray *objective;
    double objective_unit; /* turns its entries into the data's units */
    gint64 iterations;
    gboolean has_converged;
    double first_shift;
} CopKmeansRun;

static inline double *cop_run_centre(const CopKmeansRun *run, gint64 centre)
{
    return run->centres + centre * run->points.dimensions;
}

static inline double cop_run_gap(const CopKmeansRun *run, const double *a, const double *b)
{
    return run->context->device->arithmetic->squared_gap(a, NULL, b, NULL, run->points.dimensions);
}

/* Fails, saying how many there are, unless k of the points differ. */
gboolean cop_kmeans_check_distinct(const CopKmeansRun *run, GError **error);

/* Each sets the centres. */
gboolean cop_kmeans_start_forgy(CopKmeansRun *run, CopRandom *random, GError **error);
gboolean cop_kmeans_start_partition(CopKmeansRun *run, CopRandom *random, GError **error);
gboolean cop_kmeans_start_plus_plus(CopKmeansRun *run, CopRandom *random, GError **error);

/* Each moves the centres to their end, and records the objective. */
gboolean cop_kmeans_lloyd(CopKmeansRun *run, GError **error);
gboolean cop_kmeans_harmonic(CopKmeansRun *run, GError **error);

gboolean cop_run_assign(CopKmeansRun *run, GError **error);

/* The sum of squared distances to the assigned centres, or to `centre` if that is not NULL. */
double cop_run_sum_squares(const CopKmeansRun *run, const double *centre);

/* Returns, for each empty cluster in turn, a point to give it: the furthest from its own centre
 * that does not leave another empty. It takes them off `sizes`. Free it with g_free(). */
gint32 *cop_run_find_refills(const CopKmeansRun *run, gint64 *sizes, GError **error);

/* Assigns, and moves the centres of empty clusters until there are none. */
gboolean cop_run_settle(CopKmeansRun *run, GError **error);

/* Counts an iteration in which the centres' squared moves came to `shift`, and reports progress.
 * Returns whether to go on. */
gboolean cop_run_advance(CopKmeansRun *run, double shift);

gboolean cop_run_wants_partial(const CopKmeansRun *run);

/* The points must be assigned. `began` is when the work for this report started. */
void cop_run_report_partial(CopKmeansRun *run, double inertia, gint64 began);

/* Copies the state, in the data's units, and with clusters renumbered if `is_final`. */
gboolean cop_run_describe(const CopKmeansRun *run, double inertia, gboolean is_final,
                          CopKmeans *kmeans, GError **error);
