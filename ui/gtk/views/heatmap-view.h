/* Shows an entry's scene, which the pointer can pan, zoom, cut, select in and ask about.
 *
 * Signal: "cut-changed" (int axis, gint64 clusters), when the cut line is dragged. */
#pragma once

#include "ui/scene/live-scene.h"
#include <gtk/gtk.h>

#define COP_TYPE_HEATMAP_VIEW (cop_heatmap_view_get_type())
G_DECLARE_FINAL_TYPE(CopHeatmapView, cop_heatmap_view, COP, HEATMAP_VIEW, GtkWidget)

/* `entry` is done, or NULL. The view follows its live scene. */
void cop_heatmap_view_set_entry(CopHeatmapView *self, CopEntry *entry);
CopEntry *cop_heatmap_view_get_entry(CopHeatmapView *self);

/* Makes it a view of the distances between rows. Call it before the first entry. */
void cop_heatmap_view_show_distances(CopHeatmapView *self);

/* Each is NULL while there is none. */
CopLiveScene *cop_heatmap_view_get_live_scene(CopHeatmapView *self);
CopScene *cop_heatmap_view_get_scene(CopHeatmapView *self);

/* Call it after changing the scene. */
void cop_heatmap_view_moved(CopHeatmapView *self);

/* Pan or zoom the scene that the first returns, then call the second, and the view glides there.
 * A move starts from where the glide before it was going. There must be a scene. */
CopScene *cop_heatmap_view_begin_glide(CopHeatmapView *self);
void cop_heatmap_view_end_glide(CopHeatmapView *self);

/* Leaves the view where it is, for a hand to take over. */
void cop_heatmap_view_stop_glide(CopHeatmapView *self);

/* Shows the hover card for a point, or hides it if that is NULL. */
void cop_heatmap_view_hover(CopHeatmapView *self, const CopPoint *point);

void cop_heatmap_view_show_menu(CopHeatmapView *self, GMenuModel *menu, CopPoint point);
