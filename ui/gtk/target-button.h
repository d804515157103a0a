/* Chooses where jobs run, and says why a place is unavailable. */
#pragma once

#include "app/session/draft.h"
#include <adwaita.h>

#define COP_TYPE_TARGET_BUTTON (cop_target_button_get_type())
G_DECLARE_FINAL_TYPE(CopTargetButton, cop_target_button, COP, TARGET_BUTTON, AdwBin)

/* Adds "run-on", which takes the name of a back end, to `actions`. */
void cop_target_button_bind(CopTargetButton *self, CopDraft *draft, GActionMap *actions);
