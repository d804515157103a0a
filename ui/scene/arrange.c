/* The order of an axis: its own, with flips, and then as it is split and sorted. */
#include "ui/scene/heatmap-steps.h"

#include "core/memory.h"
#include "core/result.h"

#define UNTITLED_GROUP "(none)"

static const char *noun_of(CopAxis axis)
{
    return axis == COP_AXIS_ROWS ? "rows" : "columns";
}

/* `merges` is 0 where there is no tree. */
static CopIndexSet *parse_flips(const CopHeatmap *heatmap, CopAxis axis, gint64 merges,
                                GError **error)
{
    const char *option = cop_axis_option_name(COP_OPTION_FLIP, axis);
    g_auto(GStrv) items = cop_list_split(cop_heatmap_option(heatmap->options, option));
    g_autoptr(CopIndexSet) flips = cop_index_set_new(2 * merges + 1);
    for (char **item = items; *item; item++) {
        gint64 number;
        if (merges == 0 || !g_ascii_string_to_signed(*item, 10, 1, merges, &number, NULL)) {
            g_set_error(error, COP_ERROR, COP_ERROR_USAGE,
                        "--%s cannot hold \"%s\": the %s have %" G_GINT64_FORMAT " branches",
                        option, *item, noun_of(axis), merges);
            return NULL;
        }
        cop_index_set_put(flips, 2 * merges + 1 - number, TRUE);
    }
    return g_steal_pointer(&flips);
}

static gboolean find_own_order(CopHeatmap *heatmap, CopAxis axis, GError **error)
{
    CopHeatmapAxis *side = &heatmap->axes[axis];
    CopTree tree;
    gboolean has_tree = cop_result_get_tree(heatmap->result, axis, &tree);
    const gint64 *labels = cop_result_get_labels(heatmap->result, axis);
    g_autoptr(CopIndexSet) flips =
        parse_flips(heatmap, axis, has_tree ? tree.leaves - 1 : 0, error);
    if (!flips)
        return FALSE;
    side->own_order = cop_new(gint64, side->length, error);
    side->own_positions = cop_new(gint64, side->length, error);
    if (!side->own_order || !side->own_positions)
        return FALSE;

    if (has_tree)
        side->dendrogram = cop_dendrogram_new_flipped(&tree, flips, error);
    else if (labels)
        side->clusters = cop_cut_new_for_labels(labels, side->length, side->own_positions, error);
    if ((has_tree || labels) && !side->dendrogram && !side->clusters)
        return FALSE;
    for (gint64 i = 0; i < side->length; i++) {
        if (!side->clusters)
            side->own_positions[i] = side->dendrogram ? side->dendrogram->nodes[i].first : i;
        side->own_order[side->own_positions[i]] = i;
    }
    return TRUE;
}

static gboolean group_by_annotation(CopHeatmap *heatmap, CopAxis axis, const char *heading,
                                    CopSortKey *keys, GError **error)
{
    CopHeatmapAxis *side = &heatmap->axes[axis];
    const char *option = cop_axis_option_name(COP_OPTION_SPLIT, axis);
    const CopTextColumn *annotation = cop_annotation_find(heatmap->matrix, axis, heading);
    if (!annotation)
        return cop_annotation_refuse(heatmap->matrix, axis, option, heading, "cluster or none",
                                     error);
    CopAnnotationSummary summary = cop_annotation_summarise(annotation, side->length);
    if (summary.n_categories == 0)
        return cop_fail(error, COP_ERROR_USAGE,
                        "--%s cannot be \"%s\": it needs from 1 to %d different values", option,
                        heading, COP_MAX_CATEGORIES);
    summary.kind = COP_ANNOTATION_CATEGORIES;
    g_autofree CopTrack *track = cop_track_new(annotation, &summary, NULL, side->length, 0, error);
    if (!track)
        return FALSE;

    CopGroups *groups = &side->groups;
    for (gint64 i = 0; i < side->length; i++) {
        keys[i].group = MIN(track->codes[i], summary.n_categories);
        groups->starts[keys[i].group + 1]++;
    }
    groups->count = summary.n_categories + (groups->starts[summary.n_categories + 1] > 0);
    for (guint i = 0; i < groups->count; i++) {
        groups->starts[i + 1] += groups->starts[i];
        groups->titles[i] = i < summary.n_categories ? summary.categories[i] : UNTITLED_GROUP;
    }
    return TRUE;
}

static gboolean rearrange(CopHeatmap *heatmap, CopAxis axis, const char *sort, const char *split,
                          const CopCut *cut, GError **error)
{
    CopHeatmapAxis *side = &heatmap->axes[axis];
    g_autofree CopSortKey *keys = cop_new(CopSortKey, side->length, error);
    side->order = cop_new(gint64, side->length, error);
    side->positions = cop_new(gint64, side->length, error);
    if (!keys || !side->order || !side->positions)
        return FALSE;
    for (gint64 i = 0; i < side->length; i++) {
        gint64 own = side->own_positions[i];
        keys[i] =
            (CopSortKey){side->is_split_by_cut ? cop_cut_find(cut, own)->first : 0, NAN, NULL, own};
    }
    if (split && !side->is_split_by_cut && !group_by_annotation(heatmap, axis, split, keys, error))
        return FALSE;
    if (!cop_heatmap_sort(heatmap, axis, sort, cut, keys, error))
        return FALSE;

    for (gint64 position = 0; position < side->length; position++) {
        side->order[position] = side->own_order[keys[position].own_position];
        side->positions[side->order[position]] = position;
    }
    if (sort || !side->dendrogram)
        return TRUE;
    side->forest = cop_forest_new(side->dendrogram, side->order, side->groups.starts,
                                  side->groups.count, error);
    return side->forest != NULL;
}

gboolean cop_heatmap_arrange(CopHeatmap *heatmap, CopAxis axis, gint64 cut, GError **error)
{
    CopHeatmapAxis *side = &heatmap->axes[axis];
    const char *sort = cop_axis_option(heatmap->options, COP_OPTION_SORT, axis);
    const char *split = cop_axis_option(heatmap->options, COP_OPTION_SPLIT, axis);
    if (!find_own_order(heatmap, axis, error))
        return FALSE;

    gboolean sorts_by_cut = cop_heatmap_key_is_cluster(heatmap, axis, sort);
    side->is_split_by_cut =
        cop_heatmap_key_is_cluster(heatmap, axis, split) || (side->clusters && !split && !sort);
    if (g_strcmp0(split, "none") == 0 && !cop_annotation_find(heatmap->matrix, axis, split))
        split = NULL;
    gboolean needs_cut = sorts_by_cut || side->is_split_by_cut;
    if (needs_cut && !side->dendrogram && !side->clusters)
        return cop_fail(
            error, COP_ERROR_USAGE, "--%s cannot be \"cluster\": the %s have no clusters",
            cop_axis_option_name(sorts_by_cut ? COP_OPTION_SORT : COP_OPTION_SPLIT, axis),
            noun_of(axis));
    if (!sort && (!split || side->is_split_by_cut)) {
        side->is_in_own_order = TRUE;
        side->order = side->own_order;
        side->positions = side->own_positions;
        return TRUE;
    }
    g_autofree CopCut *tree_cut = NULL;
    if (needs_cut && side->dendrogram) {
        side->arranged_for = cop_heatmap_count_clusters(heatmap, axis, cut);
        tree_cut = cop_cut_new(side->dendrogram, side->arranged_for);
    }
    return rearrange(heatmap, axis, sort, split, tree_cut ? tree_cut : side->clusters, error);
}
