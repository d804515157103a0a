/* Sorting an axis by an annotation, names, means, clusters, or one line of the other axis. */
#include "ui/scene/heatmap-steps.h"

#include "app/session/search.h"
#include "core/memory.h"
#include <stdlib.h>

static int rank_of_kind(const CopSortKey *key)
{
    return !isnan(key->number) ? 0 : key->text ? 1 : 2;
}

/* Whatever the direction, what is missing comes last and ties keep their order. */
static int compare_keys(const void *a, const void *b, void *direction)
{
    const CopSortKey *x = a, *y = b;
    if (x->group != y->group)
        return x->group < y->group ? -1 : 1;
    if (rank_of_kind(x) != rank_of_kind(y))
        return rank_of_kind(x) - rank_of_kind(y);
    int order = (x->number > y->number) - (x->number < y->number);
    if (rank_of_kind(x) == 1)
        order = strverscmp(x->text, y->text);
    if (order != 0)
        return order * *(int *)direction;
    return (x->own_position > y->own_position) - (x->own_position < y->own_position);
}

static void take_texts(const CopTextColumn *texts, gint64 length, CopSortKey *keys)
{
    for (gint64 i = 0; i < length; i++) {
        keys[i].number = texts ? cop_annotation_to_number(texts->values[i]) : (double)i;
        keys[i].text = texts && *texts->values[i] ? texts->values[i] : NULL;
    }
}

/* The mean of the values present in `lines` of the other axis, or in all if that is NULL. */
static gboolean take_means(const CopMatrix *matrix, CopAxis axis, const CopIndexSet *lines,
                           CopSortKey *keys, GError **error)
{
    gint64 length = cop_matrix_get_length(matrix, axis);
    gint64 across = cop_matrix_get_length(matrix, cop_axis_other(axis));
    g_autofree gint64 *counts = cop_new(gint64, length, error);
    if (!counts)
        return FALSE;
    for (gint64 row = 0; row < cop_matrix_get_rows(matrix); row++) {
        for (gint64 column = 0, columns = cop_matrix_get_columns(matrix); column < columns;
             column++) {
            gint64 i = axis == COP_AXIS_ROWS ? row : column;
            if (lines && !cop_index_set_contains(lines, axis == COP_AXIS_ROWS ? column : row))
                continue;
            double share = cop_matrix_get(matrix, row, column) / (double)across;
            if (!isnan(share))
                keys[i].number = counts[i]++ > 0 ? keys[i].number + share : share;
        }
    }
    for (gint64 i = 0; i < length; i++)
        keys[i].number /= (double)MAX(counts[i], 1);
    return TRUE;
}

static gboolean take_line(const CopMatrix *matrix, CopAxis axis, const char *name, CopSortKey *keys,
                          GError **error)
{
    CopAxis other = cop_axis_other(axis);
    g_autoptr(CopSearch) search = cop_search_terms(matrix, other, (const char *[]){name, NULL});
    if (search->found[other]->count > 0)
        return take_means(matrix, axis, search->found[other], keys, error);
    return cop_annotation_refuse(matrix, axis, cop_axis_option_name(COP_OPTION_SORT, axis), name,
                                 axis == COP_AXIS_ROWS ? "name, mean, cluster or a column's name"
                                                       : "name, mean, cluster or a row's name",
                                 error);
}

static gboolean take_keys(const CopHeatmap *heatmap, CopAxis axis, const char *name,
                          const CopCut *cut, CopSortKey *keys, GError **error)
{
    const CopHeatmapAxis *side = &heatmap->axes[axis];
    const CopTextColumn *annotation = cop_annotation_find(heatmap->matrix, axis, name);
    if (annotation || g_str_equal(name, "name")) {
        take_texts(annotation ? annotation : side->names, side->length, keys);
        return TRUE;
    }
    if (g_str_equal(name, "cluster")) {
        for (gint64 i = 0; i < side->length; i++)
            keys[i].number = (double)cop_cut_find(cut, keys[i].own_position)->label;
        return TRUE;
    }
    if (g_str_equal(name, "mean"))
        return take_means(heatmap->matrix, axis, NULL, keys, error);
    return take_line(heatmap->matrix, axis, name, keys, error);
}

gboolean cop_heatmap_key_is_cluster(const CopHeatmap *heatmap, CopAxis axis, const char *key)
{
    g_autofree char *name = cop_sort_key_parse(key, NULL);
    return g_strcmp0(name, "cluster") == 0 && !cop_annotation_find(heatmap->matrix, axis, name);
}

gboolean cop_heatmap_sort(const CopHeatmap *heatmap, CopAxis axis, const char *key,
                          const CopCut *cut, CopSortKey *keys, GError **error)
{
    gboolean descends;
    g_autofree char *name = cop_sort_key_parse(key, &descends);
    if (name && !take_keys(heatmap, axis, name, cut, keys, error))
        return FALSE;
    int direction = descends ? -1 : 1;
    qsort_r(keys, heatmap->axes[axis].length, sizeof(CopSortKey), compare_keys, &direction);
    return TRUE;
}
