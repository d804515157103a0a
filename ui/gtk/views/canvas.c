#include "ui/gtk/views/canvas.h"

#include "ui/gtk/graphics.h"
#include "ui/gtk/views/drawing.h"
#include "ui/gtk/views/gl-layer.h"
#include <adwaita.h>

struct _CopCanvas {
    GtkWidget parent_instance;
    CopScene *scene;
    CopGlLayer *gl_layer; /* NULL without OpenGL */
    CopDisplayList *list; /* this and the texture are the kept frame */
    GdkTexture *texture;
};

G_DEFINE_FINAL_TYPE(CopCanvas, cop_canvas, GTK_TYPE_WIDGET)

static gboolean uses_opengl(CopCanvas *self)
{
    return self->gl_layer && cop_gl_layer_is_usable(self->gl_layer);
}

void cop_canvas_invalidate(CopCanvas *self)
{
    if (self->gl_layer) {
        cop_gl_layer_set_list(self->gl_layer, NULL);
        gtk_gl_area_queue_render(GTK_GL_AREA(self->gl_layer));
    }
    g_clear_pointer(&self->list, cop_display_list_free);
    g_clear_object(&self->texture);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

/* For G_MESSAGES_DEBUG=coppice; places are in the window's coordinates. */
static void log_frame(CopCanvas *self, gint64 microseconds)
{
    const CopScene *scene = self->scene;
    CopPoint offset = cop_widget_get_origin(GTK_WIDGET(self));
    g_autoptr(GString) text = g_string_new(NULL);
    for (CopAxis axis = 0; axis < COP_N_AXES; axis++) {
        const CopRuler *ruler = &scene->layout.rulers[axis];
        g_string_append_printf(text, "; %s first=%.0f count=%.0f from=%.0f to=%.0f",
                               axis == COP_AXIS_ROWS ? "rows" : "columns", ruler->positions.from,
                               cop_span_length(ruler->positions),
                               ruler->points.from + cop_point_along(offset, axis),
                               ruler->points.to + cop_point_along(offset, axis));
        if (scene->cuts[axis])
            g_string_append_printf(
                text, " clusters=%" G_GINT64_FORMAT " line=%.0f", scene->cuts[axis]->count,
                cop_scene_get_cut_line(scene, axis) + cop_point_across(offset, axis));
    }
    if (scene->heatmap->distances)
        g_debug("distances: %s",
                cop_distance_cells_is_busy(scene->heatmap->distances) ? "coarse" : "sharp");
    g_debug("frame: %s in %" G_GINT64_FORMAT " us%s", uses_opengl(self) ? "opengl" : "cairo",
            microseconds, text->str);
}

static void build_frame(CopCanvas *self)
{
    gboolean is_dark = adw_style_manager_get_dark(adw_style_manager_get_default());
    self->list = cop_scene_draw(self->scene, is_dark ? &cop_dark_theme : &cop_light_theme,
                                gtk_widget_get_scale_factor(GTK_WIDGET(self)));
    self->texture = cop_render_texture(self->list, !uses_opengl(self));
    if (self->gl_layer)
        cop_gl_layer_set_list(self->gl_layer, self->list);
}

static void cop_canvas_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    CopCanvas *self = COP_CANVAS(widget);
    float width = (float)gtk_widget_get_width(widget),
          height = (float)gtk_widget_get_height(widget);
    if (!self->scene || width == 0 || height == 0)
        return;

    gint64 start = g_get_monotonic_time();
    gboolean is_new = !self->list;
    if (is_new)
        build_frame(self);
    if (uses_opengl(self))
        gtk_widget_snapshot_child(widget, GTK_WIDGET(self->gl_layer), snapshot);
    gtk_snapshot_append_texture(snapshot, self->texture, &GRAPHENE_RECT_INIT(0, 0, width, height));
    if (is_new)
        log_frame(self, g_get_monotonic_time() - start);
}

static void cop_canvas_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
    CopCanvas *self = COP_CANVAS(widget);
    if (self->gl_layer)
        gtk_widget_allocate(GTK_WIDGET(self->gl_layer), width, height, baseline, NULL);
    CopScene *scene = self->scene;
    if (scene && (!scene->is_interactive || scene->layout.width != width ||
                  scene->layout.height != height)) {
        cop_scene_resize(scene, width, height);
        cop_canvas_invalidate(self);
    }
}

void cop_canvas_set_scene(CopCanvas *self, CopScene *scene)
{
    self->scene = scene;
    cop_canvas_invalidate(self);
    gtk_widget_queue_allocate(GTK_WIDGET(self));
}

CopScene *cop_canvas_get_scene(CopCanvas *self)
{
    return self->scene;
}

static void cop_canvas_dispose(GObject *object)
{
    CopCanvas *self = COP_CANVAS(object);
    if (self->gl_layer)
        gtk_widget_unparent(GTK_WIDGET(g_steal_pointer(&self->gl_layer)));
    g_clear_pointer(&self->list, cop_display_list_free);
    g_clear_object(&self->texture);
    G_OBJECT_CLASS(cop_canvas_parent_class)->dispose(object);
}

static void cop_canvas_class_init(CopCanvasClass *class)
{
    G_OBJECT_CLASS(class)->dispose = cop_canvas_dispose;
    GTK_WIDGET_CLASS(class)->snapshot = cop_canvas_snapshot;
    GTK_WIDGET_CLASS(class)->size_allocate = cop_canvas_size_allocate;
}

static void cop_canvas_init(CopCanvas *self)
{
    if (cop_graphics_has_opengl()) {
        self->gl_layer = g_object_new(COP_TYPE_GL_LAYER, NULL);
        gtk_widget_set_parent(GTK_WIDGET(self->gl_layer), GTK_WIDGET(self));
    }
    g_signal_connect_object(adw_style_manager_get_default(), "notify::dark",
                            G_CALLBACK(cop_canvas_invalidate), self, G_CONNECT_SWAPPED);
    g_signal_connect(self, "notify::scale-factor", G_CALLBACK(cop_canvas_invalidate), NULL);
}
