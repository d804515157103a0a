#include "ui/gtk/graphics.h"

#include <epoxy/gl.h>

static gboolean has_opengl;

void cop_graphics_configure_context(GdkGLContext *context)
{
    gdk_gl_context_set_allowed_apis(context, GDK_GL_API_GL);
    gdk_gl_context_set_required_version(context, 3, 2);
}

/* Returns the name of the OpenGL renderer, or NULL if there is none to use. */
static char *probe_opengl(GdkDisplay *display)
{
    if (g_strcmp0(g_getenv("COPPICE_RENDERER"), "cairo") == 0)
        return NULL;
    g_autoptr(GdkGLContext) context = gdk_display_create_gl_context(display, NULL);
    if (!context)
        return NULL;
    cop_graphics_configure_context(context);
    if (!gdk_gl_context_realize(context, NULL))
        return NULL;
    gdk_gl_context_make_current(context);
    char *renderer = g_strdup((const char *)glGetString(GL_RENDERER));
    gdk_gl_context_clear_current();
    return renderer;
}

void cop_graphics_set_up(GdkDisplay *display)
{
    g_autofree char *renderer = probe_opengl(display);
    has_opengl = renderer != NULL;
    g_debug("OpenGL: %s", renderer ? renderer : "none");

    /* Without a GPU, as over a remote desktop, GTK draws its widgets several times faster with
     * Cairo. It reads this key unless GSK_RENDERER is set. */
    if (!renderer || strstr(renderer, "llvmpipe") || strstr(renderer, "softpipe"))
        g_object_set_data(G_OBJECT(display), "gsk-renderer", "cairo");
}

gboolean cop_graphics_has_opengl(void)
{
    return has_opengl;
}
