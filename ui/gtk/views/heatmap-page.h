/* The heatmap as a view: its tools, and the scene that it builds for each entry. */
#pragma once

#include "ui/gtk/views/view.h"

#define COP_TYPE_HEATMAP_PAGE (cop_heatmap_page_get_type())
G_DECLARE_FINAL_TYPE(CopHeatmapPage, cop_heatmap_page, COP, HEATMAP_PAGE, GtkBox)

/* Adds the heatmap's commands to `actions`. */
CopView *cop_heatmap_page_new(CopSession *session, GActionMap *actions);

/* The same page for the distances between rows. */
CopView *cop_distances_page_new(CopSession *session, GActionMap *actions);
