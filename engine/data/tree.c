#include "data/tree.h"

#include "core/memory.h"
#include <math.h>

static double size_of(const CopTree *tree, gint64 node)
{
    return node < tree->leaves ? 1 : tree->merges[node - tree->leaves].size;
}

static gboolean claim_child(double child, gint64 parent, guint8 *used)
{
    if (!(child >= 0 && child < (double)parent) || child != floor(child) || used[(gint64)child])
        return FALSE;
    used[(gint64)child] = TRUE;
    return TRUE;
}

gboolean cop_tree_validate(const CopTree *tree, GError **error)
{
    gint64 n = tree->leaves;
    if (n < 2)
        return cop_fail(error, COP_ERROR_INPUT, "the tree has no merges");
    g_autofree guint8 *used = cop_new(guint8, 2 * n, error);
    if (used == NULL)
        return FALSE;
    for (gint64 i = 0; i < n - 1; i++) {
        const CopMerge *merge = &tree->merges[i];
        const char *fault = NULL;
        if (!claim_child(merge->left, n + i, used) || !claim_child(merge->right, n + i, used))
            fault = "joins a cluster that does not exist then";
        else if (!isfinite(merge->height) || merge->height < 0)
            fault = "has no valid height";
        else if (merge->size !=
                 size_of(tree, (gint64)merge->left) + size_of(tree, (gint64)merge->right))
            fault = "has the wrong size";
        if (fault != NULL)
            return cop_fail(error, COP_ERROR_INPUT, "merge %" G_GINT64_FORMAT " of the tree %s",
                            i + 1, fault);
    }
    return TRUE;
}

gint64 *cop_tree_leaf_order(const CopTree *tree, GError **error)
{
    gint64 n = tree->leaves;
    g_autofree gint64 *start = cop_new(gint64, 2 * n - 1, error);
    gint64 *order = start != NULL ? cop_new(gint64, n, error) : NULL;
    if (order == NULL)
        return NULL;
    for (gint64 i = n - 2; i >= 0; i--) {
        gint64 left = (gint64)tree->merges[i].left;
        start[left] = start[n + i];
        start[(gint64)tree->merges[i].right] = start[n + i] + (gint64)size_of(tree, left);
    }
    for (gint64 leaf = 0; leaf < n; leaf++)
        order[start[leaf]] = leaf;
    return order;
}

CopBranch *cop_tree_branches(const CopTree *tree, GError **error)
{
    gint64 n = tree->leaves;
    CopBranch *branches = cop_new(CopBranch, n - 1, error);
    for (gint64 i = n - 2; branches != NULL && i >= 0; i--) {
        gint64 left = (gint64)tree->merges[i].left, right = (gint64)tree->merges[i].right;
        CopBranch *branch = &branches[i];
        branch->middle = branch->start + (gint64)size_of(tree, left);
        branch->end = branch->start + (gint64)tree->merges[i].size;
        if (left >= n)
            branches[left - n].start = branch->start;
        if (right >= n)
            branches[right - n].start = branch->middle;
    }
    return branches;
}

/* Labels the leaves, given which merges stand. A merge stands only if all below it do. */
static gint64 *label_leaves(const CopTree *tree, const guint8 *stands, GError **error)
{
    gint64 n = tree->leaves;
    g_autofree gint64 *top = cop_new(gint64, 2 * n - 1, error);
    g_autofree gint64 *label_of_top = cop_new(gint64, 2 * n - 1, error);
    gint64 *labels = top != NULL && label_of_top != NULL ? cop_new(gint64, n, error) : NULL;
    if (labels == NULL)
        return NULL;

    for (gint64 node = 0; node < 2 * n - 1; node++)
        top[node] = node;
    for (gint64 i = n - 2; i >= 0; i--)
        if (stands[i])
            top[(gint64)tree->merges[i].left] = top[(gint64)tree->merges[i].right] = top[n + i];

    gint64 count = 0;
    for (gint64 leaf = 0; leaf < n; leaf++) {
        if (label_of_top[top[leaf]] == 0)
            label_of_top[top[leaf]] = ++count;
        labels[leaf] = label_of_top[top[leaf]];
    }
    return labels;
}

gint64 *cop_tree_cut_count(const CopTree *tree, gint64 k, GError **error)
{
    if (k < 1 || k > tree->leaves) {
        g_set_error(error, COP_ERROR, COP_ERROR_INPUT,
                    "a tree of %" G_GINT64_FORMAT " leaves cannot be cut into %" G_GINT64_FORMAT
                    " clusters",
                    tree->leaves, k);
        return NULL;
    }
    g_autofree guint8 *stands = cop_new(guint8, tree->leaves - 1, error);
    if (stands == NULL)
        return NULL;
    for (gint64 i = 0; i < tree->leaves - k; i++)
        stands[i] = TRUE;
    return label_leaves(tree, stands, error);
}

gint64 *cop_tree_cut_height(const CopTree *tree, double height, gint64 *clusters, GError **error)
{
    gint64 n = tree->leaves;
    g_autofree guint8 *stands = cop_new(guint8, n - 1, error);
    if (stands == NULL)
        return NULL;
    gint64 count = n;
    for (gint64 i = 0; i < n - 1; i++) {
        gint64 left = (gint64)tree->merges[i].left, right = (gint64)tree->merges[i].right;
        stands[i] = tree->merges[i].height <= height && (left < n || stands[left - n]) &&
                    (right < n || stands[right - n]);
        count -= stands[i];
    }
    if (clusters != NULL)
        *clusters = count;
    return label_leaves(tree, stands, error);
}
