#include "ui/gtk/views/gl-layer.h"

#include "ui/gtk/graphics.h"
#include "ui/gtk/resources.h"
#include <epoxy/gl.h>

enum {
    SHADES_TEXTURE,
    COLOURS_TEXTURE,
    N_TEXTURES
};

struct _CopGlLayer {
    GtkGLArea parent_instance;
    const CopDisplayList *list;
    GLuint program; /* 0 while it is unusable */
    GLuint vertex_array;
    GLuint textures[N_TEXTURES];
};

G_DEFINE_FINAL_TYPE(CopGlLayer, cop_gl_layer, GTK_TYPE_GL_AREA)

static void attach_shader(GLuint program, GLenum type, const char *resource)
{
    g_autoptr(GBytes) bytes = g_resources_lookup_data(resource, 0, NULL);
    const char *source = g_bytes_get_data(bytes, NULL);
    GLuint shader = glCreateShader(type);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static GLuint build_program(void)
{
    GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, COP_RESOURCE("shaders/cells.vert"));
    attach_shader(program, GL_FRAGMENT_SHADER, COP_RESOURCE("shaders/cells.frag"));
    glLinkProgram(program);
    GLint is_linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    if (is_linked)
        return program;

    char log[512] = "";
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    g_message("Drawing with Cairo, because the OpenGL shaders do not build: %s", log);
    glDeleteProgram(program);
    return 0;
}

static GdkGLContext *cop_gl_layer_create_context(GtkGLArea *area)
{
    GdkSurface *surface = gtk_native_get_surface(gtk_widget_get_native(GTK_WIDGET(area)));
    g_autoptr(GError) error = NULL;
    g_autoptr(GdkGLContext) context = gdk_surface_create_gl_context(surface, &error);
    if (context)
        cop_graphics_configure_context(context);
    if (context && gdk_gl_context_realize(context, &error))
        return g_steal_pointer(&context);
    gtk_gl_area_set_error(area, error);
    return NULL;
}

static void cop_gl_layer_realize(GtkWidget *widget)
{
    CopGlLayer *self = COP_GL_LAYER(widget);
    GTK_WIDGET_CLASS(cop_gl_layer_parent_class)->realize(widget);
    if (gtk_gl_area_get_error(GTK_GL_AREA(self)))
        return;
    gtk_gl_area_make_current(GTK_GL_AREA(self));
    self->program = build_program();
    if (self->program) {
        glGenVertexArrays(1, &self->vertex_array);
        glGenTextures(N_TEXTURES, self->textures);
    }
}

static void cop_gl_layer_unrealize(GtkWidget *widget)
{
    CopGlLayer *self = COP_GL_LAYER(widget);
    if (self->program) {
        gtk_gl_area_make_current(GTK_GL_AREA(self));
        glDeleteTextures(N_TEXTURES, self->textures);
        glDeleteVertexArrays(1, &self->vertex_array);
        glDeleteProgram(self->program);
        self->program = 0;
    }
    GTK_WIDGET_CLASS(cop_gl_layer_parent_class)->unrealize(widget);
}

static void bind_texture(CopGlLayer *self, int unit, const char *sampler)
{
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, self->textures[unit]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glUniform1i(glGetUniformLocation(self->program, sampler), unit);
}

/* The tile goes up straight from the pyramid; it is never larger than the canvas. */
static void upload(CopGlLayer *self, const CopImage *image)
{
    bind_texture(self, COLOURS_TEXTURE, "colours");
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, COP_N_SHADES, 1, 0, GL_BGRA,
                 GL_UNSIGNED_INT_8_8_8_8_REV, image->colours);
    bind_texture(self, SHADES_TEXTURE, "shades");
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, (GLint)image->tile.stride);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, image->tile.columns, image->tile.rows, 0, GL_RED,
                 GL_UNSIGNED_BYTE, image->tile.shades);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
}

static void draw_cells(CopGlLayer *self, const CopImage *image)
{
    double scale = self->list->resolution, height = self->list->height;
    CopRect box = image->box, clip = image->clip;
    glUseProgram(self->program);
    upload(self, image);
    /* OpenGL counts pixels from the bottom, and the canvas counts points from the top. */
    glUniform2f(glGetUniformLocation(self->program, "corner"), (float)(box.x * scale),
                (float)((height - box.y) * scale));
    glUniform2f(glGetUniformLocation(self->program, "cells_per_pixel"),
                (float)(image->tile.columns / (box.width * scale)),
                (float)(-image->tile.rows / (box.height * scale)));
    glViewport((GLint)(clip.x * scale), (GLint)((height - clip.y - clip.height) * scale),
               (GLsizei)(clip.width * scale), (GLsizei)(clip.height * scale));
    glBindVertexArray(self->vertex_array);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static gboolean cop_gl_layer_render(GtkGLArea *area, GdkGLContext *context)
{
    CopGlLayer *self = COP_GL_LAYER(area);
    if (!self->list || !self->program)
        return TRUE;
    CopColour background = self->list->theme.background;
    glClearColor((float)cop_colour_channel(background, 0), (float)cop_colour_channel(background, 1),
                 (float)cop_colour_channel(background, 2), 1);
    glClear(GL_COLOR_BUFFER_BIT);
    for (guint i = 0; i < self->list->items->len; i++) {
        const CopItem *item = &g_array_index(self->list->items, CopItem, i);
        if (item->kind == COP_ITEM_IMAGE && item->image.is_cells)
            draw_cells(self, &item->image);
    }
    return TRUE;
}

gboolean cop_gl_layer_is_usable(CopGlLayer *self)
{
    return self->program != 0;
}

void cop_gl_layer_set_list(CopGlLayer *self, const CopDisplayList *list)
{
    self->list = list;
}

static void cop_gl_layer_class_init(CopGlLayerClass *class)
{
    GTK_WIDGET_CLASS(class)->realize = cop_gl_layer_realize;
    GTK_WIDGET_CLASS(class)->unrealize = cop_gl_layer_unrealize;
    GTK_GL_AREA_CLASS(class)->create_context = cop_gl_layer_create_context;
    GTK_GL_AREA_CLASS(class)->render = cop_gl_layer_render;
}

static void cop_gl_layer_init(CopGlLayer *self)
{
    gtk_gl_area_set_auto_render(GTK_GL_AREA(self), FALSE);
    gtk_widget_set_can_target(GTK_WIDGET(self), FALSE);
}
