/* Lloyd's algorithm, stopping as scikit-learn does. Only points that change cluster are read again.
 * Each sum carries its own rounding error, so a point that leaves takes all of itself away. */
#include "algorithms/kmeans/run.h"
#include "core/memory.h"
#include <math.h>
#include <string.h>

#define NO_CLUSTER (-1)
#define COMPARED_AT_ONCE 8
#define PARTS 64 /* of the points, each with its own list of moves */
#define SIFTED_AT_ONCE 512
#define AHEAD 6
#define MOST_PREFETCHED 64 /* values of a point */
#define POINTS_WORTH_THREADS 16384
#define VALUES_WORTH_THREADS 4096

typedef struct {
    gint32 point, from;
} Move;

typedef struct {
    CopKmeansRun *run;
    gint32 *clusters; /* by point: the one whose sum holds it */
    Move *moves;      /* a part's start where its points do */
    gint32 move_counts[PARTS];
    gint64 stride;
    double *sums; /* for each cluster: the sums, their errors, what arrivals gained, and its size */
    CopWideSum *totals; /* of all ranks; for each cluster the sums and its size, then the gain */
    gint64 *sizes;      /* likewise of all ranks */
    double *mean;
    GArray *falls; /* of the objective, in each iteration */
} Lloyd;

static void clear_lloyd(Lloyd *self)
{
    g_free(self->clusters);
    g_free(self->moves);
    g_free(self->totals);
    g_free(self->sizes);
    g_free(self->sums);
    g_free(self->mean);
    g_array_unref(self->falls);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lloyd, clear_lloyd)

static double *gain_of(const Lloyd *self, gint32 cluster)
{
    return self->sums + cluster * self->stride + 2 * self->run->points.dimensions;
}

static double *own_size_of(const Lloyd *self, gint32 cluster)
{
    return gain_of(self, cluster) + 1;
}

static void add_point(const Lloyd *self, gint32 cluster, gint32 index, double sign)
{
    gint64 dimensions = self->run->points.dimensions;
    const double *restrict point = cop_rows_at(&self->run->points, index);
    double *restrict sums = self->sums + cluster * self->stride;
    double *restrict errors = sums + dimensions;
    for (gint64 k = 0; k < dimensions; k++) {
        double term = sign * point[k], sum = sums[k] + term, taken = sum - sums[k];
        errors[k] += (sums[k] - (sum - taken)) + (term - taken);
        sums[k] = sum;
    }
    *own_size_of(self, cluster) += sign;
}

static gint32 start_of_part(const Lloyd *self, gint64 part)
{
    return (gint32)(self->run->points.count * part / PARTS);
}

static gint32 find_moves(const Lloyd *self, int part)
{
    const gint32 *nearest = self->run->assigner->nearest;
    const gint32 start = start_of_part(self, part), end = start_of_part(self, part + 1);
    Move *moves = self->moves + start;
    gint32 count = 0;
    for (gint32 first = start; first < end; first += COMPARED_AT_ONCE) {
        if (first + COMPARED_AT_ONCE <= end && memcmp(nearest + first, self->clusters + first,
                                                      COMPARED_AT_ONCE * sizeof *nearest) == 0)
            continue;
        for (gint32 i = first; i < MIN(first + COMPARED_AT_ONCE, end); i++) {
            moves[count] = (Move){i, self->clusters[i]};
            count += self->clusters[i] != nearest[i];
            self->clusters[i] = nearest[i];
        }
    }
    return count;
}

/* The clusters whose sums one thread keeps. So each sum takes its points in order. */
typedef struct {
    gint32 first, count;
} Share;

static gboolean holds(Share share, gint32 cluster)
{
    return (guint32)(cluster - share.first) < (guint32)share.count;
}

static void apply_move(const Lloyd *self, Move move, Share share)
{
    const CopKmeansRun *run = self->run;
    const gint32 to = self->clusters[move.point];
    if (holds(share, move.from))
        add_point(self, move.from, move.point, -1);
    if (!holds(share, to))
        return;
    add_point(self, to, move.point, 1);
    const double *point = cop_rows_at(&run->points, move.point);
    if (move.from != NO_CLUSTER)
        *gain_of(self, to) += cop_run_gap(run, point, cop_run_centre(run, move.from)) -
                              cop_run_gap(run, point, cop_run_centre(run, to));
}

