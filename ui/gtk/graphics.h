/* The choice between OpenGL and Cairo. */
#pragma once

#include <gtk/gtk.h>

/* Tries the display's OpenGL. Call it once, before the first window is shown.
 * COPPICE_RENDERER=cairo in the environment keeps everything away from OpenGL. */
void cop_graphics_set_up(GdkDisplay *display);

gboolean cop_graphics_has_opengl(void);

/* Makes `context`, not yet realised, ask for the OpenGL that the shaders need. */
void cop_graphics_configure_context(GdkGLContext *context);
