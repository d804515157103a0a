#include "ui/scene/marks.h"

#define MAX_NAMED_SELECTION 32

static GArray *find_runs(const CopIndexSet *positions)
{
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(CopSpan));
    for (gint64 end = 0, first; (first = cop_index_set_next(positions, end)) >= 0;) {
        for (end = first; end < positions->length && cop_index_set_contains(positions, end);)
            end++;
        CopSpan run = {(double)first, (double)end};
        g_array_append_val(runs, run);
    }
    return runs;
}

static gint64 find_branch(const CopHeatmapAxis *side, const GArray *runs)
{
    const CopDendrogram *tree = cop_heatmap_axis_get_tree(side);
    if (!tree || runs->len != 1)
        return -1;
    CopSpan run = g_array_index(runs, CopSpan, 0);
    gint64 node = cop_dendrogram_find_over(tree, (gint64)run.from, (gint64)run.to);
    gboolean is_exact = (double)tree->nodes[node].size == cop_span_length(run);
    return is_exact && cop_heatmap_axis_get_source(side, node) >= 0 ? node : -1;
}

void cop_marks_update(CopMarks *marks, const CopHeatmapAxis *side, const CopIndexSet *selection,
                      CopNaming naming)
{
    GArray *kept = naming == COP_NAMING_KEEP ? g_steal_pointer(&marks->named) : NULL;
    cop_marks_clear(marks);
    marks->selected = cop_index_set_map(selection, side->positions);
    marks->runs = find_runs(marks->selected);
    marks->branch = find_branch(side, marks->runs);

    marks->named = kept;
    if (kept)
        return;
    gboolean names_selection =
        naming == COP_NAMING_SELECTION && cop_index_set_count(selection) <= MAX_NAMED_SELECTION;
    g_autoptr(CopIndexSet) named =
        cop_index_set_combine(side->labelled, names_selection ? marks->selected : NULL, TRUE);
    marks->named = g_array_new(FALSE, FALSE, sizeof(gint64));
    for (gint64 position = -1; (position = cop_index_set_next(named, position + 1)) >= 0;)
        g_array_append_val(marks->named, position);
}

void cop_marks_clear(CopMarks *marks)
{
    g_clear_pointer(&marks->selected, cop_index_set_unref);
    g_clear_pointer(&marks->runs, g_array_unref);
    g_clear_pointer(&marks->named, g_array_unref);
}

guint cop_marks_find_run(const CopMarks *marks, double position)
{
    guint low = 0, high = marks->runs->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (g_array_index(marks->runs, CopSpan, middle).to > position)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* Labels that touch. Less their spacing, they all want to be at their mean. */
typedef struct {
    double sum;
    guint count;
} Pool;

void cop_spread_labels(CopLeader *labels, guint count, double spacing, CopSpan room)
{
    g_autofree Pool *pools = g_new(Pool, count);
    guint n_pools = 0;
    for (guint i = 0; i < count; i++) {
        Pool pool = {labels[i].point - i * spacing, 1};
        while (n_pools > 0 &&
               pools[n_pools - 1].sum / pools[n_pools - 1].count > pool.sum / pool.count) {
            n_pools--;
            pool = (Pool){pool.sum + pools[n_pools].sum, pool.count + pools[n_pools].count};
        }
        pools[n_pools++] = pool;
    }
    double least = room.from + spacing / 2, most = room.to + spacing / 2 - count * spacing;
    for (guint p = 0, i = 0; p < n_pools; p++) {
        double start = fmax(fmin(pools[p].sum / pools[p].count, most), least);
        for (guint end = i + pools[p].count; i < end; i++)
            labels[i].point = start + i * spacing;
    }
}

GArray *cop_marks_place_leaders(const CopMarks *marks, const CopLayout *layout, CopAxis axis,
                                guint *left_out)
{
    const CopRuler *view = &layout->rulers[axis];
    const gint64 *named = (const gint64 *)marks->named->data;
    guint first = 0, end = marks->named->len;
    while (first < end && (double)named[first] + 0.5 < view->positions.from)
        first++;
    while (first < end && (double)named[end - 1] + 0.5 >= view->positions.to)
        end--;
    guint room = (guint)MAX(cop_span_length(view->points) / COP_LABEL_SPACING, 1);
    guint count = end - first, shown = count <= room ? count : room - 1;

    GArray *leaders = g_array_new(FALSE, FALSE, sizeof(CopLeader));
    for (guint i = 0; i < shown; i++) {
        gint64 position = named[first + (guint64)i * count / shown];
        CopLeader leader = {position,
                            cop_blocks_to_point(&layout->blocks[axis], (double)position + 0.5)};
        g_array_append_val(leaders, leader);
    }
    *left_out = count - shown;
    if (shown < count)
        g_array_append_vals(leaders, &(CopLeader){-1, view->points.to}, 1);
    cop_spread_labels((CopLeader *)leaders->data, leaders->len, COP_LABEL_SPACING, view->points);
    return leaders;
}
