/* Partially overlapping partitioning (Shalom and Dash 2013), in any number of columns. */
#pragma once

#include "algorithms/hac/embedding.h"
#include "algorithms/hac/plans.h"

struct CopPopRequest {
    gint64 cells; /* at the start; 0 to choose */
    double delta; /* likewise; negative to choose */
    gboolean is_preview;
    CopResult *record; /* gets the record, and is the model of partial results; may be NULL */
};

CopPopRequest cop_pop_request_of(const CopJob *job, CopResult *record);

/* A plan, for Euclidean distances with no value missing. `embedding` holds all the axis's points.
 */
gboolean cop_hac_pop(CopHacProblem *problem, const CopMatrix *matrix, CopAxis axis,
                     const CopEmbedding *embedding, const CopPopRequest *request, GError **error);

/* The most that it needs. */
double cop_pop_bytes(CopLinkage linkage, double count, double dimensions);

/* What it needs besides its cells. */
double cop_pop_fixed_bytes(CopLinkage linkage, double count, double dimensions);
