/* Edits one parameter of a draft, and hides while the parameter does not apply.
 *
 * Signal: "changed", when its text becomes valid or invalid. */
#pragma once

#include "app/session/draft.h"
#include "ui/gtk/param-editor.h"

#define COP_TYPE_PARAM_ROW (cop_param_row_get_type())
G_DECLARE_FINAL_TYPE(CopParamRow, cop_param_row, COP, PARAM_ROW, AdwPreferencesRow)

CopParamRow *cop_param_row_new(CopDraft *draft, const CopParam *param);

/* A row in a list of steps shows only while its step is on, and has a button that removes it. */
CopParamRow *cop_param_row_new_step(CopDraft *draft, const CopParam *param);

/* Switches a step on and gives it the focus. One that needs a value from the user waits for it. */
void cop_param_row_add_step(CopParamRow *self);

/* Drops text that is not allowed, and a step that still waits for its value. */
void cop_param_row_reset(CopParamRow *self);

/* A row that is not offered hides, unless its parameter is set. */
void cop_param_row_set_offered(CopParamRow *self, gboolean is_offered);

const CopParam *cop_param_row_get_param(CopParamRow *self);
CopParamEditor *cop_param_row_get_editor(CopParamRow *self);

/* Returns why the text in the row is not allowed, or NULL. The draft keeps its last good value. */
const char *cop_param_row_get_problem(CopParamRow *self);
