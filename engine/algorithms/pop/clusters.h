/* PoP's clusters, and the values between them, with no distance matrix. A cluster is a node: a
 * point, or count + i for the one made by merge i. */
#pragma once

#include "algorithms/hac/plans.h"

typedef struct {
    const double *anchor; /* its mean is this point plus the offset */
    double *offset;       /* NULL for none */
    double size;
    gint32 name;
    gint32 points; /* distinct ones */
    gint32 children[2];
} CopPopNode;

typedef struct CopPopMemo CopPopMemo;

typedef struct {
    CopLinkage linkage;
    const CopArithmetic *arithmetic;
    gint64 dimensions;
    gint32 leaf_count, count;
    CopPopNode *nodes;
    double *pool, **spare_offsets;
    gint64 pool_used, spare_count;
    CopPopMemo *memo; /* for the linkages whose values come from the members */
} CopPopClusters;

/* Clear them also after a failure. */
gboolean cop_pop_clusters_init(CopPopClusters *self, const CopHacProblem *problem, GError **error);
void cop_pop_clusters_clear(CopPopClusters *self);
double cop_pop_clusters_bytes(CopLinkage linkage, double count, double dimensions);

/* Returns the new node. */
gint32 cop_pop_clusters_merge(CopPopClusters *self, gint32 a, gint32 b);

/* Values are squared heights, except under these linkages. */
static inline gboolean cop_pop_averages(CopLinkage linkage)
{
    return linkage == COP_LINKAGE_AVERAGE || linkage == COP_LINKAGE_WEIGHTED;
}

static inline gboolean cop_pop_needs_members(CopLinkage linkage)
{
    return linkage == COP_LINKAGE_COMPLETE || cop_pop_averages(linkage);
}

/* The value of two nodes from their means: exact, unless the linkage needs the members, and then
 * too low or, by rounding, a little too high. Safe on any thread. */
double cop_pop_value_from_means(const CopPopClusters *self, gint32 a, gint32 b);

/* members.c: the exact value under those linkages. It adds to `distances` how many it computed. */
double cop_pop_value_from_members(CopPopClusters *self, gint32 a, gint32 b, gint64 *distances,
                                  const CopContext *context);
CopPopMemo *cop_pop_memo_new(gint64 leaves, GError **error);
void cop_pop_memo_free(CopPopMemo *memo);
double cop_pop_memo_bytes(double leaves);

/* The weight of a node's second child in it. */
double cop_pop_second_share(const CopPopClusters *self, const CopPopNode *node);
