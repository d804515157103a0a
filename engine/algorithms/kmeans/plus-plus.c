/* Greedy k-means++ (Arthur and Vassilvitskii 2007): each centre is the best of a few points drawn
 * by their squared distance. A trial cannot win a point whose centre is twice as far from it. */
#include "algorithms/kmeans/run.h"
#include "core/memory.h"
#include <math.h>
#include <string.h>

#define MOST_TRIALS 16
#define PARTS 256

typedef struct {
    CopKmeansRun *run;
    gint32 placed;
    double *gaps;    /* by point: the squared distance to its centre */
    gint32 *nearest; /* by point */
    guint16 *wins;   /* by point: a bit for each trial that is nearer */
    double *reaches; /* by centre and trial: the gap up to which its points stay */
    int trial_count;
    const double *trials[MOST_TRIALS];
    double totals[PARTS]; /* of the gaps; sums keep this order, whatever the threads */
    double gains[PARTS][MOST_TRIALS];
} Seeder;

static gint64 part_start(const Seeder *self, gint64 part)
{
    return self->run->points.count * part / PARTS;
}

static gint64 draw_point(const Seeder *self, CopRandom *random)
{
    double left = 0;
    for (int part = 0; part < PARTS; part++)
        left += self->totals[part];
    left *= cop_random_real(random);
    int part = 0;
    for (; part < PARTS - 1 && left >= self->totals[part]; part++)
        left -= self->totals[part];
    gint64 point = part_start(self, part);
    for (; point < part_start(self, part + 1) - 1 && left >= self->gaps[point]; point++)
        left -= self->gaps[point];
    return point;
}

static void try_on_part(Seeder *self, int part)
{
    const CopKmeansRun *run = self->run;
    double gains[MOST_TRIALS] = {0};
    for (gint64 i = part_start(self, part), end = part_start(self, part + 1); i < end; i++) {
        const double *reaches = self->reaches + (gint64)self->nearest[i] * MOST_TRIALS;
        guint wins = 0;
        for (int t = 0; t < self->trial_count; t++) {
            if (self->gaps[i] <= reaches[t])
                continue;
            double gap = cop_run_gap(run, cop_rows_at(&run->points, i), self->trials[t]);
            gains[t] += MAX(self->gaps[i] - gap, 0);
            wins |= (guint)(gap < self->gaps[i]) << t;
        }
        self->wins[i] = (guint16)wins;
    }
    memcpy(self->gains[part], gains, sizeof gains);
}

static int find_best_trial(Seeder *self)
{
    const CopKmeansRun *run = self->run;
    for (gint64 c = 0; c < self->placed; c++)
        for (int t = 0; t < self->trial_count; t++)
            self->reaches[c * MOST_TRIALS + t] =
                cop_run_gap(run, cop_run_centre(run, c), self->trials[t]) / 4;
#pragma omp parallel for schedule(dynamic, 4)                                                      \
    num_threads(run->context->threads) if (run->points.count > 1024)
    for (int part = 0; part < PARTS; part++)
        try_on_part(self, part);

    int best = 0;
    double gains[MOST_TRIALS] = {0};
    for (int t = 0; t < self->trial_count; t++) {
        for (int part = 0; part < PARTS; part++)
            gains[t] += self->gains[part][t];
        best = gains[t] > gains[best] ? t : best;
    }
    return best;
}

static void place(Seeder *self, int trial)
{
    const CopKmeansRun *run = self->run;
    const double *centre = self->trials[trial];
    memcpy(cop_run_centre(run, self->placed), centre,
           (gsize)run->points.dimensions * sizeof *centre);
#pragma omp parallel for schedule(dynamic, 4)                                                      \
    num_threads(run->context->threads) if (run->points.count > 1024)
    for (int part = 0; part < PARTS; part++) {
        double total = 0;
        for (gint64 i = part_start(self, part), end = part_start(self, part + 1); i < end; i++) {
            if (self->placed == 0 || (self->wins[i] >> trial & 1) != 0) {
                self->gaps[i] = cop_run_gap(run, cop_rows_at(&run->points, i), centre);
                self->nearest[i] = self->placed;
            }
            total += self->gaps[i];
        }
        self->totals[part] = total;
    }
    self->placed++;
}

gboolean cop_kmeans_start_plus_plus(CopKmeansRun *run, CopRandom *random, GError **error)
{
    gint32 count = run->points.count;
    g_autofree double *gaps = cop_new(double, count, error);
    g_autofree gint32 *nearest = cop_new(gint32, count, error);
    g_autofree guint16 *wins = cop_new(guint16, count, error);
    g_autofree double *reaches = cop_alloc(run->k, MOST_TRIALS * sizeof(double), error);
    g_autofree Seeder *self = cop_new(Seeder, 1, error);
    if (!gaps || !nearest || !wins || !reaches || !self)
        return FALSE;
    *self = (Seeder){run,
                     0,
                     gaps,
                     nearest,
                     wins,
                     reaches,
                     .trial_count = MIN(2 + (int)log(run->k), MOST_TRIALS),
                     .trials = {cop_rows_at(&run->points, cop_random_below(random, count))}};
    place(self, 0);
    while (self->placed < run->k && !cop_context_is_cancelled(run->context)) {
        for (int t = 0; t < self->trial_count; t++)
            self->trials[t] = cop_rows_at(&run->points, draw_point(self, random));
        place(self, find_best_trial(self));
        cop_context_progress(run->context, (double)self->placed / run->k);
    }
    return cop_context_continue(run->context, error);
}
