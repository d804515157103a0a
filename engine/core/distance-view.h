/* Any part of a result's distance matrix, computed when it is wanted. */
#pragma once

#include "core/result.h"

/* Whether the distances between the result's rows mean something: it measured or clustered them. */
COP_INTERNAL gboolean cop_result_has_distances(const CopResult *result);

/* Whether they are what it is about: it is a result of dist, or clusters a precomputed matrix. */
COP_INTERNAL gboolean cop_result_is_of_distances(const CopResult *result);

/* Writes the distance from rows[0][i] to rows[1][j] at values[i counts[1] + j], or NaN if they have
 * none. Works on the calling thread alone, in O(counts[0] counts[1] d). */
COP_INTERNAL gboolean cop_result_measure(const CopResult *result, const gint64 *const rows[2],
                                         const gint32 counts[2], double *values,
                                         GCancellable *cancellable, GError **error);
