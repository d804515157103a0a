/* A dendrogram in SciPy's convention. Nothing here recurses: a tree may be n - 1 levels deep. */
#pragma once

#include "core/internal.h"

/* One row of a linkage matrix. Leaves are 0 .. n - 1, merge i makes node n + i, and left < right
 * unless the leaves were reordered. Centroid and median trees can have inversions: a merge lower
 * than one of its children. */
typedef struct {
    double left, right, height, size;
} CopMerge;

/* A view: it does not own the n - 1 merges. */
typedef struct {
    gint64 leaves;
    const CopMerge *merges;
} CopTree;

/* Checks a tree from outside. The functions below trust theirs. */
COP_INTERNAL gboolean cop_tree_validate(const CopTree *tree, GError **error);

/* Returns the leaves from first to last as SciPy draws them, to be freed with g_free(). O(n). */
COP_INTERNAL gint64 *cop_tree_leaf_order(const CopTree *tree, GError **error);

/* Where a merge's leaves lie in that order: its left child's up to `middle`, then its right's. */
typedef struct {
    gint64 start, middle, end;
} CopBranch;

/* Returns one for each merge, to be freed with g_free(). O(n). */
CopBranch *cop_tree_branches(const CopTree *tree, GError **error);

/* Both return a label for each leaf, counted from 1 in order of first appearance, to be freed with
 * g_free(). O(n). The first undoes the last k - 1 merges, so it gives exactly k clusters; the
 * second keeps each subtree with no merge above `height`, as SciPy's fcluster does. */
COP_INTERNAL gint64 *cop_tree_cut_count(const CopTree *tree, gint64 k, GError **error);
COP_INTERNAL gint64 *cop_tree_cut_height(const CopTree *tree, double height, gint64 *clusters,
                                         GError **error);
