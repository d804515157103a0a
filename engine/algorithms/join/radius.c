/* The distance that gives a selectivity: a guess from a sample, then exact curves between ever
 * closer bounds. One curve is usually enough. */
#include "algorithms/join/curve.h"
#include "algorithms/join/neighbours.h"
#include <float.h>
#include <math.h>

#define RADII 1024
#define MOST_ROUNDS 8
#define NEAR_ENOUGH 0.005
#define HEADROOM 1.5

typedef struct {
    const CopJoinPoints *points;
    const CopJoinMethod *method;
    CopContext *context;
    CopCurvePoint curve[RADII];
    gint64 pairs[RADII];
} Search;

static gboolean measure_between(Search *self, double low, double high, GError **error)
{
    for (int i = 0; i < RADII; i++)
        self->curve[i].eps =
            i < RADII - 1 ? fmin(low + (high - low) / (RADII - 1) * i, high) : high;
    g_auto(CopJoin) join = {0};
    if (!cop_join_init(&join, self->points, high, self->method, self->context, error))
        return FALSE;
    cop_context_begin_phase(self->context, "find eps");
    return cop_curve_measure(&join, self->curve, RADII, self->pairs, error);
}

/* Measures a curve whose end reaches the target. */
static gboolean reach(Search *self, double target, GError **error)
{
    double low = 0, high = 0, asked = HEADROOM * target;
    do {
        double guess = 0;
        cop_context_begin_phase(self->context, "sample");
        if (!cop_guess_distances(self->points, &asked, 1, &guess, self->context, error))
            return FALSE;
        low = high;
        high = guess > high ? guess : fmin(high > 0 ? 2 * high : 1, DBL_MAX);
        if (!measure_between(self, low, high, error))
            return FALSE;
        asked *= 4;
    } while (self->curve[RADII - 1].selectivity < target && high < DBL_MAX);
    return TRUE;
}

gboolean cop_find_radius(const CopJoinPoints *points, const CopJoinMethod *method, double target,
                         double *eps, CopContext *context, GError **error)
{
    if (target > points->rows.count - 1)
        return cop_fail(error, COP_ERROR_INPUT,
                        "--selectivity asks for more neighbours than the %d other rows",
                        points->rows.count - 1);
    g_autofree Search *self = g_new(Search, 1);
    *self = (Search){points, method, .context = context};
    if (!reach(self, target, error))
        return FALSE;

    gint64 between = -1;
    CopCurvePoint best = {.selectivity = -1};
    for (int round = 0;; round++) {
        int above = 0;
        while (above < RADII - 1 && self->curve[above].selectivity < target)
            above++;
        CopCurvePoint under = self->curve[MAX(above - 1, 0)], over = self->curve[above];
        CopCurvePoint near = target - under.selectivity < over.selectivity - target ? under : over;

        /* Of the distances that give the same pairs, the least is the furthest from the next tie.
         */
        for (int i = above; i >= 0; i--)
            if (self->curve[i].selectivity == near.selectivity &&
                (near.selectivity != best.selectivity || self->curve[i].eps < best.eps))
                best = self->curve[i];
        *eps = best.eps;

        /* If a finer curve did not part the pairs between the bounds, they tie. */
        gint64 earlier = between;
        between = self->pairs[above] - self->pairs[MAX(above - 1, 0)];
        if (fabs(best.selectivity - target) <= NEAR_ENOUGH * target || between <= 1 ||
            (between == earlier && under.eps > 0 && over.eps - under.eps < 1e-9 * over.eps) ||
            round == MOST_ROUNDS)
            return TRUE;
        if (!measure_between(self, under.eps, over.eps, error))
            return FALSE;
    }
}
