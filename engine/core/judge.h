/* Figures that help to judge a clustering. Distances are those of the result's own metric for the
 * axis, on its prepared matrix. Labels count from 1; rows labelled 0 are left out. */
#pragma once

#include "core/result.h"
#include "core/watch.h"

/* For `sample`: all rows if that takes about a second, and otherwise as many as do. */
#define COP_SAMPLE_AUTOMATIC 0

typedef struct {
    gint64 count;
    gint64 *members; /* by cluster, and within one by falling width */
    double *widths;  /* of the members, from -1 to 1 */
    double mean;
    gboolean is_sampled; /* the members are a seeded sample, each measured against all rows */
} CopSilhouettes;

/* Rousseeuw's silhouettes, for at most `sample` rows. O(sample n d). */
COP_INTERNAL CopSilhouettes *cop_judge_silhouettes(const CopResult *result, CopAxis axis,
                                                   const gint64 *labels, gint64 sample,
                                                   const CopWatch *watch, GError **error);
COP_INTERNAL void cop_silhouettes_free(CopSilhouettes *silhouettes);

/* Entry k - 1 of each array belongs to k clusters. */
typedef struct {
    gint64 count;
    double *heights;     /* of the merge that leaves k clusters; NULL without a tree */
    double *inertias;    /* the sum of squared distances to the clusters' means */
    gboolean is_sampled; /* k-means was run on a sample, and its inertia scaled up */
} CopCurves;

/* For k from 1 to at most `most`: the cuts of the axis's tree, or else a k-means run for each. */
COP_INTERNAL CopCurves *cop_judge_curves(const CopResult *result, CopAxis axis, gint64 most,
                                         const CopWatch *watch, GError **error);
COP_INTERNAL void cop_curves_free(CopCurves *curves);

typedef struct {
    double correlation; /* NaN if the distances or the heights are all equal */
    gint64 count;       /* the rows whose pairs were used */
    gboolean is_sampled;
} CopCophenetic;

/* Correlates the distance of each pair with the height at which the tree joins it. */
COP_INTERNAL gboolean cop_judge_cophenetic(const CopResult *result, CopAxis axis, gint64 sample,
                                           CopCophenetic *cophenetic, const CopWatch *watch,
                                           GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CopSilhouettes, cop_silhouettes_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CopCurves, cop_curves_free)
