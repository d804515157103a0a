#include "algorithms/kmeans/run.h"

#include "core/memory.h"
#include "core/sort.h"
#include <math.h>
#include <string.h>

/* Sums run over this many parts, and then over those in order, whatever the threads. */
#define PARTS 256

/* Partial results may take one part in this many of the time. */
#define PARTIAL_SHARE 20

gboolean cop_run_assign(CopKmeansRun *run, GError **error)
{
    return run->assigner->assign(run->assigner, run->centres, error);
}

static double gap_to_own_centre(const CopKmeansRun *run, gint64 point)
{
    return cop_run_gap(run, cop_rows_at(&run->points, point),
                       cop_run_centre(run, run->assigner->nearest[point]));
}

double cop_run_sum_squares(const CopKmeansRun *run, const double *centre)
{
    gint64 count = run->points.count;
    double parts[PARTS], total = 0;
#pragma omp parallel for schedule(dynamic, 4) num_threads(run->context->threads) if (count > 4096)
    for (gint64 part = 0; part < PARTS; part++) {
        double sum = 0;
        for (gint64 i = count * part / PARTS, end = count * (part + 1) / PARTS; i < end; i++)
            sum += centre != NULL ? cop_run_gap(run, cop_rows_at(&run->points, i), centre)
                                  : gap_to_own_centre(run, i);
        parts[part] = sum;
    }
    for (int part = 0; part < PARTS; part++)
        total += parts[part];
    return total;
}

gint32 *cop_run_find_refills(const CopKmeansRun *run, gint64 *sizes, GError **error)
{
    gint32 count = run->points.count, wanted = 0, found = 0;
    g_autofree CopKeyed *items = cop_new(CopKeyed, count, error);
    g_autofree gint32 *refills = cop_new(gint32, run->k, error);
    if (items == NULL || refills == NULL)
        return NULL;
#pragma omp parallel for num_threads(run->context->threads)
    for (gint32 i = 0; i < count; i++)
        items[i] = (CopKeyed){~cop_double_bits(gap_to_own_centre(run, i)), i, 0};
    if (!cop_sort(items, count, NULL, NULL, run->context->threads, error))
        return NULL;

    for (gint32 c = 0; c < run->k; c++)
        wanted += sizes[c] == 0;
    for (gint32 i = 0; found < wanted; i++) {
        gint64 *size = &sizes[run->assigner->nearest[items[i].first]];
        if (*size == 1)
            continue;
        if (found == 0 && items[i].key == G_MAXUINT64) {
            g_set_error(error, COP_ERROR, COP_ERROR_INPUT,
                        "the rows are too near to one another to make %d clusters", run->k);
            return NULL;
        }
        --*size;
        refills[found++] = items[i].first;
    }
    return g_steal_pointer(&refills);
}

gboolean cop_run_settle(CopKmeansRun *run, GError **error)
{
    g_autofree gint64 *sizes = cop_new(gint64, run->k, error);
    while (sizes != NULL && cop_run_assign(run, error)) {
        gint32 filled = 0;
        memset(sizes, 0, (gsize)run->k * sizeof *sizes);
        for (gint32 i = 0; i < run->points.count; i++)
            filled += sizes[run->assigner->nearest[i]]++ == 0;
        if (filled == run->k)
            return TRUE;
        g_autofree gint32 *refills = cop_run_find_refills(run, sizes, error);
        if (refills == NULL)
            return FALSE;
        for (gint32 c = 0, used = 0; c < run->k; c++)
            if (sizes[c] == 0)
                memcpy(cop_run_centre(run, c), cop_rows_at(&run->points, refills[used++]),
                       (gsize)run->points.dimensions * sizeof(double));
    }
    return FALSE;
}

gboolean cop_run_advance(CopKmeansRun *run, double shift)
{
    double limit = run->method->tolerance * run->variance;
    if (run->iterations++ == 0)
        run->first_shift = shift;
    run->has_converged = shift <= limit;

    /* The moves shrink about geometrically, so their logarithm tells how far there is to go. */
    double closed = limit > 0 ? log(run->first_shift / shift) / log(run->first_shift / limit) : 0;
    double spent = (double)run->iterations / (double)run->method->most_iterations;
    cop_context_progress(run->context,
                         run->has_converged ? 1 : fmax(pow(fmax(closed, 0), 3), spent));
    return !run->has_converged && run->iterations < run->method->most_iterations;
}

gboolean cop_run_wants_partial(const CopKmeansRun *run)
{
    return run->on_partial != NULL && cop_context_wants_partial(run->context) &&
           g_get_monotonic_time() >= run->next_partial;
}

void cop_run_report_partial(CopKmeansRun *run, double inertia, gint64 began)
{
    g_auto(CopKmeans) partial = {0};
    if (cop_run_describe(run, inertia, FALSE, &partial, NULL))
        run->on_partial(&partial, run->data);
    run->next_partial = began + (g_get_monotonic_time() - began) * PARTIAL_SHARE;
}

gboolean cop_run_describe(const CopKmeansRun *run, double inertia, gboolean is_final,
                          CopKmeans *kmeans, GError **error)
{
    gint64 count = run->points.count, dimensions = run->points.dimensions;
    guint steps = run->objective->len;
    g_autofree gint32 *numbers = cop_new(gint32, run->k, error);
    g_autofree gint64 *labels = cop_new(gint64, count, error);
    g_autofree double *centres = cop_new(double, run->k *dimensions, error);
    g_autofree double *objective = cop_new(double, steps, error);
    if (!numbers || !labels || !centres || !objective)
        return FALSE;

    for (gint32 c = 0; !is_final && c < run->k; c++)
        numbers[c] = c + 1;
    for (gint32 i = 0, seen = 0; i < count; i++) {
        gint32 *number = &numbers[run->assigner->nearest[i]];
        if (*number == 0)
            *number = ++seen;
        labels[i] = *number;
    }
    for (gint32 c = 0; c < run->k; c++)
        for (gint64 k = 0; k < dimensions; k++)
            centres[(numbers[c] - 1) * dimensions + k] =
                ldexp(cop_run_centre(run, c)[k], run->exponent);
    for (guint i = 0; i < steps; i++)
        objective[i] = g_array_index(run->objective, double, i) * run->objective_unit;

    *kmeans = (CopKmeans){
        .labels = g_bytes_new_take(g_steal_pointer(&labels), (gsize)count * sizeof *labels),
        .centres = g_bytes_new_take(g_steal_pointer(&centres),
                                    (gsize)(run->k * dimensions) * sizeof *centres),
        .objective = g_bytes_new_take(g_steal_pointer(&objective), steps * sizeof *objective),
        .inertia = ldexp(inertia, 2 * run->exponent),
        .iterations = run->iterations,
        .has_converged = run->has_converged,
    };
    return TRUE;
}
