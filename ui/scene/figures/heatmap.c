#include "ui/scene/figures/figures.h"

#include "core/result.h"
#include "ui/scene/scene.h"

/* The request's options go over those saved with the result, which "none" unsets. */
static GHashTable *gather_options(const CopFigureRequest *request, const CopResult *result,
                                  gboolean is_of_distances, GError **error)
{
    GData *extras = request->extras;
    gboolean is_complete = g_datalist_get_data(&extras, COP_HEATMAP_OPTIONS_ARE_COMPLETE) != NULL;
    g_autoptr(GHashTable) saved =
        cop_heatmap_options_from_json(is_complete ? NULL : cop_result_get_appearance(result));
    g_autoptr(GHashTable) options =
        is_of_distances ? cop_heatmap_options_for_distances(saved) : g_hash_table_ref(saved);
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

/* A trial frame tells which are wanted. */
static gboolean compute_tiles(const CopScene *scene, double resolution, GCancellable *cancellable,
                              GError **error)
{
    cop_display_list_free(cop_scene_draw(scene, &cop_light_theme, resolution));
    return cop_distance_cells_complete(scene->heatmap->distances, cancellable, error);
}

static CopDisplayList *draw(const CopFigureRequest *request, CopResult *result, double resolution,
                            GCancellable *cancellable, GError **error)
{
    const gboolean is_of_distances = request->figure == &cop_distances_figure;
    g_autoptr(GHashTable) options = gather_options(request, result, is_of_distances, error);
    const CopHeatmapRequest wanted = {
        .result = result, .options = options, .is_of_distances = is_of_distances};
    CopScene *scene = options ? cop_scene_build(&wanted, cancellable, error) : NULL;
    if (!scene)
        return NULL;
    if (request->size.width > 0)
        scene->layout = cop_layout_fill(&scene->request, request->size.width, request->size.height);
    if (is_of_distances && !compute_tiles(scene, resolution, cancellable, error)) {
        cop_scene_free(scene);
        return NULL;
    }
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

const CopFigure cop_distances_figure = {
    .name = "distances",
    .title = "Distances",
    .needs = "a result of dist, or rows that are clustered",
    .params = cop_heatmap_params,
    .applies = cop_result_has_distances,
    .prefers = cop_result_is_of_distances,
    .draw = draw,
};
