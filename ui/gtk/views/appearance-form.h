/* The inspector's page for how the selected entry's heatmap looks. Changes show at once. */
#pragma once

#include "app/session/session.h"
#include <adwaita.h>

#define COP_TYPE_APPEARANCE_FORM (cop_appearance_form_get_type())
G_DECLARE_FINAL_TYPE(CopAppearanceForm, cop_appearance_form, COP, APPEARANCE_FORM, AdwBin)

void cop_appearance_form_bind(CopAppearanceForm *self, CopSession *session);
