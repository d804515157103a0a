#include "ui/gtk/views/heatmap-pointer.h"

#include "app/session/history.h"
#include "ui/gtk/views/heatmap-menu.h"
#include "ui/scene/navigation.h"
#include "ui/scene/picking.h"

#define ZOOM_PER_NOTCH 1.35
#define POINTS_PER_NOTCH 48
#define CLICK_SLACK 4

typedef enum {
    DRAG_NONE,
    DRAG_UNDECIDED, /* it is a click unless it moves further */
    DRAG_PAN,
    DRAG_CUT,
    DRAG_SWEEP,
    DRAG_OVERVIEW,
} DragKind;

struct CopHeatmapPointer {
    CopHeatmapView *view;
    GPtrArray *controllers;
    CopPoint point;
    gboolean is_inside;
    DragKind drag;
    CopPoint start, applied; /* where the drag began, and how far it has been followed */
    CopHit start_hit;        /* only its kind, axis and positions outlast a scene */
    GdkModifierType keys;
    int presses;
    CopPicker picker;
    double pinch_scale;
};

static CopScene *get_scene(const CopHeatmapPointer *self)
{
    CopScene *scene = cop_heatmap_view_get_scene(self->view);
    return scene && scene->is_interactive ? scene : NULL;
}

static CopEntry *get_entry(const CopHeatmapPointer *self)
{
    return cop_heatmap_view_get_entry(self->view);
}

static const char *choose_cursor(const CopHeatmapPointer *self, const CopScene *scene)
{
    if (self->drag == DRAG_PAN || self->drag == DRAG_OVERVIEW)
        return "grabbing";
    if (self->drag == DRAG_SWEEP)
        return "cell";
    CopHit hit = self->drag == DRAG_CUT ? self->start_hit : cop_scene_hit(scene, self->point);
    if (hit.kind == COP_HIT_CUT_LINE)
        return hit.axis == COP_AXIS_ROWS ? "col-resize" : "row-resize";
    return hit.kind == COP_HIT_NOTHING || hit.kind == COP_HIT_CELL ? NULL : "pointer";
}

static void update_hover(CopHeatmapPointer *self)
{
    const CopScene *scene = get_scene(self);
    gboolean is_free = self->drag == DRAG_NONE || self->drag == DRAG_UNDECIDED;
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self->view),
                                    scene ? choose_cursor(self, scene) : NULL);
    cop_heatmap_view_hover(self->view, self->is_inside && is_free ? &self->point : NULL);
}

static void on_motion(CopHeatmapPointer *self, double x, double y)
{
    /* GTK repeats the last motion after each layout, which the card itself causes. */
    if (self->is_inside && self->point.x == x && self->point.y == y)
        return;
    self->point = (CopPoint){x, y};
    self->is_inside = TRUE;
    update_hover(self);
}

static void on_leave(CopHeatmapPointer *self)
{
    self->is_inside = FALSE;
    update_hover(self);
}

static CopPickMode mode_for(GdkModifierType keys)
{
    return keys & GDK_CONTROL_MASK ? COP_PICK_TOGGLE
           : keys & GDK_SHIFT_MASK ? COP_PICK_EXTEND
                                   : COP_PICK_ONLY;
}

static DragKind choose_drag(const CopHeatmapPointer *self)
{
    CopHitKind kind = self->start_hit.kind;
    if (kind == COP_HIT_CUT_LINE)
        return DRAG_CUT;
    gboolean sweeps =
        kind == COP_HIT_NAME || (kind == COP_HIT_CELL && mode_for(self->keys) != COP_PICK_ONLY);
    return sweeps ? DRAG_SWEEP : DRAG_PAN;
}

static void follow_drag(CopHeatmapPointer *self, CopScene *scene, CopPoint point)
{
    CopAxis axis = self->start_hit.axis;
    if (self->drag == DRAG_PAN) {
        cop_scene_pan(scene, (CopPoint){point.x - self->applied.x, point.y - self->applied.y});
    } else if (self->drag == DRAG_OVERVIEW) {
        cop_scene_centre_on_overview(scene, point);
    } else if (self->drag == DRAG_SWEEP) {
        cop_picker_sweep(&self->picker, cop_selection_of(get_entry(self)), scene, &self->start_hit,
                         point);
    } else if (self->drag == DRAG_CUT && cop_scene_get_tree(scene, axis)) {
        cop_scene_move_cut_line(scene, axis, cop_point_across(point, axis));
        g_signal_emit_by_name(self->view, "cut-changed", (int)axis, scene->cuts[axis]->count);
    }
    self->applied = point;
    cop_heatmap_view_moved(self->view);
}

