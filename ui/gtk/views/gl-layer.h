/* Draws the base of a display list, its background and cells, with OpenGL. */
#pragma once

#include "ui/scene/display-list.h"
#include <gtk/gtk.h>

#define COP_TYPE_GL_LAYER (cop_gl_layer_get_type())
G_DECLARE_FINAL_TYPE(CopGlLayer, cop_gl_layer, COP, GL_LAYER, GtkGLArea)

/* FALSE until it is realised, and for good if its context or shaders fail. */
gboolean cop_gl_layer_is_usable(CopGlLayer *self);

/* The list, which may be NULL, is borrowed until the next call. It shows at the next render. */
void cop_gl_layer_set_list(CopGlLayer *self, const CopDisplayList *list);