/* Sifting first, a thread fetches only the points that concern it. */
static void apply_some_moves(const Lloyd *self, const Move *moves, gint32 count, Share share)
{
    const CopRows *points = &self->run->points;
    Move own[SIFTED_AT_ONCE];
    gint32 kept = 0;
    for (gint32 i = 0; i < count; i++) {
        own[kept] = moves[i];
        kept += holds(share, moves[i].from) | holds(share, self->clusters[moves[i].point]);
    }
    for (gint32 i = -AHEAD; i < kept; i++) {
        for (gint64 k = 0; i + AHEAD < kept && k < MIN(points->dimensions, MOST_PREFETCHED); k += 8)
            __builtin_prefetch(cop_rows_at(points, own[i + AHEAD].point) + k);
        if (i >= 0)
            apply_move(self, own[i], share);
    }
}

static void apply_moves(const Lloyd *self, Share share)
{
    for (int part = 0; share.count > 0 && part < PARTS; part++)
        for (gint32 i = 0; i < self->move_counts[part]; i += SIFTED_AT_ONCE)
            apply_some_moves(self, self->moves + start_of_part(self, part) + i,
                             MIN(self->move_counts[part] - i, SIFTED_AT_ONCE), share);
}

static void add_to_last_fall(Lloyd *self, double amount)
{
    if (self->falls->len > 0)
        g_array_index(self->falls, double, self->falls->len - 1) += amount;
}

static CopWideSum *totals_of(const Lloyd *self, gint32 cluster)
{
    return self->totals + cluster * (self->run->points.dimensions + 1);
}

/* The one exchange of an iteration. */
static gboolean add_up_ranks(Lloyd *self, GError **error)
{
    const CopKmeansRun *run = self->run;
    const gint64 dimensions = run->points.dimensions;
    CopWideSum *gain = totals_of(self, run->k);
    *gain = (CopWideSum){0};
    for (gint32 c = 0; c < run->k; c++) {
        const double *sums = self->sums + c * self->stride;
        for (gint64 k = 0; k < dimensions; k++)
            totals_of(self, c)[k] = (CopWideSum){sums[k], sums[dimensions + k]};
        totals_of(self, c)[dimensions] = (CopWideSum){*own_size_of(self, c), 0};
        cop_wide_add(gain, *gain_of(self, c));
        *gain_of(self, c) = 0;
    }
    if (!cop_rows_add(run->context, self->totals, gain + 1 - self->totals, error))
        return FALSE;
    for (gint32 c = 0; c < run->k; c++)
        self->sizes[c] = (gint64)totals_of(self, c)[dimensions].sum;
    add_to_last_fall(self, cop_wide_get(*gain));
    return TRUE;
}

static void follow_assignment(Lloyd *self)
{
    const CopKmeansRun *run = self->run;
    const int threads = run->context->threads;
    gint64 moves = 0;
#pragma omp parallel for reduction(+ : moves)                                                      \
    num_threads(threads) if (run->points.count > POINTS_WORTH_THREADS)
    for (int part = 0; part < PARTS; part++)
        moves += self->move_counts[part] = find_moves(self, part);

    const gint64 shares = moves * run->points.dimensions > VALUES_WORTH_THREADS ? threads : 1;
#pragma omp parallel for num_threads(threads) if (shares > 1)
    for (gint64 i = 0; i < shares; i++) {
        const gint64 first = run->k * i / shares, end = run->k * (i + 1) / shares;
        apply_moves(self, (Share){(gint32)first, (gint32)(end - first)});
    }
}

static gboolean reassign(Lloyd *self, GError **error)
{
    cop_run_mark_pass(self->run);
    if (!cop_run_assign(self->run, error))
        return FALSE;
    if (self->run->points.count > 0)
        follow_assignment(self);
    cop_run_mark_reduction(self->run);
    return add_up_ranks(self, error);
}

static gboolean has_empty_cluster(const Lloyd *self)
{
    for (gint32 c = 0; c < self->run->k; c++)
        if (self->sizes[c] == 0)
            return TRUE;
    return FALSE;
}

/* Gives the empty clusters a point each, and returns how much that lowers the objective, counting
 * from the centres as they stand; or NaN on failure. */
