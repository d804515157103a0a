/* The views of an entry under their switcher. Any of them can show beside the heatmap. */
#pragma once

#include "ui/gtk/views/view.h"

#define COP_TYPE_VIEW_STACK (cop_view_stack_get_type())
G_DECLARE_FINAL_TYPE(CopViewStack, cop_view_stack, COP, VIEW_STACK, GtkBox)

/* Adds "view", which takes a view's name, "next-view" and "beside-heatmap" to `actions`. */
void cop_view_stack_bind(CopViewStack *self, CopSession *session, GActionMap *actions);

/* Takes an entry that is done, or one that is running, or NULL. Returns whether a view shows it. */
gboolean cop_view_stack_set_entry(CopViewStack *self, CopEntry *entry);

/* The chosen view, or NULL. */
CopView *cop_view_stack_get_view(CopViewStack *self);
