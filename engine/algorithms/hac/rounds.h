/* Rounds of mutual nearest neighbours. Under a reducible linkage a merge brings nothing nearer to
 * anyone, so all mutual pairs can merge at once and shortlists stay valid. */
#pragma once

#include "algorithms/hac/plans.h"

/* Where the values between clusters come from. */
typedef struct {
    void *self;
    CopPairValue value;
    const void *value_data;

    /* The rounds' sizes are already those after the merges. It may reorder the pairs. */
    void (*merge)(void *self, CopPair *pairs, gint32 count);

    /* If NULL, the rounds end when the shortlists prove no more merges. */
    gboolean (*scan)(void *self, const CopScan *scan, GError **error);

    /* The sites that `value` reads, to be fetched ahead; may be NULL. */
    const CopSites *sites;
} CopClusterSpace;

typedef struct {
    gint32 count;
    const gint32 *names;
    double *sizes;              /* that of a cluster that is gone becomes 0 */
    const CopShortlists *lists; /* every nearest neighbour is known at the start */
} CopClusters;

/* Adds the merges to the problem's steps, reporting progress. Makes O(count) queries in all. */
gboolean cop_rounds_run(CopHacProblem *problem, const CopClusters *clusters,
                        const CopClusterSpace *space, GError **error);
