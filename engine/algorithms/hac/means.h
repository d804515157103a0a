/* Clusters as their means, with an index that follows them. Memory is linear in the points. */
#pragma once

#include "algorithms/hac/plans.h"

typedef struct {
    CopHacProblem *problem;
    CopSites sites;
    CopShortlists lists;
    double *offsets; /* handed out to merged clusters, of which at most half live at once */
    gint32 offsets_used;

    CopIndex *index;
    gint32 living, indexed;
    gint32 *changed, changed_count; /* since the index last heard */
    guint8 *has_changed;
} CopMeans;

/* Starts with a cluster and a settled shortlist for each point. Clear it also after a failure. */
gboolean cop_means_init(CopMeans *means, CopHacProblem *problem, GError **error);
void cop_means_clear(CopMeans *means);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CopMeans, cop_means_clear)

/* The members of a CopClusterSpace. */
void cop_means_merge(void *means, CopPair *pairs, gint32 count);
gboolean cop_means_scan(void *means, const CopScan *scan, GError **error);
