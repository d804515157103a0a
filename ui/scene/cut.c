#include "ui/scene/cut.h"

#include "core/memory.h"
#include "ui/scene/palette.h"
#include <stdlib.h>

typedef struct {
    gint64 node, colour_index;
} Branch;

typedef struct {
    gint64 lowest_leaf;
    CopCluster *cluster;
} Rank;

static int compare_ranks(const void *a, const void *b)
{
    gint64 x = ((const Rank *)a)->lowest_leaf, y = ((const Rank *)b)->lowest_leaf;
    return (x > y) - (x < y);
}

static void number_clusters(CopCut *cut, const CopDendrogram *dendrogram)
{
    g_autofree Rank *ranks = g_new(Rank, cut->count);
    for (gint64 i = 0; i < cut->count; i++)
        ranks[i] = (Rank){dendrogram->nodes[cut->clusters[i].node].lowest_leaf, &cut->clusters[i]};
    qsort(ranks, cut->count, sizeof(Rank), compare_ranks);
    for (gint64 i = 0; i < cut->count; i++)
        ranks[i].cluster->label = i + 1;
}

static void append_cluster(CopCut *cut, const CopNode *node, Branch branch)
{
    CopColour colour = cop_cluster_colour(branch.colour_index);
    if (cut->count > 0 && colour == cut->clusters[cut->count - 1].colour)
        colour = cop_cluster_colour(branch.colour_index + 1);
    cut->clusters[cut->count++] = (CopCluster){
        .first = node->first, .size = node->size, .node = branch.node, .colour = colour};
}

CopCut *cop_cut_new(const CopDendrogram *dendrogram, gint64 k)
{
    g_return_val_if_fail(k >= 1 && k <= dendrogram->leaves, NULL);

    const CopNode *nodes = dendrogram->nodes;
    gint64 root = cop_dendrogram_root(dendrogram);
    CopCut *cut = g_malloc0(sizeof(CopCut) + k * sizeof(CopCluster));
    g_autofree Branch *stack = g_new(Branch, k);
    gint64 depth = 0;
    stack[depth++] = (Branch){root, 0};
    while (depth > 0) {
        Branch branch = stack[--depth];
        const CopNode *node = &nodes[branch.node];
        gint64 split = root - branch.node + 1;
        if (split >= k) {
            append_cluster(cut, node, branch);
            continue;
        }
        Branch heavy = {node->heavy, branch.colour_index}, light = {node->light, split};
        gboolean heavy_is_first = nodes[node->heavy].first == node->first;
        stack[depth++] = heavy_is_first ? light : heavy;
        stack[depth++] = heavy_is_first ? heavy : light;
    }
    number_clusters(cut, dendrogram);
    return cut;
}

static gint64 slot_of(gint64 label, gint64 length)
{
    return label >= 1 && label <= length ? label - 1 : length;
}

CopCut *cop_cut_new_for_labels(const gint64 *labels, gint64 length, gint64 *positions,
                               GError **error)
{
    g_autofree gint64 *slots = cop_new(gint64, length + 1, error);
    gint64 count = 0;
    for (gint64 i = 0; slots && i < length; i++)
        count += slots[slot_of(labels[i], length)]++ == 0;
    CopCut *cut = slots ? cop_alloc(1, sizeof(CopCut) + count * sizeof(CopCluster), error) : NULL;
    if (!cut)
        return NULL;

    for (gint64 slot = 0, first = 0; slot <= length; slot++) {
        gint64 size = slots[slot];
        gboolean is_noise = slot == length;
        if (size > 0)
            cut->clusters[cut->count++] =
                (CopCluster){first, size, -1, is_noise ? 0 : slot + 1,
                             is_noise ? COP_UNCLUSTERED_COLOUR : cop_cluster_colour(slot)};
        slots[slot] = first;
        first += size;
    }
    for (gint64 i = 0; i < length; i++)
        positions[i] = slots[slot_of(labels[i], length)]++;
    return cut;
}

CopCut *cop_cut_copy(const CopCut *cut)
{
    return g_memdup2(cut, sizeof(CopCut) + cut->count * sizeof(CopCluster));
}

const CopCluster *cop_cut_find(const CopCut *cut, gint64 position)
{
    gint64 low = 0, high = cut->count - 1;
    while (low < high) {
        gint64 middle = high - (high - low) / 2;
        if (cut->clusters[middle].first <= position)
            low = middle;
        else
            high = middle - 1;
    }
    return &cut->clusters[low];
}
