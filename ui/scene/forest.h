/* What remains of a tree within each block of a split axis: one tree for each, with the heights and
 * the order of the whole. */
#pragma once

#include "ui/scene/dendrogram.h"

typedef struct {
    CopDendrogram *dendrogram; /* over the positions drawn; its last merges only tie the blocks */
    gint64 last;               /* the last node that is part of a block's tree */
    gint64 *sources;           /* for each node up to that, the node of the whole tree */
} CopForest;

/* `order` gives the leaf at each position; `starts` gives where each block starts, and then the
 * length. Within a block the leaves are in the order of `whole`. O(n log n + n blocks). */
CopForest *cop_forest_new(const CopDendrogram *whole, const gint64 *order, const gint64 *starts,
                          guint n_blocks, GError **error);
void cop_forest_free(CopForest *forest);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CopForest, cop_forest_free)
