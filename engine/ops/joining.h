/* What `join`, `selectivity` and `dbscan` share: parameters, and the start of a run. */
#pragma once

#include "algorithms/join/join.h"
#include "core/operation.h"
#include "core/result.h"
#include <math.h>

#define COP_DISTANCE_PARAMS                                                                        \
    {.name = "eps",                                                                                \
     .title = "Distance ε",                                                                        \
     .type = COP_PARAM_REAL,                                                                       \
     .placeholder = "E",                                                                           \
     .minimum = 0,                                                                                 \
     .maximum = INFINITY,                                                                          \
     .unset_title = "From selectivity",                                                            \
     .help = "Rows at most this far apart are neighbours; 0 finds duplicates."},                   \
    {                                                                                              \
        .name = "selectivity", .title = "Selectivity", .type = COP_PARAM_REAL, .placeholder = "S", \
        .minimum = 0, .maximum = INFINITY, .unset_title = "From ε",                                \
        .help = "Find the distance that gives a row this many neighbours on average."              \
    }

#define COP_INDEX_PARAMS                                                                           \
    {.name = "algorithm",                                                                          \
     .title = "Algorithm",                                                                         \
     .type = COP_PARAM_CHOICE,                                                                     \
     .choices = cop_join_algorithm_names,                                                          \
     .fallback = "auto",                                                                           \
     .advanced = TRUE,                                                                             \
     .help = "The faster of grid and tiles for these data, or GDS-Join or COSS; all are exact."},  \
    {                                                                                              \
        .name = "indexed-dimensions", .title = "Indexed dimensions", .type = COP_PARAM_INT,        \
        .placeholder = "K", .minimum = 1, .maximum = COP_GRID_MOST_AXES,                           \
        .unset_title = "Automatic", .only_if = "algorithm=gds|algorithm=coss|algorithm=grid",      \
        .advanced = TRUE,                                                                          \
        .help = "How many columns, or for COSS reference points, the grid is laid on."             \
    }

gboolean cop_check_distance_params(const CopJob *job, GError **error);
CopEstimate cop_estimate_join(const CopJob *job, CopShape shape, int threads);

/* Takes or finds the distance, and builds the index. Clear both also after a failure. */
gboolean cop_begin_join(CopJoinPoints *points, CopJoin *join, CopResult *result,
                        CopContext *context, GError **error);

void cop_summarise_plan(const CopJoin *join, CopResult *result);

/* Adds the plan, the pairs, and each row's count of neighbours. */
gboolean cop_store_counts(const CopJoin *join, const gint32 *counts, CopResult *result,
                          GError **error);
