/* The nearest neighbours of a sample of the rows, by measuring it against them all. */
#pragma once

#include "algorithms/join/points.h"
#include "core/sort.h"

typedef struct {
    gint32 count, k;
    gint32 *queries;
    CopKeyed *nearest; /* k for each query, rising: a squared distance's bits, and a row */
} CopSampleNeighbours;

/* Draws at most `count` rows, and finds at most `k` others for each. O(count n d). Clear the
 * neighbours also after a failure. */
gboolean cop_sample_neighbours(CopSampleNeighbours *self, const CopJoinPoints *points, gint64 count,
                               gint64 k, CopContext *context, GError **error);
void cop_sample_neighbours_clear(CopSampleNeighbours *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CopSampleNeighbours, cop_sample_neighbours_clear)

/* Guesses the distances at which a row has `selectivities` neighbours on average; they must rise.
 * It errs on the high side where the density varies much. */
gboolean cop_guess_distances(const CopJoinPoints *points, const double *selectivities, int count,
                             double *distances, CopContext *context, GError **error);

double cop_sample_neighbours_bytes(double count, double k, double dimensions);
double cop_guess_distances_bytes(double selectivity, CopShape shape);
