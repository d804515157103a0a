/* The commands that move a heatmap view, or select or change something that it shows. */
#pragma once

#include "ui/gtk/views/heatmap-view.h"

void cop_heatmap_actions_add(GActionMap *actions, CopHeatmapView *view);

/* Enables those that suit the view's scene and selection. */
void cop_heatmap_actions_update(GActionMap *actions, CopHeatmapView *view);
