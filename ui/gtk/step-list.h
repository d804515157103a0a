/* The preparation of the next run: its steps in their order, a menu that adds more, and the reason
 * for the proposed ones.
 *
 * Signal: "changed", when a step's text becomes valid or invalid. */
#pragma once

#include "app/session/session.h"
#include <adwaita.h>

#define COP_TYPE_STEP_LIST (cop_step_list_get_type())
G_DECLARE_FINAL_TYPE(CopStepList, cop_step_list, COP, STEP_LIST, AdwBin)

void cop_step_list_bind(CopStepList *self, CopSession *session);

/* Returns what is wrong with the first step that cannot be used, or NULL. */
const char *cop_step_list_get_problem(CopStepList *self);

int cop_step_list_count(CopStepList *self);
