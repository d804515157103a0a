#include "ui/scene/hit.h"

#include "ui/scene/legend-plan.h"
#include "ui/scene/navigation.h"

#define GRAB_DISTANCE 4
#define HANDLE_GRAB_DISTANCE 9
#define HANDLE_LENGTH 80
#define BRANCH_REACH 3 /* how far below its bar a click still means a branch */

static gboolean rect_contains(CopRect rect, CopPoint point)
{
    return cop_span_contains((CopSpan){rect.x, rect.x + rect.width}, point.x) &&
           cop_span_contains((CopSpan){rect.y, rect.y + rect.height}, point.y);
}

gint64 cop_scene_position_near(const CopScene *scene, CopAxis axis, double point)
{
    CopSpan visible = scene->request.visible[axis];
    double position = cop_blocks_to_position(&scene->layout.blocks[axis], point);
    return (gint64)CLAMP(position, visible.from, ceil(visible.to) - 0.5);
}

static gint64 position_at(const CopScene *scene, CopAxis axis, CopPoint point)
{
    double along = cop_point_along(point, axis);
    gboolean is_inside = cop_span_contains(scene->layout.rulers[axis].points, along);
    return is_inside ? cop_scene_position_near(scene, axis, along) : -1;
}

static CopHitKind hit_tree(const CopScene *scene, CopPoint point, CopHit *hit)
{
    CopAxis axis = hit->axis;
    const CopHeatmapAxis *side = &scene->heatmap->axes[axis];
    const CopDendrogram *tree = cop_scene_get_tree(scene, axis);
    double across = cop_point_across(point, axis);
    double height = cop_scene_point_to_height(scene, axis, across - BRANCH_REACH);
    hit->node = cop_dendrogram_find_below(tree, hit->positions[axis], height,
                                          side->forest ? side->forest->last : G_MAXINT64);

    double from_end = scene->layout.rulers[axis].points.to - cop_point_along(point, axis);
    double reach = from_end < HANDLE_LENGTH ? HANDLE_GRAB_DISTANCE : GRAB_DISTANCE;
    if (fabs(across - cop_scene_get_cut_line(scene, axis)) <= reach)
        return COP_HIT_CUT_LINE;
    return cop_span_contains(scene->layout.bands[axis].tree, across) ? COP_HIT_TREE
                                                                     : COP_HIT_NOTHING;
}

static CopHitKind hit_leader(const CopScene *scene, double along, CopHit *hit)
{
    guint left_out;
    g_autoptr(GArray) leaders =
        cop_marks_place_leaders(&scene->marks[hit->axis], &scene->layout, hit->axis, &left_out);
    for (guint i = 0; i < leaders->len; i++) {
        CopLeader leader = g_array_index(leaders, CopLeader, i);
        if (leader.position >= 0 && fabs(leader.point - along) <= COP_LABEL_SPACING / 2.0) {
            hit->positions[hit->axis] = leader.position;
            return COP_HIT_NAME;
        }
    }
    return COP_HIT_NOTHING;
}

static CopHitKind hit_band(const CopScene *scene, CopPoint point, CopHit *hit)
{
    CopAxis axis = hit->axis;
    const CopBands *bands = &scene->layout.bands[axis];
    double across = cop_point_across(point, axis);
    CopHitKind in_tree =
        cop_scene_get_tree(scene, axis) ? hit_tree(scene, point, hit) : COP_HIT_NOTHING;
    if (in_tree != COP_HIT_NOTHING)
        return in_tree;
    if (cop_span_contains(bands->titles, across) && scene->request.groups[axis].count > 0)
        return COP_HIT_TITLE;
    if (cop_span_contains(bands->clusters, across) && cop_cut_is_telling(scene->cuts[axis]))
        return COP_HIT_CLUSTER;
    if (cop_span_contains(bands->tracks, across)) {
        int nth = (int)((across - bands->tracks.from) / (COP_STRIP_WIDTH + COP_STRIP_GAP));
        hit->track = scene->heatmap->axes[axis].tracks[nth];
        hit->code = hit->track->codes[hit->positions[axis]];
        return COP_HIT_TRACK;
    }
    if (cop_span_contains(bands->leaders, across))
        return hit_leader(scene, cop_point_along(point, axis), hit);
    CopSpan names = {bands->names.from - COP_NAME_GAP, bands->names.to};
    return cop_span_contains(names, across) ? COP_HIT_NAME : COP_HIT_NOTHING;
}

