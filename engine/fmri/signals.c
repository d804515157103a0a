#include "fmri/signals.h"

#include <math.h>

#define EACH_LANE() for (int lane = 0; lane < COP_LANES; lane++)
#define ROUNDING_SHARE 1e-11

void cop_signals_detrend(CopScan *signals, gint64 scans, gboolean linear)
{
    const double n = (double)scans, middle = (n - 1) / 2, spread = n * (n * n - 1) / 12;
    CopScan means = {0}, slopes = {0};
    for (gint64 t = 0; t < scans; t++)
        EACH_LANE () {
            means[lane] += signals[t][lane];
            slopes[lane] += signals[t][lane] * ((double)t - middle);
        }
    EACH_LANE () {
        means[lane] /= n;
        slopes[lane] = linear ? slopes[lane] / spread : 0;
    }
    for (gint64 t = 0; t < scans; t++)
        EACH_LANE ()
            signals[t][lane] -= means[lane] + slopes[lane] * ((double)t - middle);
}

void cop_signals_remove(CopScan *restrict signals, gint64 scans, const double *restrict direction)
{
    CopScan shares = {0};
    for (gint64 t = 0; t < scans; t++)
        EACH_LANE ()
            shares[lane] += signals[t][lane] * direction[t];
    for (gint64 t = 0; t < scans; t++)
        EACH_LANE ()
            signals[t][lane] -= shares[lane] * direction[t];
}

typedef struct {
    double b0, b1, b2, a1, a2;
} Section;

/* The bilinear transform of the analogue filter's real pole and its two pairs. */
static void design(double cutoff, Section sections[3])
{
    const double w = tan(G_PI * cutoff);
    sections[0] = (Section){1 / (1 + w), -1 / (1 + w), 0, (w - 1) / (1 + w), 0};
    for (int pair = 1; pair <= 2; pair++) {
        const double damping = 2 * cos(pair * G_PI / 5), gain = 1 / (1 + damping * w + w * w);
        sections[pair] = (Section){gain, -2 * gain, gain, 2 * (w * w - 1) * gain,
                                   (1 - damping * w + w * w) * gain};
    }
}

/* The filter passes no constant, so taking away the first value starts it in its steady state. */
static void filter(CopScan *signals, gint64 scans, gint64 step, const Section sections[3])
{
    CopScan start, near[3] = {0}, far[3] = {0};
    memcpy(start, *signals, sizeof start);
    for (gint64 t = 0; t != scans * step; t += step)
#pragma omp simd
        EACH_LANE () {
            double value = signals[t][lane] - start[lane];
            for (int i = 0; i < 3; i++) {
                const double out = sections[i].b0 * value + near[i][lane];
                near[i][lane] = sections[i].b1 * value - sections[i].a1 * out + far[i][lane];
                far[i][lane] = sections[i].b2 * value - sections[i].a2 * out;
                value = out;
            }
            signals[t][lane] = value;
        }
}

void cop_signals_high_pass(CopScan *signals, gint64 scans, double cutoff)
{
    CopScan *last = signals + scans - 1;
    for (int i = 1; i <= COP_FILTER_PADDING; i++)
        EACH_LANE () {
            signals[-i][lane] = 2 * signals[0][lane] - signals[i][lane];
            last[i][lane] = 2 * last[0][lane] - last[-i][lane];
        }
    Section sections[3];
    design(cutoff, sections);
    filter(signals - COP_FILTER_PADDING, scans + 2L * COP_FILTER_PADDING, 1, sections);
    filter(last + COP_FILTER_PADDING, scans + COP_FILTER_PADDING, -1, sections);
}

void cop_signals_measure(const CopScan *signals, gint64 scans, CopScan sizes)
{
    CopScan squares = {0};
    for (gint64 t = 0; t < scans; t++)
        EACH_LANE ()
            squares[lane] += signals[t][lane] * signals[t][lane];
    EACH_LANE ()
        sizes[lane] = sqrt(squares[lane] / (double)scans);
}

void cop_signals_standardize(CopScan *signals, gint64 scans, const CopScan sizes)
{
    CopScan factors;
    cop_signals_detrend(signals, scans, FALSE);
    cop_signals_measure(signals, scans, factors);
    EACH_LANE ()
        factors[lane] = factors[lane] <= ROUNDING_SHARE * sizes[lane]
                            ? 0
                            : sqrt((double)(scans - 1) / (double)scans) / factors[lane];
    for (gint64 t = 0; t < scans; t++)
        EACH_LANE ()
            signals[t][lane] = signals[t][lane] * factors[lane] + 0.0; /* never -0 */
}
