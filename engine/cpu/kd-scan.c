/* Searching the k-d tree: the query's own leaf, then each sibling on the way to the root. */
#include "cpu/kd-tree.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

ALWAYS_INLINE double squared_distance_to_box(const double *point, const double *box, int dimensions)
{
    double sum = 0;
    for (int k = 0; k < dimensions; k++) {
        double nearest = MIN(MAX(point[k], box[k]), box[dimensions + k]);
        sum += (point[k] - nearest) * (point[k] - nearest);
    }
    return sum;
}

ALWAYS_INLINE void search_leaf(const CopKdTree *tree, const CopKdNode *leaf, const CopKdSlot *query,
                               CopSearch *search, int dimensions)
{
    for (gint32 i = leaf->first; i < leaf->first + leaf->count; i++) {
        const CopKdSlot *slot = cop_kd_slot(tree, i, dimensions);
        double squared = 0;
        for (int k = 0; k < dimensions; k++)
            squared += (slot->point[k] - query->point[k]) * (slot->point[k] - query->point[k]);
        double numerator = cop_terms_numerator(squared, query->terms, slot->terms);
        double lightness = cop_terms_mean_lightness(query->terms, slot->terms);
        if (numerator < search->limit * lightness && slot->group != query->group)
            cop_search_offer(search, slot->id, numerator / lightness);
    }
}

typedef struct {
    const CopKdNode *node;
    double squared;
} Visit;

ALWAYS_INLINE Visit approach(const CopKdTree *tree, gint32 number, const CopKdSlot *query,
                             int dimensions)
{
    const CopKdNode *node = cop_kd_node(tree, number, dimensions);
    return (Visit){node, squared_distance_to_box(query->point, node->box, dimensions)};
}

ALWAYS_INLINE void search_subtree(const CopKdTree *tree, gint32 top, const CopKdSlot *query,
                                  CopSearch *search, int dimensions)
{
    Visit waiting[COP_KD_MOST_DEPTH];
    int depth = 0;
    for (Visit visit = approach(tree, top, query, dimensions);;) {
        const CopKdNode *node = visit.node;
        if (cop_terms_admit(visit.squared, query->terms, node->terms, search->limit) &&
            node->group != query->group) {
            if (node->left != 0) {
                Visit children[2] = {approach(tree, node->left, query, dimensions),
                                     approach(tree, node->left + 1, query, dimensions)};
                int nearer = children[1].squared < children[0].squared;
                waiting[depth++] = children[!nearer];
                visit = children[nearer];
                continue;
            }
            search_leaf(tree, node, query, search, dimensions);
        }
        if (depth == 0)
            return;
        visit = waiting[--depth];
    }
}

ALWAYS_INLINE void search_tree(const CopKdTree *tree, CopSearch *search, int dimensions)
{
    CopKdPlace place = tree->place_of[search->query];
    const CopKdSlot *query = cop_kd_slot(tree, place.slot, dimensions);
    const CopKdNode *node = cop_kd_node(tree, place.leaf, dimensions);
    if (node->group != query->group)
        search_leaf(tree, node, query, search, dimensions);
    for (gint32 number = place.leaf; number != 0;) {
        /* Children are numbered in pairs from 1. */
        search_subtree(tree, ((number - 1) ^ 1) + 1, query, search, dimensions);
        number = cop_kd_node(tree, number, dimensions)->parent;
    }
}

void cop_kd_search(const CopCpuIndex *index, CopSearch *const *searches, int count, void *scratch)
{
    const CopKdTree *tree = (const CopKdTree *)index;
    for (int i = 0; i < count; i++) {
        if (tree->dimensions == 2)
            search_tree(tree, searches[i], 2);
        else if (tree->dimensions == 3)
            search_tree(tree, searches[i], 3);
        else
            search_tree(tree, searches[i], tree->dimensions);
    }
}