static gboolean hit_legend(const CopScene *scene, CopPoint point, CopHit *hit)
{
    g_autoptr(GArray) entries =
        cop_legend_plan(scene->heatmap, scene->layout.legend, scene->layout.legend_columns, NULL);
    for (guint i = 0; i < entries->len; i++) {
        const CopLegendEntry *entry = &g_array_index(entries, CopLegendEntry, i);
        if (entry->track && rect_contains(entry->rect, point) &&
            (entry->kind == COP_LEGEND_SWATCH || entry->kind == COP_LEGEND_BAR)) {
            *hit = (CopHit){COP_HIT_LEGEND, entry->axis, {-1, -1}, -1, entry->track, entry->code};
            return TRUE;
        }
    }
    return FALSE;
}

CopHit cop_scene_hit(const CopScene *scene, CopPoint point)
{
    CopHit hit = {.positions = {position_at(scene, COP_AXIS_ROWS, point),
                                position_at(scene, COP_AXIS_COLUMNS, point)}};
    hit.axis = hit.positions[COP_AXIS_ROWS] >= 0 ? COP_AXIS_ROWS : COP_AXIS_COLUMNS;
    if (cop_scene_has_overview(scene) && rect_contains(scene->layout.overview, point))
        hit.kind = COP_HIT_OVERVIEW;
    else if (point.x >= scene->layout.legend.x)
        hit_legend(scene, point, &hit);
    else if (hit.positions[COP_AXIS_ROWS] >= 0 && hit.positions[COP_AXIS_COLUMNS] >= 0)
        hit.kind = COP_HIT_CELL;
    else if (hit.positions[hit.axis] >= 0)
        hit.kind = hit_band(scene, point, &hit);
    return hit;
}

CopSpan cop_hit_get_span(const CopHit *hit, const CopScene *scene)
{
    const CopHeatmapAxis *side = &scene->heatmap->axes[hit->axis];
    gint64 first = hit->positions[hit->axis], size = 1;
    if (hit->kind == COP_HIT_TREE || hit->kind == COP_HIT_CUT_LINE) {
        const CopNode *node = &cop_scene_get_tree(scene, hit->axis)->nodes[hit->node];
        first = node->first;
        size = node->size;
    } else if (hit->kind == COP_HIT_TITLE) {
        const gint64 *start = scene->request.groups[hit->axis].starts;
        while (start[1] <= first)
            start++;
        first = start[0];
        size = start[1] - start[0];
    } else if (hit->kind == COP_HIT_CLUSTER && (side->is_in_own_order || side->is_split_by_cut)) {
        const CopCluster *cluster = cop_scene_find_cluster(scene, hit->axis, first);
        first = cluster->first;
        size = cluster->size;
    }
    return (CopSpan){(double)first, (double)(first + size)};
}

static CopIndexSet *collect(const gint64 *order, gint64 length, gint64 first, gint64 end)
{
    CopIndexSet *set = cop_index_set_new(length);
    for (gint64 position = first; position < end; position++)
        cop_index_set_put(set, order[position], TRUE);
    return set;
}

CopIndexSet *cop_scene_collect_span(const CopScene *scene, CopAxis axis, gint64 first, gint64 end)
{
    const CopHeatmapAxis *side = &scene->heatmap->axes[axis];
    return collect(side->order, side->length, first, end);
}

CopIndexSet *cop_scene_collect_cluster(const CopScene *scene, CopAxis axis,
                                       const CopCluster *cluster)
{
    const CopHeatmapAxis *side = &scene->heatmap->axes[axis];
    return collect(side->own_order, side->length, cluster->first, cluster->first + cluster->size);
}

static CopIndexSet *collect_category(const CopHeatmapAxis *side, const CopTrack *track, guint code)
{
    CopIndexSet *set = cop_index_set_new(side->length);
    for (gint64 position = 0; position < side->length; position++)
        if (track->codes[position] == code)
            cop_index_set_put(set, side->order[position], TRUE);
    return set;
}

CopIndexSet *cop_hit_collect(const CopHit *hit, const CopScene *scene, CopAxis axis)
{
    gint64 position = hit->positions[axis];
    if (hit->kind == COP_HIT_CELL)
        return cop_scene_collect_span(scene, axis, position, position + 1);
    if (hit->axis != axis || hit->kind == COP_HIT_NOTHING || hit->kind == COP_HIT_OVERVIEW)
        return NULL;
    if (hit->track && hit->track->n_categories > 0)
        return collect_category(&scene->heatmap->axes[axis], hit->track, hit->code);
    if (hit->kind == COP_HIT_LEGEND)
        return NULL;
    if (hit->kind == COP_HIT_CLUSTER)
        return cop_scene_collect_cluster(scene, axis,
                                         cop_scene_find_cluster(scene, axis, position));
    CopSpan span = cop_hit_get_span(hit, scene);
    return cop_scene_collect_span(scene, axis, (gint64)span.from, (gint64)span.to);
}
