#include "ui/gtk/views/heatmap-view.h"

#include "ui/gtk/resources.h"
#include "ui/gtk/views/canvas.h"
#include "ui/gtk/views/hover-layer.h"
#include "ui/scene/hit.h"
#include "ui/scene/navigation.h"

#define ZOOM_PER_NOTCH 1.35
#define POINTS_PER_NOTCH 48

typedef enum {
    DRAG_NONE,
    DRAG_PAN,
    DRAG_CUT,
} DragKind;

struct _CopHeatmapView {
    GtkWidget parent_instance;
    CopCanvas *canvas;
    CopHoverLayer *hover;
    CopPoint pointer;
    gboolean has_pointer;
    DragKind drag;
    CopAxis drag_axis;
    CopPoint drag_offset; /* how much of the drag has been applied */
    double pinch_scale;
};

static guint cut_changed_signal;

G_DEFINE_FINAL_TYPE(CopHeatmapView, cop_heatmap_view, GTK_TYPE_WIDGET)

static const char *choose_cursor(CopHeatmapView *self, const CopScene *scene)
{
    if (self->drag == DRAG_PAN)
        return "grabbing";
    CopHit hit = cop_scene_hit(scene, self->pointer);
    CopAxis axis = self->drag == DRAG_CUT ? self->drag_axis : hit.axis;
    if (self->drag == DRAG_CUT || hit.kind == COP_HIT_CUT_LINE)
        return axis == COP_AXIS_ROWS ? "col-resize" : "row-resize";
    return hit.kind == COP_HIT_TREE ? "pointer" : NULL;
}

static void update_hover(CopHeatmapView *self)
{
    const CopScene *scene = cop_canvas_get_scene(self->canvas);
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self), scene ? choose_cursor(self, scene) : NULL);
    if (scene && self->has_pointer && self->drag == DRAG_NONE)
        cop_hover_layer_show(self->hover, scene, self->pointer);
    else
        cop_hover_layer_hide(self->hover);
}

void cop_heatmap_view_moved(CopHeatmapView *self)
{
    cop_canvas_invalidate(self->canvas);
    update_hover(self);
}

void cop_heatmap_view_cut_changed(CopHeatmapView *self, CopAxis axis)
{
    cop_heatmap_view_moved(self);
    g_signal_emit(self, cut_changed_signal, 0, (int)axis,
                  cop_canvas_get_scene(self->canvas)->cuts[axis]->count);
}

static void on_motion(CopHeatmapView *self, double x, double y)
{
    /* GTK repeats the last motion after each layout, which the card itself causes. */
    if (self->has_pointer && self->pointer.x == x && self->pointer.y == y)
        return;
    self->pointer = (CopPoint){x, y};
    self->has_pointer = TRUE;
    update_hover(self);
}

static void on_leave(CopHeatmapView *self)
{
    self->has_pointer = FALSE;
    update_hover(self);
}

static void move_cut_line(CopHeatmapView *self, CopPoint point)
{
    cop_scene_move_cut_line(cop_canvas_get_scene(self->canvas), self->drag_axis,
                            cop_point_across(point, self->drag_axis));
    cop_heatmap_view_cut_changed(self, self->drag_axis);
}

static void on_drag_begin(CopHeatmapView *self, double x, double y)
{
    const CopScene *scene = cop_canvas_get_scene(self->canvas);
    if (!scene)
        return;
    gtk_widget_grab_focus(GTK_WIDGET(self));
    CopHit hit = cop_scene_hit(scene, (CopPoint){x, y});
    self->drag = hit.kind == COP_HIT_CUT_LINE || hit.kind == COP_HIT_TREE ? DRAG_CUT : DRAG_PAN;
    self->drag_axis = hit.axis;
    self->drag_offset = (CopPoint){0, 0};
    if (hit.kind == COP_HIT_TREE)
        move_cut_line(self, (CopPoint){x, y});
    update_hover(self);
}

static void on_drag_update(CopHeatmapView *self, double x, double y, GtkGestureDrag *gesture)
{
    CopPoint start, step = {x - self->drag_offset.x, y - self->drag_offset.y};
    if (step.x == 0 && step.y == 0)
        return;
    self->drag_offset = (CopPoint){x, y};
    if (self->drag == DRAG_PAN) {
        cop_scene_pan(cop_canvas_get_scene(self->canvas), step);
        cop_heatmap_view_moved(self);
    } else if (self->drag == DRAG_CUT &&
               gtk_gesture_drag_get_start_point(gesture, &start.x, &start.y)) {
        move_cut_line(self, (CopPoint){start.x + x, start.y + y});
    }
}

static void on_drag_end(CopHeatmapView *self, double x, double y, GtkGestureDrag *gesture)
{
    on_drag_update(self, x, y, gesture);
    self->drag = DRAG_NONE;
    update_hover(self);
}

