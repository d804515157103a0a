/* The commands of a heatmap view, for menus and the keyboard. */
#pragma once

#include "ui/gtk/views/heatmap-view.h"

/* Adds "zoom-in", "zoom-out", "show-all", "pan" (two doubles, in views) and, with a number of
 * clusters to add, "cut-rows" and "cut-columns". */
void cop_heatmap_actions_add(GActionMap *actions, CopHeatmapView *view);

/* Enables those that suit the view's scene. */
void cop_heatmap_actions_update(GActionMap *actions, CopHeatmapView *view);
