/* The curve from a sample of rows, each measured against all. Its band comes from a bootstrap of
 * the largest studentised deviation, so it holds for all the distances together. */
#include "algorithms/join/curve.h"
#include "algorithms/random.h"
#include "core/memory.h"
#include "cpu/sample-scan.h"
#include <math.h>
#include <string.h>

#define FIRST_QUERIES 64
#define RESAMPLES 200
#define CONFIDENCE 0.95
#define MOST_RESAMPLED                                                                             \
    2048 /* the deviation is studentised, so it changes little with more rows                      \
          */

/* With fewer neighbours seen than this, counts are too lumpy to studentise: take them as Poisson.
 */
#define FEW_SEEN 30

typedef struct {
    CopSampleScan scan;
    const CopJoinPoints *points;
    gint32 done;
    gint32 *counts; /* by query and distance */
    CopBins bins;
} Sampler;

typedef struct {
    double mean, error;
} Estimate;

static double count_neighbour(CopSampleScan *scan, gint32 query, gint32 row, double square)
{
    Sampler *self = (Sampler *)scan;
    self->counts[(gint64)(self->done + query) * self->bins.count +
                 cop_bins_find(&self->bins, square)]++;
    return scan->cap;
}

/* Over the first `size` queries, or as many of them drawn anew if `random` is given. */
static void estimate(const Sampler *self, gint32 size, CopRandom *random, Estimate *out)
{
    int radii = self->bins.count;
    memset(out, 0, (gsize)radii * sizeof *out);
    for (gint32 i = 0; i < size; i++) {
        const gint32 *counts =
            self->counts + (random != NULL ? cop_random_below(random, size) : i) * radii;
        for (int r = 0; r < radii; r++) {
            out[r].mean += counts[r];
            out[r].error += (double)counts[r] * counts[r];
        }
    }
    for (int r = 0; r < radii; r++) {
        double mean = out[r].mean / size;
        out[r] =
            (Estimate){mean, sqrt(fmax(out[r].error / size - mean * mean, 0) / MAX(size - 1, 1))};
    }
}

static double find_deviation(const Sampler *self, Estimate *whole, Estimate *again)
{
    gint32 size = MIN(self->done, MOST_RESAMPLED);
    CopKeyed largest[2 * RESAMPLES];
    CopRandom random = cop_random_new(self->points->seed, 1);
    estimate(self, size, NULL, whole);
    for (int i = 0; i < RESAMPLES; i++) {
        double deviation = 2;
        estimate(self, size, &random, again);
        for (int r = 0; r < self->bins.count; r++)
            if (whole[r].mean * size >= FEW_SEEN && again[r].error > 0)
                deviation = fmax(deviation, fabs(again[r].mean - whole[r].mean) / again[r].error);
        largest[i] = (CopKeyed){cop_double_bits(deviation), i, 0};
    }
    cop_sort_in(largest, largest + RESAMPLES, RESAMPLES);
    return cop_bits_double(largest[(int)(CONFIDENCE * RESAMPLES)].key);
}

static void update_curve(const Sampler *self, Estimate *estimates, CopCurvePoint *curve)
{
    double rows = self->points->rows.count, unseen = 1 - self->done / rows;
    double deviation = find_deviation(self, estimates, estimates + self->bins.count);
    estimate(self, self->done, NULL, estimates);
    for (int r = 0; r < self->bins.count; r++) {
        double mean = estimates[r].mean, half = deviation * estimates[r].error * sqrt(unseen);
        double lumps =
            mean * self->done < FEW_SEEN ? deviation * deviation * unseen / self->done : 0;
        curve[r] = (CopCurvePoint){curve[r].eps, mean, fmax(mean - half, 0),
                                   fmin(mean + half + lumps, rows - 1)};
    }
}

gboolean cop_curve_sample(const CopJoinPoints *points, CopCurvePoint *curve, int count, gint64 most,
                          CopCurveFunc on_growth, gpointer data, CopContext *context,
                          GError **error)
{
    gint32 total = (gint32)MIN(most, points->rows.count);
    g_autofree gint32 *queries = cop_join_draw(points->seed + 1, total, points->rows.count, error);
    g_autofree gint32 *counts = cop_new(gint32, (gint64)total * count, error);
    g_autofree Estimate *estimates = cop_new(Estimate, 2 * (gint64)count, error);
    g_autofree Sampler *self = cop_new(Sampler, 1, error);
    if (!queries || !counts || !estimates || !self)
        return FALSE;
    self->points = points;
    self->counts = counts;
    cop_bins_init(&self->bins, points, curve, count);

    do {
        gint32 end = (gint32)MIN(MAX(2 * (gint64)self->done, FIRST_QUERIES), total);
        self->scan = (CopSampleScan){queries + self->done, end - self->done,
                                     self->bins.limits[count - 1], count_neighbour};
        cop_context_set_span(context, (double)self->done / total, (double)end / total);
        if (!cop_cpu_scan_sample(&points->rows, &self->scan, context, error))
            return FALSE;
        for (; self->done < end; self->done++)
            for (int r = 1; r < count; r++)
                counts[(gint64)self->done * count + r] +=
                    counts[(gint64)self->done * count + r - 1];
        update_curve(self, estimates, curve);
    } while (on_growth(self->done, data) && self->done < total);
    return TRUE;
}
