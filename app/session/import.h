/* Trying out how a file is read: a draft of the input, and a preview that follows it.
 *
 * Signal: "changed", when a preview is started or has arrived. */
#pragma once

#include "app/session/draft.h"
#include "core/preview.h"

#define COP_TYPE_IMPORT (cop_import_get_type())
G_DECLARE_FINAL_TYPE(CopImport, cop_import, COP, IMPORT, GObject)

/* Starts from the input of `job`, and previews `rows` rows off the main thread. */
CopImport *cop_import_new(const CopJob *job, gint64 rows);

CopDraft *cop_import_get_draft(CopImport *self);

/* The newest preview, or NULL if there is none yet or the file cannot be opened. */
const CopPreview *cop_import_get_preview(CopImport *self);

/* Why reading would fail, or NULL. */
const GError *cop_import_get_problem(CopImport *self);

/* Whether the preview is older than the draft. */
gboolean cop_import_is_busy(CopImport *self);

/* Stops a preview that is on its way. */
void cop_import_cancel(CopImport *self);

/* Changes a role in the preview at once, and in the draft. */
void cop_import_set_role(CopImport *self, gint64 column, CopRole role);

/* Returns the values that an input parameter could take for this file, as far as they are known. */
GStrv cop_import_suggest_values(CopImport *self, const char *name);

/* "TSV, tab-separated, with a header · 3,051 rows × 38 columns of values" */
char *cop_import_describe(CopImport *self);
