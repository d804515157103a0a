/* Shows a scene: its cells through OpenGL where there is any, and the rest through Cairo. A frame
 * is kept until the scene changes, so that whatever is drawn over it costs little. */
#pragma once

#include "ui/scene/scene.h"
#include <gtk/gtk.h>

#define COP_TYPE_CANVAS (cop_canvas_get_type())
G_DECLARE_FINAL_TYPE(CopCanvas, cop_canvas, COP, CANVAS, GtkWidget)

/* The scene, which may be NULL, is borrowed until the next call, and takes the canvas's size. */
void cop_canvas_set_scene(CopCanvas *self, CopScene *scene);
CopScene *cop_canvas_get_scene(CopCanvas *self);

/* Call it after changing the scene. */
void cop_canvas_invalidate(CopCanvas *self);
