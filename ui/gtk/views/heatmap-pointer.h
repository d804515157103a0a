/* What the pointer does on a heatmap view: hovering, scrolling, clicks and drags. */
#pragma once

#include "ui/gtk/views/heatmap-view.h"

typedef struct CopHeatmapPointer CopHeatmapPointer;

/* Adds its event controllers to `view`. */
CopHeatmapPointer *cop_heatmap_pointer_new(CopHeatmapView *view);
void cop_heatmap_pointer_free(CopHeatmapPointer *self);

/* Ends any drag. Call it before the view's entry changes. */
void cop_heatmap_pointer_reset(CopHeatmapPointer *self);
