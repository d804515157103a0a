/* A k-d tree with a box for each node. A site that moves keeps its leaf and widens the boxes. */
#pragma once

#include "cpu/index.h"

typedef struct {
    gint32 parent;
    gint32 left;         /* the right child follows it; 0 for a leaf */
    gint32 first, count; /* slots; a leaf's count falls as its sites go */
    gint32 witness;      /* one of its sites, once all are of one group; else -1 */
    CopSiteTerms terms;
    double box[]; /* the least corner, then the greatest */
} CopKdNode;

typedef struct {
    CopSiteTerms terms;
    double point[];
} CopKdSlot;

typedef struct {
    gint32 slot, leaf;
} CopKdPlace;

struct CopKdTree {
    CopCpuIndex base;
    int dimensions;
    char *nodes, *slots;
    gint32 *ids;          /* by slot */
    CopKdPlace *place_of; /* by id; a slot of -1 once the site is gone */
};

/* A split leaves at least a quarter on each side, so 2^31 sites make fewer levels than this. */
#define COP_KD_MOST_DEPTH 80

static inline gsize cop_kd_node_size(int dimensions)
{
    return sizeof(CopKdNode) + 2 * sizeof(double) * (gsize)dimensions;
}

static inline gsize cop_kd_slot_size(int dimensions)
{
    return sizeof(CopKdSlot) + sizeof(double) * (gsize)dimensions;
}

/* These take the dimensions apart from the tree so that a constant can fold into them. */
static inline CopKdNode *cop_kd_node(const CopKdTree *tree, gint32 node, int dimensions)
{
    return (CopKdNode *)(tree->nodes + (gsize)node * cop_kd_node_size(dimensions));
}

static inline CopKdSlot *cop_kd_slot(const CopKdTree *tree, gint32 slot, int dimensions)
{
    return (CopKdSlot *)(tree->slots + (gsize)slot * cop_kd_slot_size(dimensions));
}

/* Children are numbered in pairs, from 1. */
static inline gint32 cop_kd_sibling(gint32 node)
{
    return ((node - 1) ^ 1) + 1;
}

void cop_kd_search(const CopCpuIndex *index, CopSearch *const *searches, int count, void *scratch);
