#include "ui/scene/palette.h"

#include "app/session/charts.h"
#include "core/result.h"
#include "ui/scene/cut.h"

GArray *cop_cluster_palette(const CopResult *result, CopAxis axis, GError **error)
{
    gint64 k = cop_count_clusters(result, axis);
    g_autoptr(GArray) palette = g_array_new(FALSE, FALSE, sizeof(CopColour));
    for (gint64 label = 0; label <= MAX(k, 1); label++) {
        CopColour colour = label > 0 ? cop_cluster_colour(label - 1) : COP_UNCLUSTERED_COLOUR;
        g_array_append_val(palette, colour);
    }
    CopTree tree;
    if (k < 2 || !cop_result_get_tree(result, axis, &tree))
        return g_steal_pointer(&palette);

    g_autoptr(CopDendrogram) dendrogram = cop_dendrogram_new(&tree, error);
    if (!dendrogram)
        return NULL;
    const gint64 *labels = cop_result_get_labels(result, axis);
    g_autofree CopCut *cut = cop_cut_new(dendrogram, k);
    for (gint64 i = 0; i < cut->count; i++) {
        gint64 leaf = dendrogram->nodes[cut->clusters[i].node].lowest_leaf;
        g_array_index(palette, CopColour, labels[leaf]) = cut->clusters[i].colour;
    }
    return g_steal_pointer(&palette);
}
