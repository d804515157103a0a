/* The data set and its results, each with its state. */
#pragma once

#include "app/session/session.h"
#include <adwaita.h>

#define COP_TYPE_SIDEBAR (cop_sidebar_get_type())
G_DECLARE_FINAL_TYPE(CopSidebar, cop_sidebar, COP, SIDEBAR, AdwBin)

/* Follows `session`, and adds "remove-result" to `actions`. */
void cop_sidebar_bind(CopSidebar *self, CopSession *session, GActionMap *actions);
