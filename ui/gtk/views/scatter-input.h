/* Lets the pointer and the keys pan and zoom a scatter plot, and draw a lasso on it. It lies over
 * the drawing, and shows the lasso.
 *
 * Signals: "moved", and "enclosed" (CopIndexSet *points, guint keys). */
#pragma once

#include "ui/scene/scatter-plot.h"
#include <gtk/gtk.h>

#define COP_TYPE_SCATTER_INPUT (cop_scatter_input_get_type())
G_DECLARE_FINAL_TYPE(CopScatterInput, cop_scatter_input, COP, SCATTER_INPUT, GtkDrawingArea)

/* Listens to `drawing`, and adds the "scatter" commands to `owner`. It borrows the plot, whose
 * `visible` it changes, and does nothing while the layout has no area. */
void cop_scatter_input_attach(CopScatterInput *self, GtkWidget *owner, GtkWidget *drawing,
                              CopScatterPlot *plot, const CopScatterLayout *layout);
