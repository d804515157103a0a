/* The steps that build a heatmap. Each reads its result and options, and fills in more of it. */
#pragma once

#include "ui/scene/heatmap.h"

/* arrange.c: the orders, trees, clusters and groups of an axis, whose names are already chosen. */
gboolean cop_heatmap_arrange(CopHeatmap *heatmap, CopAxis axis, gint64 cut, GError **error);

/* sort-keys.c */
typedef struct {
    gint64 group;
    double number;    /* NaN if it has none */
    const char *text; /* NULL if it has none */
    gint64 own_position;
} CopSortKey;

/* Gives each index its number or text as `key`, a value of --sort-rows, asks, and sorts them within
 * their groups. `key` and `cut` may be NULL. */
gboolean cop_heatmap_sort(const CopHeatmap *heatmap, CopAxis axis, const char *key,
                          const CopCut *cut, CopSortKey *keys, GError **error);

/* Whether a value of --sort-rows or --split-rows, which may be NULL, means the clusters. */
gboolean cop_heatmap_key_is_cluster(const CopHeatmap *heatmap, CopAxis axis, const char *key);

/* annotate.c: the first comes before arranging, and the others after. */
gboolean cop_heatmap_choose_names(CopHeatmap *heatmap, CopAxis axis, GError **error);
gboolean cop_heatmap_find_labelled(CopHeatmap *heatmap, CopAxis axis, GError **error);
gboolean cop_heatmap_add_tracks(CopHeatmap *heatmap, GError **error);

/* heatmap-distances.c: once the rows are done, lends them to the columns and makes the cells. */
gboolean cop_heatmap_mirror_rows(CopHeatmap *heatmap, GCancellable *cancellable, GError **error);
