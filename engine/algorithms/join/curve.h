/* Selectivity, the mean number of a row's neighbours, against the distance. */
#pragma once

#include "algorithms/join/join.h"
#include "core/sort.h"

#define COP_MOST_RADII 4096

/* A row of a result's "curve". An exact one has its selectivity as both ends of its band. */
typedef struct {
    double eps, selectivity, low, high;
} CopCurvePoint;

/* Finds the first of some rising limits that a squared distance is within. */
typedef struct {
    int count, shift;
    guint64 least;
    double limits[COP_MOST_RADII + 1];
    guint16 guesses[COP_MOST_RADII];
} CopBins;

void cop_bins_init(CopBins *bins, const CopJoinPoints *points, const CopCurvePoint *curve,
                   int count);

/* The square must be within the last limit. */
static inline int cop_bins_find(const CopBins *bins, double square)
{
    guint64 bits = MAX(cop_double_bits(square), bins->least);
    int bin = bins->guesses[(bits - bins->least) >> bins->shift];
    bin += square > bins->limits[bin];
    while (square > bins->limits[bin])
        bin++;
    return bin;
}

/* Fills in a curve whose distances are given and rise, and the pairs within each, from one join,
 * which was made for the last of them. */
gboolean cop_curve_measure(CopJoin *join, CopCurvePoint *curve, int count, gint64 *pairs,
                           GError **error);

/* Chooses up to `most` rising distances that span a tenth of a neighbour to a thousand. Returns how
 * many, or 0 on failure. */
int cop_curve_choose_radii(const CopJoinPoints *points, CopCurvePoint *curve, int most,
                           CopContext *context, GError **error);
#define COP_CURVE_TOP_SELECTIVITY 1000

/* sampled-curve.c. Called whenever the sample has grown to `queries` rows; returns whether to go
 * on. */
typedef gboolean (*CopCurveFunc)(gint64 queries, gpointer data);

/* Fills in the curve from the neighbours of up to `most` rows, with a band that holds the whole
 * true curve about 19 times in 20. */
gboolean cop_curve_sample(const CopJoinPoints *points, CopCurvePoint *curve, int count, gint64 most,
                          CopCurveFunc on_growth, gpointer data, CopContext *context,
                          GError **error);

/* radius.c: gives the distance whose selectivity is as near to `target` as matters, or as ties
 * allow. */
gboolean cop_find_radius(const CopJoinPoints *points, const CopJoinMethod *method, double target,
                         double *eps, CopContext *context, GError **error);
