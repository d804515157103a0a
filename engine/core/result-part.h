/* Part of a result's matrix, in a form that the "matrix" output can write. */
#pragma once

#include "core/result.h"
#include "data/subset.h"

/* Returns a result with only the picked rows and columns, and no arrays. An axis that is picked by
 * indices, and has labels, gains them as the annotation "cluster". */
COP_INTERNAL CopResult *cop_result_pick(const CopResult *result, const CopPick picks[2],
                                        GError **error);
