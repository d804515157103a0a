#include "ui/scene/picking.h"

void cop_picker_clear(CopPicker *picker)
{
    for (CopAxis axis = 0; axis < COP_N_AXES; axis++)
        cop_index_set_unref(picker->kept[axis]);
    *picker = (CopPicker){0};
}

static CopIndexSet *collect(const CopScene *scene, CopAxis axis, CopSpan a, CopSpan b)
{
    return cop_scene_collect_span(scene, axis, (gint64)MIN(a.from, b.from),
                                  (gint64)MAX(a.to, b.to));
}

static CopSpan span_at(gint64 position)
{
    return (CopSpan){(double)position, (double)position + 1};
}

/* Where the rows run along both axes, what is picked along either is rows. */
static void select_both(CopSelection *selection, const CopScene *scene, const CopIndexSet *rows,
                        const CopIndexSet *columns)
{
    if (!scene->heatmap->is_of_distances) {
        cop_selection_set_both(selection, rows, columns);
        return;
    }
    g_autoptr(CopIndexSet) both = cop_index_set_combine(rows, columns, TRUE);
    cop_selection_set_both(selection, both, NULL);
}

/* A cell stands for its row, which is what a list of genes is made of. */
void cop_picker_click(CopPicker *picker, CopSelection *selection, const CopScene *scene,
                      const CopHit *hit, CopPickMode mode)
{
    CopAxis axis = hit->axis;
    g_autoptr(CopIndexSet) set = cop_hit_collect(hit, scene, axis);
    gboolean has_place = set && hit->positions[axis] >= 0;
    CopSpan span = has_place ? cop_hit_get_span(hit, scene) : (CopSpan){0, 0};
    axis = cop_heatmap_get_subject(scene->heatmap, axis);
    if (mode == COP_PICK_EXTEND && has_place && cop_span_length(picker->anchors[axis]) > 0) {
        g_autoptr(CopIndexSet) range = collect(scene, axis, picker->anchors[axis], span);
        cop_selection_apply(selection, axis, range, COP_SELECT_ADD);
        return;
    }
    picker->anchors[axis] = span;
    if (mode == COP_PICK_ONLY)
        cop_selection_set_both(selection, axis == COP_AXIS_ROWS ? set : NULL,
                               axis == COP_AXIS_COLUMNS ? set : NULL);
    else
        cop_selection_apply(selection, axis, set,
                            mode == COP_PICK_TOGGLE ? COP_SELECT_TOGGLE : COP_SELECT_ADD);
}

static gboolean is_selected_cell(const CopScene *scene, const CopHit *hit)
{
    gboolean is_any = FALSE;
    for (CopAxis axis = 0; axis < COP_N_AXES; axis++) {
        const CopIndexSet *selected = scene->marks[axis].selected;
        if (cop_index_set_count(selected) > 0 &&
            !cop_index_set_contains(selected, hit->positions[axis]))
            return FALSE;
        is_any |= cop_index_set_count(selected) > 0;
    }
    return is_any;
}

void cop_picker_take_in(CopPicker *picker, CopSelection *selection, const CopScene *scene,
                        const CopHit *hit)
{
    g_autoptr(CopIndexSet) set = cop_hit_collect(hit, scene, hit->axis);
    g_autoptr(CopIndexSet) outside = cop_index_set_combine(
        set, cop_selection_get(selection, cop_heatmap_get_subject(scene->heatmap, hit->axis)),
        FALSE);
    gboolean is_inside = hit->kind == COP_HIT_CELL ? is_selected_cell(scene, hit)
                                                   : cop_index_set_count(outside) == 0;
    /* The menu of a branch is about that very branch, even within a larger selection. */
    if (!is_inside || hit->kind == COP_HIT_TREE)
        cop_picker_click(picker, selection, scene, hit, COP_PICK_ONLY);
}

void cop_picker_begin_sweep(CopPicker *picker, CopSelection *selection, gboolean adds)
{
    cop_picker_clear(picker);
    for (CopAxis axis = 0; adds && axis < COP_N_AXES; axis++)
        picker->kept[axis] = cop_index_set_ref(cop_selection_get(selection, axis));
}

