/* Optimal leaf ordering (Bar-Joseph, Gifford and Jaakkola 2001). */
#pragma once

#include "algorithms/hac/hac.h"
#include "core/result.h"

/* Exchanges the children of some of `merges`, a tree of the result's axis, so that the distances
 * between neighbouring leaves have the least sum. O(n^3) at worst, in 12 n^2 bytes. */
gboolean cop_order_leaves(const CopResult *result, CopAxis axis, CopMerge *merges,
                          CopContext *context, GError **error);

CopEstimate cop_order_leaves_estimate(const CopHacMethod *method, CopShape shape, CopAxis axis,
                                      int threads);
