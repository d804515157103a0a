/* A form for one section of a job, made from its table of parameters.
 *
 * Signal: "changed", when a row's text becomes valid or invalid. */
#pragma once

#include "app/session/draft.h"
#include "ui/gtk/param-row.h"

#define COP_TYPE_PARAM_FORM (cop_param_form_get_type())
G_DECLARE_FINAL_TYPE(CopParamForm, cop_param_form, COP, PARAM_FORM, AdwPreferencesGroup)

typedef gboolean (*CopParamTest)(const CopParam *param);

/* The parameters that pass `is_folded` go under an expander; with NULL, none do. */
CopParamForm *cop_param_form_new(CopDraft *draft, CopSection section, const char *title,
                                 CopParamTest is_folded);

/* Returns the row of a parameter, or NULL if the form has none. */
CopParamRow *cop_param_form_get_row(CopParamForm *self, const char *name);

/* Returns what is wrong with the first row whose text is not allowed, or NULL. */
const char *cop_param_form_get_problem(CopParamForm *self);
