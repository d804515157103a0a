/* Clustering from distances that the user brings. */
#pragma once

#include "algorithms/hac/plans.h"
#include "data/matrix.h"

/* The shape of the square that a matrix of distances stands for; its own if it can be none. */
CopShape cop_precomputed_shape(CopShape shape);

/* Returns the square, from one or from SciPy's condensed vector, or says what is wrong with it. */
CopMatrix *cop_precomputed_square(CopMatrix *matrix, CopContext *context, GError **error);

/* Fills the problem's triangle from `problem->given`. */
gboolean cop_precomputed_fill(const CopHacProblem *problem, CopTriangle *triangle, GError **error);

/* The values in the triangle are the distances times 2 to the minus this power, or the squares of
 * those; so squares stay in range. */
int cop_precomputed_exponent(const CopMatrix *square);