static void on_pressed(CopHeatmapView *self, int presses, double x, double y)
{
    CopScene *scene = cop_canvas_get_scene(self->canvas);
    if (scene && presses == 2 && cop_scene_hit(scene, (CopPoint){x, y}).kind == COP_HIT_CELL) {
        cop_scene_show_all(scene);
        cop_heatmap_view_moved(self);
    }
}

/* Beside the cells, over a tree or the names, only that axis zooms. */
static void zoom_at_pointer(CopHeatmapView *self, CopScene *scene, double factor)
{
    CopHit hit = cop_scene_hit(scene, self->pointer);
    if (hit.kind == COP_HIT_CELL || hit.kind == COP_HIT_NOTHING)
        cop_scene_zoom(scene, factor, self->pointer);
    else
        cop_scene_zoom_axis(scene, hit.axis, factor, self->pointer);
}

/* A wheel zooms and a touchpad pans; Shift makes a wheel pan, and Ctrl makes a touchpad zoom. */
static gboolean on_scroll(CopHeatmapView *self, double x, double y,
                          GtkEventControllerScroll *controller)
{
    CopScene *scene = cop_canvas_get_scene(self->canvas);
    if (!scene)
        return GDK_EVENT_PROPAGATE;
    GdkModifierType keys =
        gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(controller));
    gboolean is_wheel = gtk_event_controller_scroll_get_unit(controller) == GDK_SCROLL_UNIT_WHEEL;
    double points = is_wheel ? POINTS_PER_NOTCH : 1;
    if (y != 0 && ((keys & GDK_CONTROL_MASK) || (is_wheel && !(keys & GDK_SHIFT_MASK))))
        zoom_at_pointer(self, scene, pow(ZOOM_PER_NOTCH, -y * points / POINTS_PER_NOTCH));
    else
        cop_scene_pan(scene, (CopPoint){-x * points, -y * points});
    cop_heatmap_view_moved(self);
    return GDK_EVENT_STOP;
}

static void on_pinch_begin(CopHeatmapView *self)
{
    self->pinch_scale = 1;
}

static void on_pinch(CopHeatmapView *self, double scale, GtkGesture *gesture)
{
    CopScene *scene = cop_canvas_get_scene(self->canvas);
    CopPoint centre;
    if (!scene || scale <= 0 || !gtk_gesture_get_bounding_box_center(gesture, &centre.x, &centre.y))
        return;
    cop_scene_zoom(scene, scale / self->pinch_scale, centre);
    self->pinch_scale = scale;
    cop_heatmap_view_moved(self);
}

void cop_heatmap_view_set_scene(CopHeatmapView *self, CopScene *scene)
{
    self->drag = DRAG_NONE;
    cop_canvas_set_scene(self->canvas, scene);
    cop_hover_layer_hide(self->hover);
}

CopScene *cop_heatmap_view_get_scene(CopHeatmapView *self)
{
    return cop_canvas_get_scene(self->canvas);
}

static void cop_heatmap_view_dispose(GObject *object)
{
    gtk_widget_dispose_template(GTK_WIDGET(object), COP_TYPE_HEATMAP_VIEW);
    G_OBJECT_CLASS(cop_heatmap_view_parent_class)->dispose(object);
}

static void cop_heatmap_view_class_init(CopHeatmapViewClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cop_heatmap_view_dispose;
    cut_changed_signal = g_signal_new("cut-changed", COP_TYPE_HEATMAP_VIEW, G_SIGNAL_RUN_LAST, 0,
                                      NULL, NULL, NULL, G_TYPE_NONE, 2, G_TYPE_INT, G_TYPE_INT64);
    g_type_ensure(COP_TYPE_CANVAS);
    g_type_ensure(COP_TYPE_HOVER_LAYER);
    gtk_widget_class_set_layout_manager_type(widget_class, GTK_TYPE_BIN_LAYOUT);
    gtk_widget_class_set_css_name(widget_class, "heatmap");
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
    gtk_widget_class_set_template_from_resource(widget_class, COP_RESOURCE("ui/heatmap-view.ui"));
    gtk_widget_class_bind_template_child(widget_class, CopHeatmapView, canvas);
    gtk_widget_class_bind_template_child(widget_class, CopHeatmapView, hover);
    gtk_widget_class_bind_template_callback(widget_class, on_motion);
    gtk_widget_class_bind_template_callback(widget_class, on_leave);
    gtk_widget_class_bind_template_callback(widget_class, on_drag_begin);
    gtk_widget_class_bind_template_callback(widget_class, on_drag_update);
    gtk_widget_class_bind_template_callback(widget_class, on_drag_end);
    gtk_widget_class_bind_template_callback(widget_class, on_pressed);
    gtk_widget_class_bind_template_callback(widget_class, on_scroll);
    gtk_widget_class_bind_template_callback(widget_class, on_pinch_begin);
    gtk_widget_class_bind_template_callback(widget_class, on_pinch);
}

static void cop_heatmap_view_init(CopHeatmapView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
