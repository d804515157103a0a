#include "ui/gtk/views/slices-area.h"

#include "ui/gtk/resources.h"
#include "ui/gtk/views/drawing.h"
#include "ui/scene/plot-frame.h"
#include <math.h>

#define LINE_REACH 5

struct _CopSlicesArea {
    AdwBin parent_instance;
    CopDrawing *drawing;
    CopSlices *slices;
    CopPoint pointer, start;
    const CopPanel *dragged_panel;
    gboolean drags_line;
    double scrolled; /* by less than a slice */
};

enum {
    MOVED,
    CHOSEN,
    CUT,
    DRAGGING,
    N_SIGNALS
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE(CopSlicesArea, cop_slices_area, ADW_TYPE_BIN)

static void log_frame(CopSlicesArea *self)
{
    const CopSlices *slices = self->slices;
    const CopPoint origin = cop_widget_get_origin(GTK_WIDGET(self));
    g_autofree char *place = cop_slices_describe(slices);
    g_autoptr(GString) rects = g_string_new(NULL);
    for (int i = 0; i < 4; i++) {
        const CopRect rect = i < 3 ? slices->panels[i].rect : slices->tree;
        g_string_append_printf(rects, " %.0f %.0f %.0f %.0f", origin.x + rect.x, origin.y + rect.y,
                               rect.width, rect.height);
    }
    g_debug("slices: %" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %.0f%s; %s",
            cop_slices_count_parcels(slices), cop_index_set_count(slices->selected),
            slices->tree.width > 0 ? origin.y + cop_slices_get_cut_line(slices) : 0, rects->str,
            place);
}

static void draw(CopDisplayList *list, gpointer area)
{
    CopSlicesArea *self = area;
    if (!self->slices)
        return;
    cop_slices_draw(self->slices, list);
    log_frame(self);
}

void cop_slices_area_invalidate(CopSlicesArea *self)
{
    g_autofree char *place = self->slices ? cop_slices_describe(self->slices) : g_strdup("");
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, place,
                                   -1);
    cop_drawing_invalidate(self->drawing);
}

static void on_drag_end(CopSlicesArea *self)
{
    if (self->dragged_panel || self->drags_line)
        g_signal_emit(self, signals[DRAGGING], 0, FALSE);
    self->dragged_panel = NULL;
    self->drags_line = FALSE;
}

void cop_slices_area_set_slices(CopSlicesArea *self, CopSlices *slices)
{
    on_drag_end(self);
    self->slices = slices;
    cop_slices_area_invalidate(self);
}

void cop_slices_area_choose(CopSlicesArea *self)
{
    const CopCluster *parcel = cop_slices_get_parcel(self->slices);
    const gint64 row = cop_slices_get_row(self->slices);
    if (parcel)
        g_signal_emit(self, signals[CHOSEN], 0, parcel->first, parcel->size);
    else
        g_signal_emit(self, signals[CHOSEN], 0, row >= 0 ? self->slices->brain->places[row] : 0,
                      (gint64)(row >= 0));
}

static void report_move(CopSlicesArea *self)
{
    cop_slices_area_invalidate(self);
    g_signal_emit(self, signals[MOVED], 0);
}

static const CopPanel *find_panel(CopSlicesArea *self, CopPoint point)
{
    for (int i = 0; self->slices && i < 3; i++)
        if (cop_rect_holds(self->slices->panels[i].rect, point))
            return &self->slices->panels[i];
    return NULL;
}

static gboolean is_on_tree(CopSlicesArea *self, CopPoint point)
{
    if (!self->slices)
        return FALSE;
    const CopRect tree = self->slices->tree;
    return cop_rect_holds(
        (CopRect){tree.x, tree.y - LINE_REACH, tree.width, tree.height + LINE_REACH}, point);
}

static gboolean is_on_line(CopSlicesArea *self, CopPoint point)
{
    return is_on_tree(self, point) &&
           fabs(point.y - cop_slices_get_cut_line(self->slices)) <= LINE_REACH;
}

static void on_drag_update(CopSlicesArea *self, double dx, double dy)
{
    const CopPoint point = {self->start.x + dx, self->start.y + dy};
    if (self->dragged_panel) {
        cop_panel_point_at(self->dragged_panel, self->slices, point);
        cop_slices_area_invalidate(self);
        cop_slices_area_choose(self);
    } else if (self->drags_line && dy != 0) {
        g_signal_emit(self, signals[CUT], 0, cop_slices_count_at_line(self->slices, point.y));
    }
}

