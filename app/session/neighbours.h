/* What there is to see of the rows' neighbours, in results of `selectivity`, `join` and `dbscan`.
 */
#pragma once

#include "app/session/chart.h"
#include "app/session/eps-choice.h"
#include "app/session/index-set.h"

/* Whether it has a distance, and each row's count of neighbours within it. */
gboolean cop_result_has_neighbours(const CopResult *result);

/* The result must have a curve. O(its points). */
CopChart *cop_chart_selectivity(const CopResult *result);

/* The k whose k-distance decides which rows are core ones, under the result's --min-points. */
gint64 cop_usual_k(const CopResult *result);

/* Each row's distance to its k-th nearest, falling. It takes up to about a second. */
CopChart *cop_chart_k_distances(const CopResult *result, gint64 k, const CopWatch *watch,
                                GError **error);

/* Moves the rule that stands for `eps` on an axis; NaN takes it away. */
void cop_chart_mark_eps(CopChart *chart, CopChartDirection direction, double eps);

typedef struct {
    gint64 count;
    gint64 width; /* 0 if each is twice as wide as the one before */
} CopCountBins;

/* The histogram, whose bars have x = 0, 1, ... It gives its bins, unless `bins` is NULL. O(n). */
CopChart *cop_chart_neighbour_counts(const CopResult *result, CopCountBins *bins);

/* "3", "4–7" */
char *cop_count_bins_describe(CopCountBins bins, gint64 bin);
CopIndexSet *cop_count_bins_find_rows(CopCountBins bins, const CopResult *result, gint64 bin);

typedef struct {
    gint64 row;
    CopIndexSet *members; /* the row and its neighbours */
    char *caption;        /* "Row 12 has 14 neighbours within ε = 0.5" */
} CopNeighbourhood;

/* Whether `chosen` is one row of a result that has neighbours. */
gboolean cop_neighbourhood_applies(const CopResult *result, CopAxis axis,
                                   const CopIndexSet *chosen);

/* O(cells). */
CopNeighbourhood *cop_neighbourhood_new(const CopResult *result, gint64 row, const CopWatch *watch,
                                        GError **error);
void cop_neighbourhood_free(CopNeighbourhood *neighbourhood);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CopNeighbourhood, cop_neighbourhood_free)
