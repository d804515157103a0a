#include "ui/scene/figures/figures.h"

#include "core/result.h"
#include "ui/scene/scene.h"

/* The request's options go over those saved with the result, which "none" unsets. */
static GHashTable *gather_options(const CopFigureRequest *request, const CopResult *result,
                                  GError **error)
{
    GData *extras = request->extras;
    gboolean is_complete = g_datalist_get_data(&extras, COP_HEATMAP_OPTIONS_ARE_COMPLETE) != NULL;
    g_autoptr(GHashTable) options =
        cop_heatmap_options_from_json(is_complete ? NULL : cop_result_get_appearance(result));
    for (const CopParam *param = cop_heatmap_params; param->name; param++) {
        const char *value = g_hash_table_lookup(request->options, param->name);
        gboolean unsets = g_strcmp0(value, "none") == 0 &&
                          !g_str_has_suffix(param->name, "-tracks") &&
                          !g_str_has_prefix(param->name, "split-");
        if (value && !cop_heatmap_options_put(options, param->name, unsets ? NULL : value, error))
            return NULL;
    }
    return g_steal_pointer(&options);
}

static CopDisplayList *draw(const CopFigureRequest *request, CopResult *result, double resolution,
                            GCancellable *cancellable, GError **error)
{
    g_autoptr(GHashTable) options = gather_options(request, result, error);
    const CopHeatmapRequest wanted = {.result = result, .options = options};
    CopScene *scene = options ? cop_scene_build(&wanted, cancellable, error) : NULL;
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
    .params = cop_heatmap_params,
    .draw = draw,
};
