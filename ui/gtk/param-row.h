/* Edits one parameter of a draft, and hides while the parameter does not apply.
 *
 * Signal: "changed", when its text becomes valid or invalid. */
#pragma once

#include "app/session/draft.h"
#include <adwaita.h>

#define COP_TYPE_PARAM_ROW (cop_param_row_get_type())
G_DECLARE_FINAL_TYPE(CopParamRow, cop_param_row, COP, PARAM_ROW, AdwActionRow)

CopParamRow *cop_param_row_new(CopDraft *draft, const CopParam *param);

/* Returns why the text in the row is not allowed, or NULL. The draft keeps its last good value. */
const char *cop_param_row_get_problem(CopParamRow *self);
