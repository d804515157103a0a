#pragma once

#include "core/result.h"

/* Checks that the trees, labels and centres of a result from outside are sound, and fit its matrix.
 */
gboolean cop_result_check(const CopResult *result, GError **error);
