/* The view of an image: its slices, and the tools that cut and place them. */
#pragma once

#include "ui/gtk/views/view.h"

#define COP_TYPE_SLICES_PAGE (cop_slices_page_get_type())
G_DECLARE_FINAL_TYPE(CopSlicesPage, cop_slices_page, COP, SLICES_PAGE, GtkBox)

gboolean cop_slices_page_applies(const CopResult *result);
CopView *cop_slices_page_new(CopSession *session, GActionMap *actions);
