/* Shows whatever a function adds to a display list, in the window's theme and at its scale. A frame
 * is kept until it is invalidated, so that whatever is drawn over it costs little. */
#pragma once

#include "ui/scene/display-list.h"
#include <gtk/gtk.h>

#define COP_TYPE_DRAWING (cop_drawing_get_type())
G_DECLARE_FINAL_TYPE(CopDrawing, cop_drawing, COP, DRAWING, GtkWidget)

/* `list` is empty, and has the widget's size. */
typedef void (*CopDrawFunc)(CopDisplayList *list, gpointer data);

void cop_drawing_set_func(CopDrawing *self, CopDrawFunc draw, gpointer data);
void cop_drawing_invalidate(CopDrawing *self);

/* Renders a list with Cairo; without its base, the texture is clear where that would be. */
GdkTexture *cop_render_texture(const CopDisplayList *list, gboolean with_base);

/* Where a widget's corner is in the pixels of its window, for debug messages. */
CopPoint cop_widget_get_origin(GtkWidget *widget);

/* Says where a part of a widget is in its window, for G_MESSAGES_DEBUG=coppice. */
void cop_log_place(GtkWidget *widget, const char *kind, const char *name, CopRect rect);
