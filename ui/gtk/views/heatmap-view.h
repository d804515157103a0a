/* A scene that the pointer can pan, zoom, cut and ask about.
 *
 * Signal: "cut-changed" (int axis, gint64 clusters). */
#pragma once

#include "ui/scene/scene.h"
#include <gtk/gtk.h>

#define COP_TYPE_HEATMAP_VIEW (cop_heatmap_view_get_type())
G_DECLARE_FINAL_TYPE(CopHeatmapView, cop_heatmap_view, COP, HEATMAP_VIEW, GtkWidget)

/* The scene, which may be NULL, is borrowed until the next call. */
void cop_heatmap_view_set_scene(CopHeatmapView *self, CopScene *scene);
CopScene *cop_heatmap_view_get_scene(CopHeatmapView *self);

/* Call the first after panning or zooming the scene, and the second after changing a cut. */
void cop_heatmap_view_moved(CopHeatmapView *self);
void cop_heatmap_view_cut_changed(CopHeatmapView *self, CopAxis axis);
