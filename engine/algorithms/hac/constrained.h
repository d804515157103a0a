/* Ward's method where only touching voxels may merge. */
#pragma once

#include "algorithms/hac/hac.h"

/* As cop_hac(). The merges are in the order in which they were made, which is not that of their
 * heights. The `parts` that do not touch are joined last, above them all. */
CopMerge *cop_hac_constrained(const CopMatrix *matrix, const CopHacMethod *method,
                              CopContext *context, gint64 *parts, GError **error);

double cop_hac_constrained_bytes(const CopHacMethod *method, CopShape shape, int threads);
