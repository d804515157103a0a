/* A form for one section of a job, made from its table of parameters.
 *
 * Signal: "changed", when a row's text becomes valid or invalid. */
#pragma once

#include "app/session/draft.h"
#include <adwaita.h>

#define COP_TYPE_PARAM_FORM (cop_param_form_get_type())
G_DECLARE_FINAL_TYPE(CopParamForm, cop_param_form, COP, PARAM_FORM, AdwPreferencesGroup)

/* With `fold`, advanced parameters go under an expander. */
CopParamForm *cop_param_form_new(CopDraft *draft, CopSection section, const char *title,
                                 gboolean fold);

/* Returns what is wrong with the first row whose text is not allowed, or NULL. */
const char *cop_param_form_get_problem(CopParamForm *self);
