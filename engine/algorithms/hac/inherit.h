/* A merged cluster's shortlist, made from its parents' with no distance computed. */
#pragma once

#include "algorithms/hac/linkage.h"
#include "data/shortlist.h"

/* Rewrites the list of `pair->kept`. Both lists must hold only living clusters other than the two,
 * each once. `sizes` is by id, and no living cluster is smaller than `least_size`. */
void cop_inherit_shortlist(const CopShortlists *lists, CopLinkage linkage, const CopPair *pair,
                           const double *sizes, double least_size);
