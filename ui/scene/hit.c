#include "ui/scene/hit.h"

#include "data/matrix.h"

#define GRAB_DISTANCE 7
#define MAX_DETAILS 5
#define MAX_DETAIL_CHARACTERS 44

static gint64 position_at(const CopScene *scene, CopAxis axis, CopPoint point)
{
    const CopRuler *ruler = &scene->layout.rulers[axis];
    if (!cop_span_contains(ruler->points, cop_point_along(point, axis)))
        return -1;
    gint64 position = (gint64)cop_ruler_to_position(ruler, cop_point_along(point, axis));
    return MIN(position, scene->heatmap->axes[axis].length - 1);
}

static CopHitKind hit_band(const CopScene *scene, CopAxis axis, double across)
{
    const CopBands *bands = &scene->layout.bands[axis];
    if (scene->cuts[axis] && fabs(across - cop_scene_get_cut_line(scene, axis)) <= GRAB_DISTANCE)
        return COP_HIT_CUT_LINE;
    if (cop_span_contains(bands->tree, across))
        return COP_HIT_TREE;
    if (cop_span_contains(bands->clusters, across) || cop_span_contains(bands->tracks, across) ||
        cop_span_contains(bands->names, across))
        return COP_HIT_LABEL;
    return COP_HIT_NOTHING;
}

CopHit cop_scene_hit(const CopScene *scene, CopPoint point)
{
    CopHit hit = {.positions = {position_at(scene, COP_AXIS_ROWS, point),
                                position_at(scene, COP_AXIS_COLUMNS, point)}};
    hit.axis = hit.positions[COP_AXIS_ROWS] >= 0 ? COP_AXIS_ROWS : COP_AXIS_COLUMNS;
    if (hit.positions[COP_AXIS_ROWS] >= 0 && hit.positions[COP_AXIS_COLUMNS] >= 0)
        hit.kind = COP_HIT_CELL;
    else if (hit.positions[hit.axis] >= 0)
        hit.kind = hit_band(scene, hit.axis, cop_point_across(point, hit.axis));
    return hit;
}

char *cop_hit_describe_value(const CopHit *hit, const CopScene *scene)
{
    const CopHeatmapAxis *axes = scene->heatmap->axes;
    double value = cop_matrix_get(scene->heatmap->matrix,
                                  axes[COP_AXIS_ROWS].order[hit->positions[COP_AXIS_ROWS]],
                                  axes[COP_AXIS_COLUMNS].order[hit->positions[COP_AXIS_COLUMNS]]);
    return isnan(value) ? g_strdup("missing") : cop_format_number(value, 5);
}

char *cop_hit_describe_details(const CopHit *hit, const CopScene *scene, CopAxis axis)
{
    gint64 position = hit->positions[axis];
    const CopNames *names = cop_matrix_get_names(scene->heatmap->matrix, axis);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < MIN(cop_names_count_annotations(names), MAX_DETAILS); i++) {
        const CopTextColumn *annotation = cop_names_get_annotation(names, i);
        const char *value = annotation->values[scene->heatmap->axes[axis].order[position]];
        g_autofree char *line = g_strdup_printf("%s: %s", annotation->heading, value);
        g_autofree char *printable = cop_text_make_printable(line, MAX_DETAIL_CHARACTERS);
        if (value[0] != '\0')
            g_string_append_printf(text, "%s\n", printable);
    }
    if (scene->cuts[axis] && scene->cuts[axis]->count > 1) {
        const CopCluster *cluster = cop_cut_find(scene->cuts[axis], position);
        g_string_append_printf(text, "Cluster %" G_GINT64_FORMAT ", of size %" G_GINT64_FORMAT,
                               cluster->label, cluster->size);
    }
    return g_strchomp(g_string_free(text, FALSE));
}
