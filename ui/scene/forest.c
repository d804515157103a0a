#include "ui/scene/forest.h"

#include "core/memory.h"
#include <stdlib.h>

#define BETWEEN_BLOCKS G_MAXINT64

/* The place between a position and the one before it, and the merge that joins the two. */
typedef struct {
    gint64 merge, position;
} Seam;

static int compare_seams(const void *a, const void *b)
{
    const Seam *x = a, *y = b;
    if (x->merge != y->merge)
        return x->merge < y->merge ? -1 : 1;
    return (x->position > y->position) - (x->position < y->position);
}

/* Two leaves meet at the latest of the merges on the seams between them in the whole tree. One
 * sweep over those seams keeps that merge for each block, since the block's previous leaf. */
static gboolean find_seams(const CopDendrogram *whole, const gint64 *order, const gint64 *starts,
                           guint n_blocks, Seam *seams, GError **error)
{
    const CopNode *nodes = whole->nodes;
    g_autofree gint64 *merges = cop_new(gint64, whole->leaves, error);
    g_autofree guint *blocks = cop_new(guint, whole->leaves, error);
    if (!merges || !blocks)
        return FALSE;
    for (gint64 i = whole->leaves; i <= cop_dendrogram_root(whole); i++)
        merges[MAX(nodes[nodes[i].heavy].first, nodes[nodes[i].light].first)] = i;

    g_autofree gint64 *next = g_memdup2(starts, n_blocks * sizeof(gint64));
    g_autofree gint64 *latest = g_new(gint64, n_blocks);
    for (guint block = 0; block < n_blocks; block++) {
        latest[block] = BETWEEN_BLOCKS;
        for (gint64 position = starts[block]; position < starts[block + 1]; position++)
            blocks[nodes[order[position]].first] = block;
    }
    for (gint64 i = 0; i < whole->leaves; i++) {
        for (guint block = 0; block < n_blocks; block++)
            latest[block] = MAX(latest[block], merges[i]);
        gint64 position = next[blocks[i]]++;
        seams[position] = (Seam){latest[blocks[i]], position};
        latest[blocks[i]] = 0;
    }
    return TRUE;
}

/* A stretch of positions that is one node so far. It is kept at both of its ends. */
typedef struct {
    gint64 node, first, last;
} Stretch;

static gboolean close_seams(CopForest *forest, const CopDendrogram *whole, const gint64 *order,
                            const Seam *seams, CopMerge *merges, GError **error)
{
    gint64 leaves = whole->leaves;
    g_autofree Stretch *ends = cop_new(Stretch, leaves, error);
    if (!ends)
        return FALSE;
    for (gint64 position = 0; position < leaves; position++) {
        ends[position] = (Stretch){order[position], position, position};
        forest->sources[position] = position;
    }
    forest->last = leaves - 1;
    for (gint64 i = 0; i < leaves - 1; i++) {
        Stretch before = ends[seams[i].position - 1], after = ends[seams[i].position];
        merges[i] = (CopMerge){(double)before.node, (double)after.node, 0,
                               (double)(after.last - before.first + 1)};
        ends[before.first] = ends[after.last] = (Stretch){leaves + i, before.first, after.last};
        if (seams[i].merge != BETWEEN_BLOCKS) {
            merges[i].height = whole->nodes[seams[i].merge].height;
            forest->sources[++forest->last] = seams[i].merge;
        }
    }
    return TRUE;
}

CopForest *cop_forest_new(const CopDendrogram *whole, const gint64 *order, const gint64 *starts,
                          guint n_blocks, GError **error)
{
    gint64 leaves = whole->leaves;
    g_autoptr(CopForest) forest = g_new0(CopForest, 1);
    forest->sources = cop_new(gint64, 2 * leaves - 1, error);
    g_autofree Seam *seams = cop_new(Seam, leaves, error);
    g_autofree CopMerge *merges = cop_new(CopMerge, leaves, error);
    if (!forest->sources || !seams || !merges ||
        !find_seams(whole, order, starts, n_blocks, seams, error))
        return NULL;
    qsort(seams + 1, leaves - 1, sizeof(Seam), compare_seams);
    if (!close_seams(forest, whole, order, seams + 1, merges, error))
        return NULL;
    forest->dendrogram = cop_dendrogram_new(&(CopTree){leaves, merges}, error);
    return forest->dendrogram ? g_steal_pointer(&forest) : NULL;
}

void cop_forest_free(CopForest *forest)
{
    g_clear_pointer(&forest->dendrogram, cop_dendrogram_free);
    g_free(forest->sources);
    g_free(forest);
}
