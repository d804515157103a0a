/* Intrinsic dimensionality, and what Gowanlock, Gallet and Donnelly (2023) advise from it. */
#pragma once

#include "algorithms/join/points.h"

#define COP_DIMENSION_NEIGHBOURS 100

/* The mean, over `sample` rows, of how many principal components of a row's neighbours hold over a
 * twentieth as much variance as the first (Fukunaga and Olsen 1971). */
gboolean cop_intrinsic_dimension(const CopJoinPoints *points, gint64 sample, double *dimension,
                                 CopContext *context, GError **error);
double cop_intrinsic_dimension_bytes(double sample, double dimensions, int threads);

typedef struct {
    int axes; /* the paper's k */
    gboolean prefers_coss;
} CopJoinAdvice;

CopJoinAdvice cop_advise_join(gint64 rows, gint64 dimensions, double intrinsic_dimension);