static void on_drag_begin(CopSlicesArea *self, double x, double y)
{
    self->start = (CopPoint){x, y};
    gtk_widget_grab_focus(GTK_WIDGET(self));
    self->dragged_panel = find_panel(self, self->start);
    self->drags_line = is_on_line(self, self->start);
    if (self->dragged_panel || self->drags_line) {
        g_signal_emit(self, signals[DRAGGING], 0, TRUE);
        on_drag_update(self, 0, 0);
    } else if (is_on_tree(self, self->start)) {
        const CopNode *branch = cop_slices_find_branch(self->slices, self->start);
        g_signal_emit(self, signals[CHOSEN], 0, branch->first, branch->size);
    } else if (self->slices) {
        g_signal_emit(self, signals[CHOSEN], 0, (gint64)0, (gint64)0);
    }
}

static void on_motion(CopSlicesArea *self, double x, double y)
{
    self->pointer = (CopPoint){x, y};
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self), find_panel(self, self->pointer) ? "crosshair"
                                                      : is_on_line(self, self->pointer)
                                                          ? "row-resize"
                                                      : is_on_tree(self, self->pointer) ? "pointer"
                                                                                        : NULL);
}

static gboolean on_scroll(CopSlicesArea *self, double dx, double dy,
                          GtkEventControllerScroll *controller)
{
    const CopPanel *panel = find_panel(self, self->pointer);
    if (!panel)
        return FALSE;
    const gboolean is_wheel =
        gtk_event_controller_scroll_get_unit(controller) == GDK_SCROLL_UNIT_WHEEL;
    self->scrolled -= is_wheel ? dy : dy / 20;
    cop_slices_step(self->slices, panel->through, (int)self->scrolled);
    self->scrolled -= trunc(self->scrolled);
    report_move(self);
    return TRUE;
}

static gboolean on_key(CopSlicesArea *self, guint key, guint code, GdkModifierType modifiers)
{
    static const struct {
        guint back, forth;
    } axes[3] = {{GDK_KEY_Left, GDK_KEY_Right},
                 {GDK_KEY_Down, GDK_KEY_Up},
                 {GDK_KEY_Page_Down, GDK_KEY_Page_Up}};
    if (!self->slices || modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK))
        return FALSE;
    for (int axis = 0; axis < 3; axis++) {
        if (key == axes[axis].back || key == axes[axis].forth) {
            const int steps = modifiers & GDK_SHIFT_MASK ? 5 : 1;
            cop_slices_step(self->slices, axis, key == axes[axis].back ? -steps : steps);
            report_move(self);
            return TRUE;
        }
    }
    if (key == GDK_KEY_space || key == GDK_KEY_Return)
        cop_slices_area_choose(self);
    else if (key == GDK_KEY_Escape)
        g_signal_emit(self, signals[CHOSEN], 0, (gint64)0, (gint64)0);
    else
        return FALSE;
    return TRUE;
}

static void cop_slices_area_class_init(CopSlicesAreaClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    const GType type = COP_TYPE_SLICES_AREA;
    signals[MOVED] =
        g_signal_new("moved", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    signals[CHOSEN] = g_signal_new("chosen", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                   G_TYPE_NONE, 2, G_TYPE_INT64, G_TYPE_INT64);
    signals[CUT] = g_signal_new("cut", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                                G_TYPE_INT64);
    signals[DRAGGING] = g_signal_new("dragging", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                     G_TYPE_NONE, 1, G_TYPE_BOOLEAN);
    g_type_ensure(COP_TYPE_DRAWING);
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
    gtk_widget_class_set_template_from_resource(widget_class, COP_RESOURCE("ui/slices-area.ui"));
    gtk_widget_class_bind_template_child(widget_class, CopSlicesArea, drawing);
    gtk_widget_class_bind_template_callback(widget_class, on_drag_begin);
    gtk_widget_class_bind_template_callback(widget_class, on_drag_update);
    gtk_widget_class_bind_template_callback(widget_class, on_drag_end);
    gtk_widget_class_bind_template_callback(widget_class, on_motion);
    gtk_widget_class_bind_template_callback(widget_class, on_scroll);
    gtk_widget_class_bind_template_callback(widget_class, on_key);
}

static void cop_slices_area_init(CopSlicesArea *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    cop_drawing_set_func(self->drawing, draw, self);
}
