/* What a job gives: the prepared matrix, named arrays, a summary and the recipe. Immutable. */
#pragma once

#include <coppice/matrix.h>
#include <gio/gio.h>

G_BEGIN_DECLS

typedef struct CopResult CopResult;

COP_PUBLIC CopResult *cop_result_ref(CopResult *result);
COP_PUBLIC void cop_result_unref(CopResult *result);

/* Returns the matrix that the operation saw, after preparation. The result owns it. */
COP_PUBLIC CopMatrix *cop_result_get_matrix(const CopResult *result);

/* Returns a row-major array that the result owns, or NULL if it has none of that name and type.
 * `rows` and `columns` may be NULL. "hac" gives, for each axis that it clustered:
 *   "row_tree", "column_tree"      F64, (n - 1) x 4: SciPy's linkage matrix
 *   "row_labels", "column_labels"  I64, n x 1, if the tree was cut: clusters, counted from 1 */
COP_PUBLIC const void *cop_result_get_array(const CopResult *result, const char *name, CopType type,
                                            gint64 *rows, gint64 *columns);

/* Return JSON text, to be freed with g_free(): the summary, and the job that made the result. */
COP_PUBLIC char *cop_result_summary_to_json(const CopResult *result);
COP_PUBLIC char *cop_result_job_to_json(const CopResult *result);

/* Writes the HDF5 result file, whole or not at all. `cancellable` may be NULL. */
COP_PUBLIC gboolean cop_result_save(const CopResult *result, const char *path,
                                    GCancellable *cancellable, GError **error);

/* Returns the result in a file of this release or an earlier one. The caller owns it. */
COP_PUBLIC CopResult *cop_result_load(const char *path, GCancellable *cancellable, GError **error);

/* Writes one output, named as its flag is ("tree", "labels", "column-tree", "matrix", ...), whole
 * or not at all, in the format that the extension of `path` names. */
COP_PUBLIC gboolean cop_result_export(const CopResult *result, const char *output, const char *path,
                                      GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CopResult, cop_result_unref)

G_END_DECLS
