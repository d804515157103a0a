/* Where each node of a tree is drawn. Nothing here recurses. */
#pragma once

#include "app/session/index-set.h"
#include "data/tree.h"
#include "ui/scene/geometry.h"

/* Nodes are numbered as in CopTree: the leaves, then the merges. */
typedef struct {
    gint64 first, size; /* the positions of its leaves */
    double centre;      /* the position of its stem */
    double height;
    double ceiling;      /* the greatest height up to this merge, which no inversion lowers */
    gint64 lowest_leaf;  /* clusters are numbered in the order of these */
    gint64 heavy, light; /* a merge's larger and smaller child; -1 for a leaf */
    gint64 jump;         /* a node some way down the path of heavy children */
} CopNode;

typedef struct {
    gint64 leaves;
    CopNode *nodes;
} CopDendrogram;

/* Each merge has its left child first, as in SciPy. O(n). */
CopDendrogram *cop_dendrogram_new(const CopTree *tree, GError **error);

/* The same, with the whole branch under each node in `flips`, which may be NULL, mirrored. */
CopDendrogram *cop_dendrogram_new_flipped(const CopTree *tree, const CopIndexSet *flips,
                                          GError **error);
void cop_dendrogram_free(CopDendrogram *dendrogram);

static inline gint64 cop_dendrogram_root(const CopDendrogram *dendrogram)
{
    return 2 * dendrogram->leaves - 2;
}

/* The height that fills the space for the tree; positive, even if every merge is at 0. */
double cop_dendrogram_get_top(const CopDendrogram *dendrogram);

/* The number of clusters below a line at `height`. O(log n). */
gint64 cop_dendrogram_count_clusters(const CopDendrogram *dendrogram, double height);

/* The height midway between the merges that a cut into `k` clusters parts; infinite for 1. */
double cop_dendrogram_cut_height(const CopDendrogram *dendrogram, gint64 k);

/* How many of a node's positions lie in `visible`. */
double cop_node_count_visible(const CopNode *node, CopSpan visible);

/* Returns the deepest node on the heavy path from `start` that has lost fewer than `leaves` of its
 * visible leaves and less than `height`. This lets a chain of any depth draw in a time that follows
 * the canvas. O(log n). */
gint64 cop_dendrogram_skip(const CopDendrogram *dendrogram, gint64 start, CopSpan visible,
                           double leaves, double height);

/* Returns the lowest node over all the positions from `first` up to `end`. O(log² n). */
gint64 cop_dendrogram_find_over(const CopDendrogram *dendrogram, gint64 first, gint64 end);

/* Returns the highest node over `position` that is no later than `last` and no higher than
 * `height`. O(log² n). */
gint64 cop_dendrogram_find_below(const CopDendrogram *dendrogram, gint64 position, double height,
                                 gint64 last);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CopDendrogram, cop_dendrogram_free)