void cop_picker_sweep(CopPicker *picker, CopSelection *selection, const CopScene *scene,
                      const CopHit *start, CopPoint point)
{
    CopIndexSet *sets[COP_N_AXES];
    for (CopAxis axis = 0; axis < COP_N_AXES; axis++) {
        g_autoptr(CopIndexSet) swept = NULL;
        if (start->positions[axis] >= 0) {
            gint64 end = cop_scene_position_near(scene, axis, cop_point_along(point, axis));
            picker->anchors[axis] = span_at(start->positions[axis]);
            swept = collect(scene, axis, picker->anchors[axis], span_at(end));
        }
        sets[axis] = cop_index_set_combine(
            swept, picker->kept[cop_heatmap_get_subject(scene->heatmap, axis)], TRUE);
    }
    select_both(selection, scene, sets[COP_AXIS_ROWS], sets[COP_AXIS_COLUMNS]);
    for (CopAxis axis = 0; axis < COP_N_AXES; axis++)
        cop_index_set_unref(sets[axis]);
}

static gint64 step_around(gint64 from, int step, gint64 count)
{
    return from < 0 ? (step > 0 ? 0 : count - 1) : (from + count + step % count) % count;
}

void cop_pick_next(CopSelection *selection, const CopScene *scene, CopAxis axis, int step)
{
    const CopCut *cut = scene->cuts[axis];
    gint64 first = cop_index_set_next(scene->marks[axis].selected, 0);
    g_autoptr(CopIndexSet) set = NULL;
    if (cut && cut->count > 1) {
        gint64 nth = first < 0 ? -1 : cop_scene_find_cluster(scene, axis, first) - cut->clusters;
        set = cop_scene_collect_cluster(scene, axis,
                                        &cut->clusters[step_around(nth, step, cut->count)]);
    } else {
        gint64 next = step_around(first, step, scene->heatmap->axes[axis].length);
        set = cop_scene_collect_span(scene, axis, next, next + 1);
    }
    cop_selection_set(selection, cop_heatmap_get_subject(scene->heatmap, axis), set);
}

static CopIndexSet *collect_parent(const CopScene *scene, CopAxis axis)
{
    const CopHeatmapAxis *side = &scene->heatmap->axes[axis];
    const CopDendrogram *tree = cop_scene_get_tree(scene, axis);
    const CopMarks *marks = &scene->marks[axis];
    if (!tree || marks->runs->len == 0)
        return NULL;
    gint64 first = (gint64)g_array_index(marks->runs, CopSpan, 0).from;
    gint64 end = (gint64)g_array_index(marks->runs, CopSpan, marks->runs->len - 1).to;
    gint64 node = cop_dendrogram_find_over(tree, first, end);
    if (node == marks->branch) {
        /* Its sibling is on one side or the other, and the other side meets it later. */
        gint64 root = cop_dendrogram_root(tree);
        node = MIN(first > 0 ? cop_dendrogram_find_over(tree, first - 1, end) : root,
                   end < side->length ? cop_dendrogram_find_over(tree, first, end + 1) : root);
    }
    if (cop_heatmap_axis_get_source(side, node) < 0)
        return NULL;
    return cop_scene_collect_span(scene, axis, tree->nodes[node].first,
                                  tree->nodes[node].first + tree->nodes[node].size);
}

void cop_pick_parent(CopSelection *selection, const CopScene *scene)
{
    g_autoptr(CopIndexSet) rows = collect_parent(scene, COP_AXIS_ROWS);
    g_autoptr(CopIndexSet) columns =
        scene->heatmap->is_of_distances ? NULL : collect_parent(scene, COP_AXIS_COLUMNS);
    cop_selection_set_both(selection, rows ? rows : cop_selection_get(selection, COP_AXIS_ROWS),
                           columns ? columns : cop_selection_get(selection, COP_AXIS_COLUMNS));
}
