/* The charts that a result offers. Making one can take long, so do it off the main thread. */
#pragma once

#include "app/session/chart.h"
#include "app/session/index-set.h"
#include "core/watch.h"

typedef struct {
    const char *name, *title;
    gboolean (*applies)(const CopResult *result, CopAxis axis);

    /* Returns an array of CopChart: one, or for profiles one for each cluster. */
    GPtrArray *(*make)(const CopResult *result, CopAxis axis, const CopWatch *watch,
                       GError **error);
} CopChartKind;

/* "heights", "inertia", "silhouettes" and so on; ends with one that has no name. */
const CopChartKind *cop_chart_kinds(void);
const CopChartKind *cop_chart_kind_find(const char *name);

/* The greatest label of an axis, or 0 if it has none. O(n). */
gint64 cop_count_clusters(const CopResult *result, CopAxis axis);

gboolean cop_has_tree(const CopResult *result, CopAxis axis);

/* Whether the axis has a tree or labels. */
gboolean cop_is_clustered(const CopResult *result, CopAxis axis);

/* The rows, unless only the columns are clustered. */
CopAxis cop_usual_axis(const CopResult *result);

/* The name of a row or column, or else "Row 12". Free it with g_free(). */
char *cop_describe_member(const CopMatrix *matrix, CopAxis axis, gint64 index);

/* "Value", "z-score": what the prepared matrix holds. */
const char *cop_value_title(const CopResult *result);

/* Returns the merge heights, where there is a tree, and the inertia, which one pass gives both of.
 */
GPtrArray *cop_chart_curves(const CopResult *result, CopAxis axis, const CopWatch *watch,
                            GError **error);

/* How far the curves run under a cut into `k`. It grows in steps, so that the axis stays still
 * while the cut moves along it. */
gint64 cop_count_curve_points(const CopResult *result, CopAxis axis, gint64 k);

/* Returns "0.812", with the size of the sample if there was one. The axis must have a tree. */
char *cop_describe_cophenetic(const CopResult *result, CopAxis axis, const CopWatch *watch,
                              GError **error);

/* Returns the rows or columns that have `label`. O(n). */
CopIndexSet *cop_cluster_members(const CopResult *result, CopAxis axis, gint64 label);

/* Moves the rule of a chart against the number of clusters to `k`; 0 takes it away. */
void cop_chart_mark_cut(CopChart *chart, gint64 k);

/* The objective of a result or partial result that has one, step by step. O(steps). */
CopChart *cop_chart_objective(const CopResult *result);

/* Each cluster's mean and standard deviation along the other axis, on one scale; without labels,
 * those of the whole. `chosen`, which may be NULL, adds a first chart of its own, and draws some of
 * its members in their clusters. O(cells). */
GPtrArray *cop_chart_profiles(const CopResult *result, CopAxis axis, const CopIndexSet *chosen,
                              const CopWatch *watch, GError **error);
