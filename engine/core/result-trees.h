/* Putting trees and their cuts into a result. */
#pragma once

#include "core/result.h"

/* Returns the name of a parameter or summary entry for `axis`: `name`, or, for the columns of a
 * job on both axes, "column", the separator and `name`. */
char *cop_axis_key(const CopJob *job, CopAxis axis, char separator, const char *name);

/* Takes over `merges`, which come from cop_alloc(). */
void cop_result_take_tree(CopResult *result, CopAxis axis, CopMerge *merges);

/* Cuts the tree of `axis` as the result's job asks, if it does. */
gboolean cop_result_apply_cut(CopResult *result, CopAxis axis, GError **error);