static double refill(Lloyd *self, GError **error)
{
    const CopKmeansRun *run = self->run;
    g_auto(CopRefills) refills = {0};
    if (!cop_run_find_refills(run, self->sizes, &refills, error))
        return NAN;
    double fall = 0;
    for (gint32 c = 0, used = 0; c < run->k; c++) {
        if (self->sizes[c] > 0)
            continue;
        const double *point = refills.points + used * run->points.dimensions;
        gint32 from = refills.clusters[used], own = cop_run_find_own(run, refills.numbers[used++]);
        fall += cop_run_gap(run, point, cop_run_centre(run, from)) -
                cop_run_gap(run, point, cop_run_centre(run, c));
        memset(self->sums + c * self->stride, 0, (gsize)self->stride * sizeof(double));
        if (own < 0)
            continue;
        add_point(self, from, own, -1);
        add_point(self, c, own, 1);
        self->clusters[own] = c;
    }
    return add_up_ranks(self, error) ? fall : NAN;
}

/* Returns the sum of their squared moves. */
static double move_centres(Lloyd *self)
{
    const CopKmeansRun *run = self->run;
    gint64 dimensions = run->points.dimensions;
    double shift = 0;
    for (gint32 c = 0; c < run->k; c++) {
        for (gint64 k = 0; k < dimensions; k++)
            self->mean[k] = cop_wide_get(totals_of(self, c)[k]) / (double)self->sizes[c];
        double move = cop_run_gap(run, self->mean, cop_run_centre(run, c));
        memcpy(cop_run_centre(run, c), self->mean, (gsize)dimensions * sizeof(double));
        add_to_last_fall(self, move * (double)self->sizes[c]);
        shift += move;
    }
    return shift;
}

/* Adding the falls to the present value, latest first, costs no pass and loses no digits. */
static void record_objective(const Lloyd *self, double inertia)
{
    GArray *objective = g_array_set_size(self->run->objective, self->falls->len + 1);
    double value = inertia;
    g_array_index(objective, double, self->falls->len) = value;
    for (guint i = self->falls->len; i-- > 0;) {
        value += g_array_index(self->falls, double, i);
        g_array_index(objective, double, i) = value;
    }
}

static gboolean report(Lloyd *self, GError **error)
{
    const gint64 began = g_get_monotonic_time();
    double inertia = 0;
    if (!cop_run_wants_partial(self->run))
        return TRUE;
    if (!cop_run_sum_squares(self->run, NULL, &inertia, error))
        return FALSE;
    record_objective(self, inertia);
    return cop_run_report_partial(self->run, inertia, began, error);
}

static gboolean iterate(Lloyd *self, GError **error)
{
    CopKmeansRun *run = self->run;
    do {
        if (!reassign(self, error) || !report(self, error))
            return FALSE;
        double fall = has_empty_cluster(self) ? refill(self, error) : 0;
        if (isnan(fall))
            return FALSE;
        g_array_append_val(self->falls, fall);
    } while (cop_run_advance(run, move_centres(self)));
    return TRUE;
}

/* Assigns once more, and mends any cluster that this leaves empty. */
static gboolean conclude(Lloyd *self, GError **error)
{
    CopKmeansRun *run = self->run;
    double before = 0;
    if (!reassign(self, error))
        return FALSE;
    cop_trace_step(run->context->communicator, TRUE, "The ranks add up the inertia.");
    if (!cop_run_sum_squares(run, NULL, &before, error))
        return FALSE;
    double after = before;
    if (has_empty_cluster(self) &&
        !(cop_run_settle(run, error) && cop_run_sum_squares(run, NULL, &after, error)))
        return FALSE;
    add_to_last_fall(self, before - after);
    record_objective(self, after);
    return TRUE;
}

gboolean cop_kmeans_lloyd(CopKmeansRun *run, GError **error)
{
    gint64 count = run->points.count, dimensions = run->points.dimensions;
    gint64 stride = 2 * dimensions + 16; /* so that threads share no cache line */
    g_auto(Lloyd) self = {
        .run = run,
        .clusters = cop_new(gint32, count, error),
        .moves = cop_new(Move, count, error),
        .stride = stride,
        .sums = cop_new(double, run->k *stride, error),
        .totals = cop_new(CopWideSum, run->k * (dimensions + 1) + 1, error),
        .sizes = cop_new(gint64, run->k, error),
        .mean = cop_new(double, dimensions, error),
        .falls = g_array_new(FALSE, FALSE, sizeof(double)),
    };
    if (!self.clusters || !self.moves || !self.totals || !self.sizes || !self.sums || !self.mean)
        return FALSE;
    for (gint64 i = 0; i < count; i++)
        self.clusters[i] = NO_CLUSTER;
    run->objective_unit = ldexp(1, 2 * run->exponent);
    return iterate(&self, error) && conclude(&self, error);
}
