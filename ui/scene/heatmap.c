#include "ui/scene/heatmap.h"

#include "core/memory.h"
#include "core/result.h"
#include "data/matrix.h"

static const char *title_for_values(const CopJob *job)
{
    if (cop_job_get_flag(job, "normalize"))
        return "Normalised";
    if (cop_job_get(job, "scale"))
        return "z-score";
    if (cop_job_get(job, "center"))
        return "Centred";
    return cop_job_get_flag(job, "log2") ? "log2(x + 1)" : "Value";
}

static gboolean order_axis(CopHeatmap *heatmap, CopAxis axis, GError **error)
{
    CopHeatmapAxis *side = &heatmap->axes[axis];
    side->length = cop_matrix_get_length(heatmap->matrix, axis);
    side->order = cop_new(gint64, side->length, error);
    if (!side->order)
        return FALSE;

    CopTree tree;
    if (cop_result_get_tree(heatmap->result, axis, &tree)) {
        side->dendrogram = cop_dendrogram_new(&tree, error);
        if (!side->dendrogram)
            return FALSE;
    }
    for (gint64 i = 0; i < side->length; i++)
        side->order[side->dendrogram ? side->dendrogram->nodes[i].first : i] = i;
    return TRUE;
}

/* Returns the first colour that is still unused. */
static guint add_tracks(CopHeatmap *heatmap, CopAxis axis, guint first_colour)
{
    CopHeatmapAxis *side = &heatmap->axes[axis];
    const CopNames *names = cop_matrix_get_names(heatmap->matrix, axis);
    for (guint i = 0; i < cop_names_count_annotations(names) && side->n_tracks < COP_MAX_TRACKS;
         i++) {
        CopTrack *track = cop_track_new(cop_names_get_annotation(names, i), side->order,
                                        side->length, first_colour);
        if (track) {
            side->tracks[side->n_tracks++] = track;
            first_colour += track->n_categories;
        }
    }
    return first_colour;
}

CopHeatmap *cop_heatmap_new(CopResult *result, GCancellable *cancellable, GError **error)
{
    g_autoptr(CopHeatmap) heatmap = g_new0(CopHeatmap, 1);
    heatmap->result = cop_result_ref(result);
    heatmap->matrix = cop_result_get_matrix(result);
    if (!order_axis(heatmap, COP_AXIS_ROWS, error) || !order_axis(heatmap, COP_AXIS_COLUMNS, error))
        return NULL;
    add_tracks(heatmap, COP_AXIS_ROWS, add_tracks(heatmap, COP_AXIS_COLUMNS, 0));

    heatmap->value_title = title_for_values(cop_result_get_job(result));
    heatmap->scale = cop_scale_for_matrix(heatmap->matrix);
    cop_colour_map_fill(heatmap->scale.map, heatmap->colours);
    const gint64 *const orders[] = {heatmap->axes[0].order, heatmap->axes[1].order};
    heatmap->pyramid =
        cop_pyramid_new(heatmap->matrix, orders, &heatmap->scale, cancellable, error);
    return heatmap->pyramid ? g_steal_pointer(&heatmap) : NULL;
}

void cop_heatmap_free(CopHeatmap *heatmap)
{
    for (CopAxis axis = 0; axis < COP_N_AXES; axis++) {
        CopHeatmapAxis *side = &heatmap->axes[axis];
        g_free(side->order);
        g_clear_pointer(&side->dendrogram, cop_dendrogram_free);
        for (guint i = 0; i < side->n_tracks; i++)
            g_free(side->tracks[i]);
    }
    g_clear_pointer(&heatmap->pyramid, cop_pyramid_free);
    cop_result_unref(heatmap->result);
    g_free(heatmap);
}

char *cop_heatmap_dup_name(const CopHeatmap *heatmap, CopAxis axis, gint64 position)
{
    gint64 index = heatmap->axes[axis].order[position];
    const char *name = cop_matrix_get_name(heatmap->matrix, axis, index);
    return name ? g_strdup(name) : g_strdup_printf("%" G_GINT64_FORMAT, index + 1);
}
