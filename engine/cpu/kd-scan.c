/* Searching the k-d tree by exact values: the second pass, which few searches need, and the only
 * one for measures that are not Euclidean. The first pass is the kernel in walk.h. */
#include "cpu/kd-tree.h"

static gboolean is_within_limit(const CopKdTree *tree, const CopKdNode *node,
                                const CopKdSlot *query, double limit)
{
    const CopSites *sites = tree->base.sites;
    double nearest[COP_FEW_DIMENSIONS], squared = 0;
    for (int k = 0; k < tree->dimensions; k++) {
        nearest[k] = CLAMP(query->point[k], node->box[k], node->box[tree->dimensions + k]);
        squared += (query->point[k] - nearest[k]) * (query->point[k] - nearest[k]);
    }
    if (cop_measure_is_euclidean(&sites->measure))
        return cop_terms_admit(squared, query->terms, node->terms, limit);
    return sites->arithmetic->distance(&sites->measure, query->point, nearest) * COP_BOUND_MARGIN <
           limit;
}

static void search_node(const CopKdTree *tree, gint32 number, const CopKdSlot *query,
                        CopSearch *search)
{
    const CopSites *sites = tree->base.sites;
    const CopKdNode *node = cop_kd_node(tree, number, tree->dimensions);
    gint32 group = cop_sites_group(sites, search->query);
    if (!is_within_limit(tree, node, query, search->limit) ||
        (node->witness >= 0 && sites->groups[node->witness] == group))
        return;

    if (node->left != 0) {
        search_node(tree, node->left, query, search);
        search_node(tree, node->left + 1, query, search);
        return;
    }
    for (gint32 i = node->first; i < node->first + node->count; i++) {
        gint32 id = tree->ids[i];
        if (cop_sites_group(sites, id) != group)
            cop_search_rank(search, id);
    }
}

/* The query's own leaf comes first, then each sibling on the way to the root. */
static void search_exactly(const CopKdTree *tree, CopSearch *search)
{
    CopKdPlace place = tree->place_of[search->query];
    const CopKdSlot *query = cop_kd_slot(tree, place.slot, tree->dimensions);
    search_node(tree, place.leaf, query, search);
    for (gint32 number = place.leaf; number != 0;
         number = cop_kd_node(tree, number, tree->dimensions)->parent)
        search_node(tree, cop_kd_sibling(number), query, search);
}

void cop_kd_search(const CopCpuIndex *index, CopSearch *const *searches, int count, void *scratch)
{
    const CopKdTree *tree = (const CopKdTree *)index;
    if (!searches[0]->exact && cop_measure_is_euclidean(&index->sites->measure)) {
        cop_cpu_kernels(index->context)->walk(tree, searches, count);
        return;
    }
    for (int i = 0; i < count; i++) {
        cop_search_begin_ranking(searches[i]);
        search_exactly(tree, searches[i]);
    }
}
