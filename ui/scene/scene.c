#include "ui/scene/scene.h"

#include "core/result.h"
#include "ui/scene/layers/layers.h"

static gint64 count_clusters(const CopHeatmap *heatmap, CopAxis axis)
{
    const gint64 *labels = cop_result_get_labels(heatmap->result, axis);
    gint64 count = 1;
    for (gint64 i = 0; labels && i < heatmap->axes[axis].length; i++)
        count = MAX(count, labels[i]);
    return count;
}

CopScene *cop_scene_new(CopResult *result, GCancellable *cancellable, GError **error)
{
    CopHeatmap *heatmap = cop_heatmap_new(result, cancellable, error);
    if (!heatmap)
        return NULL;

    CopScene *scene = g_new0(CopScene, 1);
    scene->heatmap = heatmap;
    scene->request = (CopLayoutRequest){.heatmap = heatmap, .widths = cop_layout_measure(heatmap)};
    for (CopAxis axis = 0; axis < COP_N_AXES; axis++) {
        scene->request.visible[axis] = (CopSpan){0, (double)heatmap->axes[axis].length};
        if (heatmap->axes[axis].dendrogram) {
            cop_scene_cut_into(scene, axis, count_clusters(heatmap, axis));
            scene->request.has_cluster_strip[axis] = scene->cuts[axis]->count > 1;
        }
    }
    scene->layout = cop_layout_natural(&scene->request);
    return scene;
}

void cop_scene_free(CopScene *scene)
{
    for (CopAxis axis = 0; axis < COP_N_AXES; axis++)
        g_free(scene->cuts[axis]);
    cop_heatmap_free(scene->heatmap);
    g_free(scene);
}

void cop_scene_resize(CopScene *scene, double width, double height)
{
    scene->is_interactive = TRUE;
    /* The strip keeps its place without a cut, so that nothing moves under a dragged line. */
    for (CopAxis axis = 0; axis < COP_N_AXES; axis++)
        scene->request.has_cluster_strip[axis] = scene->cuts[axis] != NULL;
    scene->layout = cop_layout_fill(&scene->request, width, height);
}

void cop_scene_set_visible(CopScene *scene, CopAxis axis, double first, double count)
{
    double length = (double)scene->heatmap->axes[axis].length;
    count = CLAMP(count, 1, length);
    first = CLAMP(first, 0, length - count);
    scene->request.visible[axis] = (CopSpan){first, MIN(first + count, length)};
    cop_scene_resize(scene, scene->layout.width, scene->layout.height);
}

void cop_scene_cut_into(CopScene *scene, CopAxis axis, gint64 k)
{
    const CopDendrogram *dendrogram = scene->heatmap->axes[axis].dendrogram;
    k = CLAMP(k, 1, dendrogram->leaves);
    scene->cut_heights[axis] = cop_dendrogram_cut_height(dendrogram, k);
    if (!scene->cuts[axis] || scene->cuts[axis]->count != k) {
        g_free(scene->cuts[axis]);
        scene->cuts[axis] = cop_cut_new(dendrogram, k);
    }
}

void cop_scene_move_cut_line(CopScene *scene, CopAxis axis, double point)
{
    const CopDendrogram *dendrogram = scene->heatmap->axes[axis].dendrogram;
    double height =
        cop_layout_point_to_height(&scene->layout, axis, cop_dendrogram_get_top(dendrogram), point);
    gint64 k = cop_dendrogram_count_clusters(dendrogram, height);
    cop_scene_cut_into(scene, axis, MIN(k, COP_MAX_MOVED_CLUSTERS));
    if (k <= COP_MAX_MOVED_CLUSTERS)
        scene->cut_heights[axis] = height;
}

double cop_scene_get_cut_line(const CopScene *scene, CopAxis axis)
{
    double top = cop_dendrogram_get_top(scene->heatmap->axes[axis].dendrogram);
    return cop_layout_height_to_point(&scene->layout, axis, top, scene->cut_heights[axis]);
}

CopDisplayList *cop_scene_draw(const CopScene *scene, const CopTheme *theme, double resolution)
{
    const CopLayout *layout = &scene->layout;
    CopDisplayList *list = cop_display_list_new(layout->width, layout->height, resolution, theme);
    CopImage cells = {.colours = scene->heatmap->colours, .clip = layout->cells, .is_cells = TRUE};
    cells.tile =
        cop_pyramid_get_tile(scene->heatmap->pyramid, layout->rulers, resolution, &cells.box);
    cop_display_list_add_image(list, cells);

    for (CopAxis axis = 0; axis < COP_N_AXES; axis++) {
        cop_draw_tracks(list, scene, axis);
        cop_draw_names(list, scene, axis);
        if (scene->cuts[axis]) {
            cop_draw_tree(list, scene, axis);
            cop_draw_height_axis(list, scene, axis);
            cop_draw_clusters(list, scene, axis);
            cop_draw_cut_line(list, scene, axis);
        }
        cop_draw_scroll_mark(list, scene, axis);
    }
    cop_draw_legend(list, scene);
    return list;
}
