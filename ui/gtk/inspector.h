/* The forms for the next run and for reading the file, with the memory estimate. */
#pragma once

#include "app/session/session.h"
#include <adwaita.h>

#define COP_TYPE_INSPECTOR (cop_inspector_get_type())
G_DECLARE_FINAL_TYPE(CopInspector, cop_inspector, COP, INSPECTOR, AdwBin)

/* Follows `session`, and adds "run" and "read-again" to `actions`. */
void cop_inspector_bind(CopInspector *self, CopSession *session, GActionMap *actions);
