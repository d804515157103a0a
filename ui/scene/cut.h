/* The clusters of a cut tree, as runs of positions. Its cost follows the clusters, not the leaves,
 * so a dragged cut line can make one for every frame. */
#pragma once

#include "ui/scene/colour.h"
#include "ui/scene/dendrogram.h"

typedef struct {
    gint64 first, size;
    gint64 node;      /* -1 where there is no tree */
    gint64 label;     /* as in the result's labels */
    CopColour colour; /* when a cluster splits, its larger part keeps the colour */
} CopCluster;

typedef struct {
    gint64 count;
    CopCluster clusters[]; /* in the order drawn */
} CopCut;

/* Undoes the last k - 1 merges, as cop_tree_cut_count() does. Free it with g_free(). O(k log k). */
CopCut *cop_cut_new(const CopDendrogram *dendrogram, gint64 k);

/* The clusters of `labels`, which has no tree, in the order of their numbers; noise, which is 0,
 * comes last. Sets each index's position. Free it with g_free(). O(n). */
CopCut *cop_cut_new_for_labels(const gint64 *labels, gint64 length, gint64 *positions,
                               GError **error);
CopCut *cop_cut_copy(const CopCut *cut);

/* Returns the cluster that holds `position`. O(log k). */
const CopCluster *cop_cut_find(const CopCut *cut, gint64 position);

/* Whether its clusters say anything: there are several, or all is noise. */
static inline gboolean cop_cut_is_telling(const CopCut *cut)
{
    return cut->count > 1 || cut->clusters[0].label == 0;
}