static void on_drag_begin(CopHeatmapPointer *self, double x, double y, GtkEventController *gesture)
{
    CopScene *scene = get_scene(self);
    if (!scene || self->drag != DRAG_NONE)
        return;
    gtk_widget_grab_focus(GTK_WIDGET(self->view));
    cop_heatmap_view_stop_glide(self->view);
    cop_history_begin(cop_history_of(get_entry(self)));
    self->start = self->applied = (CopPoint){x, y};
    self->start_hit = cop_scene_hit(scene, self->start);
    self->keys = gtk_event_controller_get_current_event_state(gesture);
    self->drag = self->start_hit.kind == COP_HIT_OVERVIEW ? DRAG_OVERVIEW : DRAG_UNDECIDED;
    if (self->drag == DRAG_OVERVIEW)
        follow_drag(self, scene, self->start);
}

static void on_drag_update(CopHeatmapPointer *self, double x, double y)
{
    CopScene *scene = get_scene(self);
    CopPoint point = {self->start.x + x, self->start.y + y};
    if (!scene || self->drag == DRAG_NONE ||
        (point.x == self->applied.x && point.y == self->applied.y))
        return;
    if (self->drag == DRAG_UNDECIDED) {
        if (hypot(x, y) < CLICK_SLACK)
            return;
        self->drag = choose_drag(self);
        if (self->drag == DRAG_SWEEP) {
            cop_picker_begin_sweep(&self->picker, cop_selection_of(get_entry(self)),
                                   mode_for(self->keys) == COP_PICK_TOGGLE);
            cop_live_scene_hold_layout(cop_heatmap_view_get_live_scene(self->view), TRUE);
        }
        update_hover(self);
    }
    follow_drag(self, scene, point);
}

/* The first click of a double-click has selected what the second zooms to. */
static void click(CopHeatmapPointer *self, CopScene *scene)
{
    CopHit hit = cop_scene_hit(scene, self->start);
    if (self->presses < 2 || mode_for(self->keys) != COP_PICK_ONLY) {
        cop_picker_click(&self->picker, cop_selection_of(get_entry(self)), scene, &hit,
                         mode_for(self->keys));
        return;
    }
    cop_heatmap_view_begin_glide(self->view);
    gboolean is_zoomed =
        cop_scene_is_zoomed(scene, COP_AXIS_ROWS) || cop_scene_is_zoomed(scene, COP_AXIS_COLUMNS);
    if (hit.kind == COP_HIT_NOTHING || (hit.kind == COP_HIT_CELL && is_zoomed))
        cop_scene_show_all(scene);
    else
        cop_scene_show_selection(scene);
    cop_heatmap_view_end_glide(self->view);
}

static void end_drag(CopHeatmapPointer *self)
{
    if (self->drag == DRAG_SWEEP)
        cop_live_scene_hold_layout(cop_heatmap_view_get_live_scene(self->view), FALSE);
    if (self->drag != DRAG_NONE)
        cop_history_end(cop_history_of(get_entry(self)));
    self->drag = DRAG_NONE;
}

static void on_drag_end(CopHeatmapPointer *self, double x, double y)
{
    on_drag_update(self, x, y);
    if (self->drag == DRAG_UNDECIDED && get_scene(self))
        click(self, get_scene(self));
    end_drag(self);
    update_hover(self);
}

static void on_pressed(CopHeatmapPointer *self, int presses)
{
    self->presses = presses;
}

static void on_menu_pressed(CopHeatmapPointer *self, int presses, double x, double y)
{
    CopScene *scene = get_scene(self);
    if (!scene || self->drag != DRAG_NONE)
        return;
    gtk_widget_grab_focus(GTK_WIDGET(self->view));
    CopPoint point = {x, y};
    CopHit hit = cop_scene_hit(scene, point);
    cop_picker_take_in(&self->picker, cop_selection_of(get_entry(self)), scene, &hit);
    g_autoptr(GMenuModel) menu = cop_heatmap_menu_new(scene, &hit, point);
    cop_heatmap_view_show_menu(self->view, menu, point);
}

/* Beside the cells, over a tree or the names, only that axis zooms. */
static void zoom_at_pointer(CopHeatmapPointer *self, CopScene *scene, double factor)
{
    CopHit hit = cop_scene_hit(scene, self->point);
    if (hit.kind == COP_HIT_CELL || hit.kind == COP_HIT_NOTHING || hit.kind == COP_HIT_OVERVIEW ||
        hit.kind == COP_HIT_LEGEND)
        cop_scene_zoom(scene, factor, self->point);
    else
        cop_scene_zoom_axis(scene, hit.axis, factor, self->point);
}

