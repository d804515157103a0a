#include "ui/scene/figures/figures.h"

#include "ui/scene/scene.h"

static CopDisplayList *draw(const CopFigureRequest *request, CopResult *result, double resolution,
                            GCancellable *cancellable, GError **error)
{
    CopScene *scene = cop_scene_new(result, cancellable, error);
    if (!scene)
        return NULL;
    if (request->size.width > 0)
        scene->layout = cop_layout_fill(&scene->request, request->size.width, request->size.height);
    CopDisplayList *list = cop_scene_draw(scene, &cop_light_theme, resolution);
    cop_display_list_keep(list, scene, (GDestroyNotify)cop_scene_free);
    return list;
}

const CopFigure cop_heatmap_figure = {
    .name = "heatmap",
    .title = "Heatmap",
    .draw = draw,
};
