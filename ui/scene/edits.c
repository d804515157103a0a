#include "ui/scene/edits.h"

#include "ui/scene/navigation.h"

gboolean cop_scene_can_flip(const CopScene *scene, CopAxis axis)
{
    return scene->marks[axis].branch >= scene->heatmap->axes[axis].length;
}

char *cop_scene_flip_selection(const CopScene *scene, CopAxis axis, GHashTable *options)
{
    const CopHeatmapAxis *side = &scene->heatmap->axes[axis];
    gint64 node = cop_heatmap_axis_get_source(side, scene->marks[axis].branch);
    g_autofree char *number =
        g_strdup_printf("%" G_GINT64_FORMAT, cop_dendrogram_root(side->dendrogram) - node + 1);
    return cop_list_toggle(cop_axis_option(options, COP_OPTION_FLIP, axis), number);
}

gboolean cop_scene_is_selection_labelled(const CopScene *scene, CopAxis axis)
{
    const CopIndexSet *selected = scene->marks[axis].selected;
    for (gint64 position = -1; (position = cop_index_set_next(selected, position + 1)) >= 0;)
        if (!cop_index_set_contains(scene->heatmap->axes[axis].labelled, position))
            return FALSE;
    return cop_index_set_count(selected) > 0;
}

char *cop_scene_label_selection(const CopScene *scene, CopAxis axis)
{
    const CopHeatmapAxis *side = &scene->heatmap->axes[axis];
    g_autoptr(CopIndexSet) labelled = cop_index_set_combine(
        side->labelled, scene->marks[axis].selected, !cop_scene_is_selection_labelled(scene, axis));
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (gint64 position = -1; (position = cop_index_set_next(labelled, position + 1)) >= 0;) {
        gint64 index = side->order[position];
        const char *name = cop_matrix_get_name(scene->heatmap->matrix, axis, index);
        g_ptr_array_add(names,
                        name ? g_strdup(name) : g_strdup_printf("%" G_GINT64_FORMAT, index + 1));
    }
    g_ptr_array_add(names, NULL);
    return cop_list_join((const char *const *)names->pdata);
}

char *cop_scene_describe_range(const CopScene *scene, CopAxis axis)
{
    if (!cop_scene_is_zoomed(scene, axis))
        return NULL;
    CopSpan visible = scene->request.visible[axis];
    gint64 first = llround(visible.from) + 1, last = llround(visible.to);
    return g_strdup_printf("%" G_GINT64_FORMAT "-%" G_GINT64_FORMAT, MIN(first, last), last);
}
