#include "ui/scene/hit-text.h"

#include "app/session/describe.h"
#include "app/session/search.h"
#include "ui/scene/measure.h"

#define MAX_DETAILS 6
#define MAX_CHARACTERS 52

static gboolean is_on_many(const CopHit *hit, const CopScene *scene)
{
    return hit->kind == COP_HIT_TITLE || hit->kind == COP_HIT_CLUSTER ||
           (hit->kind == COP_HIT_TREE && cop_span_length(cop_hit_get_span(hit, scene)) > 1);
}

static char *describe_cell(const CopHit *hit, const CopHeatmap *heatmap)
{
    double value =
        heatmap->distances
            ? cop_distance_cells_measure(heatmap->distances, hit->positions)
            : cop_matrix_get(
                  heatmap->matrix,
                  heatmap->axes[COP_AXIS_ROWS].order[hit->positions[COP_AXIS_ROWS]],
                  heatmap->axes[COP_AXIS_COLUMNS].order[hit->positions[COP_AXIS_COLUMNS]]);
    if (isnan(value))
        return g_strdup("missing");
    g_autofree char *own = cop_format_number(value, 5);
    if (!heatmap->row_scales)
        return g_steal_pointer(&own);
    g_autofree char *shown = cop_format_number(cop_heatmap_get_value(heatmap, hit->positions), 3);
    return g_strdup_printf("%s, shown as %s", own, shown);
}

char *cop_hit_describe_value(const CopHit *hit, const CopScene *scene)
{
    if (hit->kind == COP_HIT_CELL)
        return describe_cell(hit, scene->heatmap);
    if (!is_on_many(hit, scene))
        return NULL;
    gint64 size = hit->kind == COP_HIT_CLUSTER
                      ? cop_scene_find_cluster(scene, hit->axis, hit->positions[hit->axis])->size
                      : (gint64)cop_span_length(cop_hit_get_span(hit, scene));
    return cop_heatmap_get_subject(scene->heatmap, hit->axis) == COP_AXIS_ROWS
               ? cop_describe_extent(size, 0)
               : cop_describe_extent(0, size);
}

static char *name_many(const CopHit *hit, const CopScene *scene)
{
    gint64 position = hit->positions[hit->axis];
    if (hit->kind == COP_HIT_CLUSTER)
        return cop_describe_label(cop_scene_find_cluster(scene, hit->axis, position)->label);
    if (hit->kind == COP_HIT_TREE) {
        g_autofree char *height =
            cop_format_number(cop_scene_get_tree(scene, hit->axis)->nodes[hit->node].height, 4);
        return g_strconcat("Branch at height ", height, NULL);
    }
    const CopGroups *groups = &scene->request.groups[hit->axis];
    guint group = 0;
    while (groups->starts[group + 1] <= position)
        group++;
    return cop_groups_dup_title(groups, group);
}

char *cop_hit_describe_name(const CopHit *hit, const CopScene *scene, CopAxis axis)
{
    if (hit->positions[axis] < 0)
        return NULL;
    gboolean is_many = is_on_many(hit, scene);
    g_autofree char *name = is_many
                                ? name_many(hit, scene)
                                : cop_heatmap_dup_name(scene->heatmap, axis, hit->positions[axis]);
    g_autofree char *printable = cop_text_make_printable(name, MAX_CHARACTERS);
    const char *kind =
        cop_heatmap_get_subject(scene->heatmap, axis) == COP_AXIS_ROWS ? "Row " : "Column ";
    return g_strconcat(is_many || scene->heatmap->axes[axis].names ? "" : kind, printable, NULL);
}

static void add_detail(GString *text, const CopTextColumn *texts, gint64 index)
{
    g_autofree char *line =
        g_strconcat(texts->heading, *texts->heading ? ": " : "", texts->values[index], NULL);
    g_autofree char *printable = cop_text_make_printable(line, MAX_CHARACTERS);
    if (*texts->values[index])
        g_string_append_printf(text, "%s\n", printable);
}

char *cop_hit_describe_details(const CopHit *hit, const CopScene *scene, CopAxis axis)
{
    if (hit->positions[axis] < 0 || is_on_many(hit, scene))
        return NULL;
    const CopHeatmapAxis *side = &scene->heatmap->axes[axis];
    const CopNames *names =
        cop_matrix_get_names(scene->heatmap->matrix, cop_heatmap_get_subject(scene->heatmap, axis));
    gint64 index = side->order[hit->positions[axis]];
    GString *text = g_string_new(NULL);
    if (cop_names_get_names(names) && cop_names_get_names(names) != side->names)
        add_detail(text, cop_names_get_names(names), index);
    for (guint i = 0; i < cop_names_count_annotations(names); i++) {
        const CopTextColumn *annotation = cop_names_get_annotation(names, i);
        gboolean is_hit = hit->track && hit->track->heading == annotation->heading;
        if (annotation != side->names && (i < MAX_DETAILS || is_hit))
            add_detail(text, annotation, index);
    }
    const CopCluster *cluster = cop_scene_find_cluster(scene, axis, hit->positions[axis]);
    g_autofree char *label = cluster ? cop_describe_label(cluster->label) : NULL;
    if (cluster)
        g_string_append_printf(text, "%s, of size %" G_GINT64_FORMAT, label, cluster->size);
    return g_strchomp(g_string_free(text, FALSE));
}
