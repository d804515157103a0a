/* The commands on the selected entry's selection, cuts and history, which work in every view. */
#pragma once

#include "app/session/session.h"
#include <gtk/gtk.h>

#define COP_TYPE_SELECTION_ACTIONS (cop_selection_actions_get_type())
G_DECLARE_FINAL_TYPE(CopSelectionActions, cop_selection_actions, COP, SELECTION_ACTIONS, GObject)

/* `owner` is a widget in the window, which must hold the reference. */
CopSelectionActions *cop_selection_actions_new(CopSession *session, GActionMap *actions,
                                               GtkWidget *owner);
