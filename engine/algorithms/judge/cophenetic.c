/* The cophenetic correlation (Sokal and Rohlf 1962), with no matrix. Along the leaf order, two
 * leaves are joined by the latest of the merges that join the neighbours between them. */
#include "algorithms/hac/axis-distances.h"
#include "algorithms/judge/judging.h"
#include "algorithms/random.h"
#include "core/memory.h"
#include <math.h>

#define BAND (8 * COP_TILE_ROWS)

typedef struct {
    CopTree tree;
    gint32 count;
    gint64 *members;
    gint32 *joins; /* by position: the merge that joins it to the one before */
    CopAxisDistances distances;
    double origins[2], factors[2]; /* of distances and heights: they keep the sums accurate */
} Sample;

static void clear_sample(Sample *sample)
{
    cop_axis_distances_clear(&sample->distances);
    g_free(sample->members);
    g_free(sample->joins);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sample, clear_sample)

typedef struct {
    double x, y, xx, yy, xy;
} Moments;

static void add_moments(Moments *to, Moments more)
{
    *to = (Moments){to->x + more.x, to->y + more.y, to->xx + more.xx, to->yy + more.yy,
                    to->xy + more.xy};
}

static gboolean draw_sample(Sample *sample, guint64 seed, GError **error)
{
    gint64 leaves = sample->tree.leaves;
    g_autofree CopBranch *branches = cop_tree_branches(&sample->tree, error);
    g_autofree gint32 *joins = cop_new(gint32, leaves, error);
    sample->members = cop_tree_leaf_order(&sample->tree, error);
    sample->joins = cop_new(gint32, sample->count, error);
    if (!branches || !joins || !sample->members || !sample->joins)
        return FALSE;
    for (gint32 merge = 0; merge < leaves - 1; merge++)
        joins[branches[merge].middle] = merge;

    CopRandom random = cop_random_new(seed, 0);
    for (gint32 position = 0, picked = 0; picked < sample->count; position++) {
        sample->joins[picked] = MAX(sample->joins[picked], joins[position]);
        if (cop_random_picks(&random, sample->count - picked, leaves - position))
            sample->members[picked++] = sample->members[position];
    }
    return TRUE;
}

static void choose_origins(Sample *sample)
{
    CopTile tile;
    gint32 last = sample->count - 1, rows[COP_TILE_ROWS] = {last}, root = 0;
    cop_axis_distances_measure(&sample->distances, rows, 0, 1, tile);
    for (gint32 position = 1; position <= last; position++)
        root = MAX(root, sample->joins[position]);
    sample->origins[0] = tile[0][0];
    sample->origins[1] = sample->tree.merges[root].height;
    for (int i = 0; i < 2; i++)
        sample->factors[i] = isnormal(sample->origins[i]) ? 1 / sample->origins[i] : 1;
}

static Moments measure_band(const Sample *sample, gint32 top, const CopContext *context)
{
    gint32 rows[BAND], joins[BAND] = {0};
    for (int r = 0; r < BAND; r++)
        rows[r] = MIN(top + r, sample->count - 1);
    Moments total = {0};
    CopTile tile;
    for (gint32 first = top; first < sample->count && !cop_context_is_cancelled(context);
         first += sample->distances.width) {
        gint32 end = MIN(first + sample->distances.width, sample->count);
        for (int r = 0; r < BAND; r++) {
            if (r % COP_TILE_ROWS == 0)
                cop_axis_distances_measure(&sample->distances, rows + r, first, end - first, tile);
            Moments part = {0};
            for (gint32 j = MAX(first, rows[r] + 1); j < end; j++) {
                joins[r] = MAX(joins[r], sample->joins[j]);
                double distance = tile[r % COP_TILE_ROWS][j - first];
                double x = (distance - sample->origins[0]) * sample->factors[0];
                double y = (sample->tree.merges[joins[r]].height - sample->origins[1]) *
                           sample->factors[1];
                add_moments(&part, (Moments){x, y, x * x, y * y, x * y});
            }
            add_moments(&total, part);
        }
    }
    return total;
}

static gboolean correlate(const Sample *sample, CopContext *context, double *correlation,
                          GError **error)
{
    gint32 bands = (sample->count + BAND - 1) / BAND;
    g_autofree Moments *parts = cop_new(Moments, bands, error);
    if (parts == NULL)
        return FALSE;
#pragma omp parallel for schedule(dynamic) num_threads(context->threads)
    for (gint32 band = 0; band < bands; band++) {
        parts[band] = measure_band(sample, band * BAND, context);
        cop_context_progress(context, 1 - pow(1 - (double)band / bands, 2));
    }
    Moments all = {0};
    for (gint32 band = 0; band < bands; band++)
        add_moments(&all, parts[band]);
    if (isnan(all.x))
        return cop_judging_refuse_gaps(error);
    double pairs = (double)cop_triangle_length(sample->count);
    double xx = all.xx - all.x * all.x / pairs, yy = all.yy - all.y * all.y / pairs;
    double quotient = (all.xy - all.x * all.y / pairs) / sqrt(xx * yy);
    *correlation = xx > 0 && yy > 0 ? CLAMP(quotient, -1, 1) : NAN;
    return cop_context_continue(context, error);
}

gboolean cop_judge_cophenetic(const CopResult *result, CopAxis axis, gint64 sample_size,
                              CopCophenetic *cophenetic, const CopWatch *watch, GError **error)
{
    g_autoptr(CopContext) context = cop_context_for_watch(watch, "cophenetic correlation");
    g_auto(Sample) sample = {0};
    if (!cop_result_get_tree(result, axis, &sample.tree))
        return cop_fail(error, COP_ERROR_USAGE, "the cophenetic correlation needs a tree");
    double dimensions = (double)cop_matrix_get_length(cop_result_get_matrix(result), !axis);
    if (sample_size == COP_SAMPLE_AUTOMATIC)
        sample_size = (gint64)sqrt(2 * COP_JUDGING_WORK / (dimensions + 32));
    sample.count = (gint32)CLAMP(sample_size, 2, sample.tree.leaves);
    *cophenetic = (CopCophenetic){NAN, sample.count, sample.count < sample.tree.leaves};
    if (!draw_sample(&sample, cop_judging_seed(result), error) ||
        !cop_axis_distances_init(&sample.distances, result, axis, sample.members, sample.count,
                                 context, error))
        return FALSE;
    choose_origins(&sample);
    return correlate(&sample, context, &cophenetic->correlation, error);
}
