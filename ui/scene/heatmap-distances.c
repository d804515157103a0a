/* What sets a heatmap of distances apart: its options, its second axis and its cells. */
#include "ui/scene/heatmap-steps.h"

static gboolean is_about_values(const char *name)
{
    for (CopAxisOption option = COP_OPTION_SORT; option < COP_OPTION_RANGE; option++)
        if (g_str_equal(name, cop_axis_option_name(option, COP_AXIS_COLUMNS)))
            return TRUE;
    return g_str_equal(name, "row-scaling");
}

GHashTable *cop_heatmap_options_for_distances(GHashTable *options)
{
    GHashTable *kept = cop_heatmap_options_copy(options);
    for (const CopParam *param = cop_heatmap_params; param->name; param++)
        if (is_about_values(param->name))
            g_hash_table_remove(kept, param->name);
    g_hash_table_remove(kept, "color-min");
    g_hash_table_remove(kept, "color-max");
    return kept;
}

gboolean cop_heatmap_mirror_rows(CopHeatmap *heatmap, GCancellable *cancellable, GError **error)
{
    for (const CopParam *param = cop_heatmap_params; param->name; param++)
        if (is_about_values(param->name) && g_hash_table_contains(heatmap->options, param->name))
            return cop_fail(error, COP_ERROR_USAGE,
                            "--%s does not apply to distances, which have the rows on both sides",
                            param->name);
    const CopHeatmapAxis *rows = &heatmap->axes[COP_AXIS_ROWS];
    heatmap->axes[COP_AXIS_COLUMNS] = *rows;
    heatmap->axes[COP_AXIS_COLUMNS].n_tracks = 0;
    heatmap->value_title = "Distance";
    heatmap->distances = cop_distance_cells_new(heatmap->result, rows->order, cancellable, error);
    return heatmap->distances != NULL;
}
