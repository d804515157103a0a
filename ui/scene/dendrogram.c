#include "ui/scene/dendrogram.h"

#include "core/memory.h"
#include <math.h>

/* Skew-binary jump pointers: one for each node reaches any node on its path in O(log n) steps. */
static void link_jump(CopNode *nodes, gint64 *depths, gint64 index)
{
    gint64 next = nodes[index].heavy, once = nodes[next].jump, twice = nodes[once].jump;
    gboolean can_double = depths[next] - depths[once] == depths[once] - depths[twice];
    nodes[index].jump = can_double ? twice : next;
    depths[index] = depths[next] + 1;
}

static void join_nodes(const CopTree *tree, CopNode *nodes, gint64 *depths)
{
    for (gint64 leaf = 0; leaf < tree->leaves; leaf++)
        nodes[leaf] =
            (CopNode){.size = 1, .lowest_leaf = leaf, .heavy = -1, .light = -1, .jump = leaf};

    for (gint64 i = 0; i < tree->leaves - 1; i++) {
        gint64 index = tree->leaves + i;
        gint64 left = (gint64)tree->merges[i].left, right = (gint64)tree->merges[i].right;
        gboolean left_is_heavy = nodes[left].size >= nodes[right].size;
        nodes[index] = (CopNode){
            .size = nodes[left].size + nodes[right].size,
            .height = tree->merges[i].height,
            .ceiling = MAX(tree->merges[i].height, nodes[index - 1].ceiling),
            .lowest_leaf = MIN(nodes[left].lowest_leaf, nodes[right].lowest_leaf),
            .heavy = left_is_heavy ? left : right,
            .light = left_is_heavy ? right : left,
        };
        link_jump(nodes, depths, index);
    }
}

/* `mirrored` has room for a flag for each node. */
static void place_nodes(const CopTree *tree, const CopIndexSet *flips, CopNode *nodes,
                        gint64 *mirrored)
{
    mirrored[2 * tree->leaves - 2] = FALSE;
    for (gint64 i = tree->leaves - 2; i >= 0; i--) {
        gint64 index = tree->leaves + i;
        gint64 left = (gint64)tree->merges[i].left, right = (gint64)tree->merges[i].right;
        gboolean swaps = mirrored[index] != cop_index_set_contains(flips, index);
        mirrored[left] = mirrored[right] = swaps;
        CopNode *first = &nodes[swaps ? right : left];
        first->first = nodes[index].first;
        nodes[swaps ? left : right].first = first->first + first->size;
    }
    for (CopNode *node = nodes; node < nodes + 2 * tree->leaves - 1; node++)
        node->centre = node->size == 1
                           ? (double)node->first + 0.5
                           : (nodes[node->heavy].centre + nodes[node->light].centre) / 2;
}

CopDendrogram *cop_dendrogram_new(const CopTree *tree, GError **error)
{
    return cop_dendrogram_new_flipped(tree, NULL, error);
}

CopDendrogram *cop_dendrogram_new_flipped(const CopTree *tree, const CopIndexSet *flips,
                                          GError **error)
{
    g_autofree CopNode *nodes = cop_new(CopNode, 2 * tree->leaves - 1, error);
    g_autofree gint64 *depths = cop_new(gint64, 2 * tree->leaves - 1, error);
    if (!nodes || !depths)
        return NULL;
    join_nodes(tree, nodes, depths);
    place_nodes(tree, flips, nodes, depths);

    CopDendrogram *dendrogram = g_new(CopDendrogram, 1);
    *dendrogram = (CopDendrogram){tree->leaves, g_steal_pointer(&nodes)};
    return dendrogram;
}

void cop_dendrogram_free(CopDendrogram *dendrogram)
{
    g_free(dendrogram->nodes);
    g_free(dendrogram);
}

double cop_dendrogram_get_top(const CopDendrogram *dendrogram)
{
    double top = dendrogram->nodes[cop_dendrogram_root(dendrogram)].ceiling;
    return isnormal(top) ? top : 1;
}

gint64 cop_dendrogram_count_clusters(const CopDendrogram *dendrogram, double height)
{
    gint64 end = cop_dendrogram_root(dendrogram) + 1;
    gint64 low = dendrogram->leaves, high = end;
    while (low < high) {
        gint64 middle = low + (high - low) / 2;
        if (dendrogram->nodes[middle].ceiling > height)
            high = middle;
        else
            low = middle + 1;
    }
    return end - low + 1;
}

double cop_dendrogram_cut_height(const CopDendrogram *dendrogram, gint64 k)
{
    if (k <= 1)
        return INFINITY;
    const CopNode *last_kept = &dendrogram->nodes[cop_dendrogram_root(dendrogram) - (k - 1)];
    return last_kept[0].ceiling / 2 + last_kept[1].ceiling / 2;
}

double cop_node_count_visible(const CopNode *node, CopSpan visible)
{
    CopSpan leaves = {(double)node->first, (double)(node->first + node->size)};
    return MAX(cop_span_length(cop_span_intersect(leaves, visible)), 0);
}

gint64 cop_dendrogram_skip(const CopDendrogram *dendrogram, gint64 start, CopSpan visible,
                           double leaves, double height)
{
    const CopNode *nodes = dendrogram->nodes;
    double fewest = cop_node_count_visible(&nodes[start], visible) - leaves;
    double lowest = nodes[start].ceiling - height;
    gint64 index = start;
    while (nodes[index].size > 1) {
        const gint64 steps[] = {nodes[index].jump, nodes[index].heavy};
        gint64 next = index;
        for (gsize i = 0; i < G_N_ELEMENTS(steps) && next == index; i++) {
            const CopNode *node = &nodes[steps[i]];
            if (node->ceiling > lowest && cop_node_count_visible(node, visible) > fewest)
                next = steps[i];
        }
        if (next == index)
            break;
        index = next;
    }
    return index;
}

typedef struct {
    gint64 first, end;
    double height;
    gint64 last;
} Target;

static gboolean is_above(const CopNode *nodes, gint64 index, const Target *target)
{
    const CopNode *node = &nodes[index];
    return node->first <= target->first && node->first + node->size >= target->end &&
           (node->ceiling > target->height || index > target->last);
}

/* Returns the lowest node that is above the target, or the root. */
static gint64 descend(const CopDendrogram *dendrogram, const Target *target)
{
    const CopNode *nodes = dendrogram->nodes;
    for (gint64 index = cop_dendrogram_root(dendrogram);;) {
        const CopNode *node = &nodes[index];
        if (node->size == 1)
            return index;
        if (is_above(nodes, node->jump, target))
            index = node->jump;
        else if (is_above(nodes, node->heavy, target))
            index = node->heavy;
        else if (is_above(nodes, node->light, target))
            index = node->light;
        else
            return index;
    }
}

gint64 cop_dendrogram_find_over(const CopDendrogram *dendrogram, gint64 first, gint64 end)
{
    return descend(dendrogram, &(Target){first, end, 0, -1});
}

gint64 cop_dendrogram_find_below(const CopDendrogram *dendrogram, gint64 position, double height,
                                 gint64 last)
{
    const Target target = {position, position + 1, height, last};
    gint64 index = descend(dendrogram, &target);
    const CopNode *node = &dendrogram->nodes[index];
    if (node->size == 1 || !is_above(dendrogram->nodes, index, &target))
        return index;
    const CopNode *heavy = &dendrogram->nodes[node->heavy];
    return position >= heavy->first && position < heavy->first + heavy->size ? node->heavy
                                                                             : node->light;
}