/* A wheel zooms and a touchpad pans; Shift makes a wheel pan, and Ctrl makes a touchpad zoom. */
static gboolean on_scroll(CopHeatmapPointer *self, double x, double y,
                          GtkEventControllerScroll *controller)
{
    CopScene *scene = get_scene(self);
    if (!scene)
        return GDK_EVENT_PROPAGATE;
    GdkModifierType keys =
        gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(controller));
    gboolean is_wheel = gtk_event_controller_scroll_get_unit(controller) == GDK_SCROLL_UNIT_WHEEL;
    double points = is_wheel ? POINTS_PER_NOTCH : 1;
    if (is_wheel)
        cop_heatmap_view_begin_glide(self->view);
    else
        cop_heatmap_view_stop_glide(self->view);
    if (y != 0 && ((keys & GDK_CONTROL_MASK) || (is_wheel && !(keys & GDK_SHIFT_MASK))))
        zoom_at_pointer(self, scene, pow(ZOOM_PER_NOTCH, -y * points / POINTS_PER_NOTCH));
    else
        cop_scene_pan(scene, (CopPoint){-x * points, -y * points});
    (is_wheel ? cop_heatmap_view_end_glide : cop_heatmap_view_moved)(self->view);
    return GDK_EVENT_STOP;
}

static void on_pinch_begin(CopHeatmapPointer *self)
{
    end_drag(self);
    cop_heatmap_view_stop_glide(self->view);
    self->pinch_scale = 1;
}

static void on_pinch(CopHeatmapPointer *self, double scale, GtkGesture *gesture)
{
    CopScene *scene = get_scene(self);
    CopPoint centre;
    if (!scene || scale <= 0 || !gtk_gesture_get_bounding_box_center(gesture, &centre.x, &centre.y))
        return;
    cop_scene_zoom(scene, scale / self->pinch_scale, centre);
    self->pinch_scale = scale;
    cop_heatmap_view_moved(self->view);
}

static gpointer add_controller(CopHeatmapPointer *self, gpointer controller)
{
    gtk_widget_add_controller(GTK_WIDGET(self->view), controller);
    g_ptr_array_add(self->controllers, controller);
    return controller;
}

CopHeatmapPointer *cop_heatmap_pointer_new(CopHeatmapView *view)
{
    CopHeatmapPointer *self = g_new0(CopHeatmapPointer, 1);
    self->view = view;
    self->controllers = g_ptr_array_new();
    g_object_connect(add_controller(self, gtk_event_controller_motion_new()),
                     "swapped-signal::enter", on_motion, self, "swapped-signal::motion", on_motion,
                     self, "swapped-signal::leave", on_leave, self, NULL);
    g_object_connect(add_controller(self, gtk_event_controller_scroll_new(
                                              GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES)),
                     "swapped-signal::scroll", on_scroll, self, NULL);
    g_object_connect(add_controller(self, gtk_gesture_drag_new()), "swapped-signal::drag-begin",
                     on_drag_begin, self, "swapped-signal::drag-update", on_drag_update, self,
                     "swapped-signal::drag-end", on_drag_end, self, NULL);
    g_object_connect(add_controller(self, gtk_gesture_click_new()), "swapped-signal::pressed",
                     on_pressed, self, NULL);
    g_object_connect(add_controller(self, g_object_new(GTK_TYPE_GESTURE_CLICK, "button",
                                                       GDK_BUTTON_SECONDARY, NULL)),
                     "swapped-signal::pressed", on_menu_pressed, self, NULL);
    g_object_connect(add_controller(self, gtk_gesture_zoom_new()), "swapped-signal::begin",
                     on_pinch_begin, self, "swapped-signal::scale-changed", on_pinch, self, NULL);
    return self;
}

void cop_heatmap_pointer_reset(CopHeatmapPointer *self)
{
    end_drag(self);
    cop_picker_clear(&self->picker);
}

void cop_heatmap_pointer_free(CopHeatmapPointer *self)
{
    for (guint i = 0; i < self->controllers->len; i++)
        g_signal_handlers_disconnect_by_data(self->controllers->pdata[i], self);
    g_ptr_array_unref(self->controllers);
    cop_picker_clear(&self->picker);
    g_free(self);
}
