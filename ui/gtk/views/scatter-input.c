#include "ui/gtk/views/scatter-input.h"

#define ZOOM_PER_NOTCH 1.35
#define POINTS_PER_NOTCH 48
#define LEAST_SPAN 1e-4 /* places are floats */
#define MOST_SPAN 3
#define LEAST_STEP 2 /* between two corners of the lasso */

struct _CopScatterInput {
    GtkDrawingArea parent_instance;
    CopScatterPlot *plot;
    const CopScatterLayout *layout;
    CopPoint pointer, drag_offset;
    GArray *lasso; /* CopPoint */
    GSimpleAction *pans;
    gboolean is_panning;
    double pinch_scale;
};

static guint moved_signal, enclosed_signal;

G_DEFINE_FINAL_TYPE(CopScatterInput, cop_scatter_input, GTK_TYPE_DRAWING_AREA)

static gboolean is_ready(CopScatterInput *self)
{
    return self->layout->area.width > 0;
}

static void show(CopScatterInput *self, CopSpan x, CopSpan y)
{
    const CopSpan wanted[] = {x, y};
    for (int i = 0; i < 2; i++) {
        double middle = CLAMP(cop_span_middle(wanted[i]), 0, 1),
               half = cop_span_length(wanted[i]) / 2;
        self->plot->visible[i] = (CopSpan){middle - half, middle + half};
    }
    g_signal_emit(self, moved_signal, 0);
}

static void pan(CopScatterInput *self, CopPoint step)
{
    CopSpan x = self->plot->visible[0], y = self->plot->visible[1];
    double right = -step.x / self->layout->area.width * cop_span_length(x);
    double up = step.y / self->layout->area.height * cop_span_length(y);
    show(self, (CopSpan){x.from + right, x.to + right}, (CopSpan){y.from + up, y.to + up});
}

static CopSpan shrink(CopSpan span, double factor, double anchor)
{
    factor = CLAMP(factor, cop_span_length(span) / MOST_SPAN, cop_span_length(span) / LEAST_SPAN);
    return (CopSpan){anchor + (span.from - anchor) / factor, anchor + (span.to - anchor) / factor};
}

static void zoom(CopScatterInput *self, double factor, CopPoint point)
{
    CopPoint anchor = cop_scatter_plot_to_place(self->plot, self->layout->area, point);
    show(self, shrink(self->plot->visible[0], factor, anchor.x),
         shrink(self->plot->visible[1], factor, anchor.y));
}

static void on_motion(CopScatterInput *self, double x, double y)
{
    self->pointer = (CopPoint){x, y};
}

/* A wheel zooms and a touchpad pans, as in the heatmap. */
static gboolean on_scroll(CopScatterInput *self, double x, double y,
                          GtkEventControllerScroll *controller)
{
    GdkModifierType keys =
        gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(controller));
    gboolean is_wheel = gtk_event_controller_scroll_get_unit(controller) == GDK_SCROLL_UNIT_WHEEL;
    double points = is_wheel ? POINTS_PER_NOTCH : 1;
    if (!cop_rect_holds(self->layout->area, self->pointer))
        return GDK_EVENT_PROPAGATE;
    if (y != 0 && ((keys & GDK_CONTROL_MASK) || (is_wheel && !(keys & GDK_SHIFT_MASK))))
        zoom(self, pow(ZOOM_PER_NOTCH, -y * points / POINTS_PER_NOTCH), self->pointer);
    else
        pan(self, (CopPoint){-x * points, -y * points});
    return GDK_EVENT_STOP;
}

static void on_pinch_begin(CopScatterInput *self)
{
    self->pinch_scale = 1;
}

static void on_pinch(CopScatterInput *self, double scale, GtkGesture *gesture)
{
    CopPoint centre;
    if (!is_ready(self) || scale <= 0 ||
        !gtk_gesture_get_bounding_box_center(gesture, &centre.x, &centre.y))
        return;
    zoom(self, scale / self->pinch_scale, centre);
    self->pinch_scale = scale;
}

static void on_drag_begin(CopScatterInput *self, double x, double y, GtkGestureSingle *gesture)
{
    g_autoptr(GVariant) pans = g_action_get_state(G_ACTION(self->pans));
    self->is_panning = g_variant_get_boolean(pans) ||
                       gtk_gesture_single_get_current_button(gesture) != GDK_BUTTON_PRIMARY;
    self->drag_offset = (CopPoint){0, 0};
    g_array_set_size(self->lasso, 0);
    g_array_append_vals(self->lasso, &(CopPoint){x, y}, 1);
}

/* GTK gives one motion a frame, and a quick hand turns corners in between. */
static void add_skipped_corners(CopScatterInput *self, CopPoint pointer, GdkEvent *event)
{
    guint count = 0;
    CopPoint last;
    if (!event || gdk_event_get_event_type(event) != GDK_MOTION_NOTIFY ||
        !gdk_event_get_position(event, &last.x, &last.y))
        return;
    g_autofree GdkTimeCoord *history = gdk_event_get_history(event, &count);
    for (guint i = 0; i < count; i++) {
        CopPoint corner = {pointer.x + history[i].axes[GDK_AXIS_X] - last.x,
                           pointer.y + history[i].axes[GDK_AXIS_Y] - last.y};
        if (history[i].flags & GDK_AXIS_FLAG_X && history[i].flags & GDK_AXIS_FLAG_Y)
            g_array_append_val(self->lasso, corner);
    }
}

static void on_drag_update(CopScatterInput *self, double x, double y,
                           GtkEventController *controller)
{
    CopPoint step = {x - self->drag_offset.x, y - self->drag_offset.y};
    if (!is_ready(self) || self->lasso->len == 0 || hypot(step.x, step.y) < LEAST_STEP)
        return;
    self->drag_offset = (CopPoint){x, y};
    if (self->is_panning) {
        pan(self, step);
        return;
    }
    CopPoint start = g_array_index(self->lasso, CopPoint, 0);
    CopPoint pointer = {start.x + x, start.y + y};
    add_skipped_corners(self, pointer, gtk_event_controller_get_current_event(controller));
    g_array_append_val(self->lasso, pointer);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void enclose(CopScatterInput *self, const CopPoint *corners, guint count,
                    GdkModifierType keys)
{
    g_autofree double *places = g_new(double, 2 * (gsize)count);
    for (gsize i = 0; i < count; i++) {
        CopPoint place = cop_scatter_plot_to_place(self->plot, self->layout->area, corners[i]);
        places[2 * i] = CLAMP(place.x, self->plot->visible[0].from, self->plot->visible[0].to);
        places[2 * i + 1] = CLAMP(place.y, self->plot->visible[1].from, self->plot->visible[1].to);
    }
    g_autoptr(CopIndexSet) inside = cop_scatter_enclose(self->plot->scatter, places, count);
    g_signal_emit(self, enclosed_signal, 0, inside, keys);
}

static void on_drag_end(CopScatterInput *self, double x, double y, GtkEventController *controller)
{
    on_drag_update(self, x, y, controller);
    const CopPoint *corners = (CopPoint *)self->lasso->data;
    double reach = 0;
    for (guint i = 1; i < self->lasso->len; i++)
        reach = fmax(reach, hypot(corners[i].x - corners[0].x, corners[i].y - corners[0].y));
    /* Anything smaller is a click by an unsteady hand. */
    if (is_ready(self) && self->lasso->len >= 3 && reach > 4 * LEAST_STEP)
        enclose(self, corners, self->lasso->len,
                gtk_event_controller_get_current_event_state(controller));
    g_array_set_size(self->lasso, 0);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void draw_lasso(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer unused)
{
    const GArray *lasso = COP_SCATTER_INPUT(area)->lasso;
    for (guint i = 0; i < lasso->len; i++)
        cairo_line_to(cr, g_array_index(lasso, CopPoint, i).x, g_array_index(lasso, CopPoint, i).y);
    cairo_close_path(cr);
    cairo_set_fill_rule(cr, CAIRO_FILL_RULE_EVEN_ODD);
    cairo_set_source_rgba(cr, 0.21, 0.52, 0.89, 0.15);
    cairo_fill_preserve(cr);
    cairo_set_source_rgb(cr, 0.21, 0.52, 0.89);
    cairo_set_line_width(cr, 1.5);
    cairo_stroke(cr);
}

static void on_zoom(GSimpleAction *action, GVariant *factor, gpointer input)
{
    CopRect area = COP_SCATTER_INPUT(input)->layout->area;
    if (is_ready(input))
        zoom(input, g_variant_get_double(factor),
             (CopPoint){area.x + area.width / 2, area.y + area.height / 2});
}

static void on_pan(GSimpleAction *action, GVariant *views, gpointer input)
{
    CopRect area = COP_SCATTER_INPUT(input)->layout->area;
    double right, down;
    g_variant_get(views, "(dd)", &right, &down);
    if (is_ready(input))
        pan(input, (CopPoint){-right * area.width, -down * area.height});
}

static void on_show_all(GSimpleAction *action, GVariant *unused, gpointer input)
{
    COP_SCATTER_INPUT(input)->plot->visible[0] = COP_SCATTER_WHOLE;
    COP_SCATTER_INPUT(input)->plot->visible[1] = COP_SCATTER_WHOLE;
    g_signal_emit(input, moved_signal, 0);
}

static void on_select_visible(GSimpleAction *action, GVariant *unused, gpointer input)
{
    CopRect area = COP_SCATTER_INPUT(input)->layout->area;
    double right = area.x + area.width, bottom = area.y + area.height;
    if (is_ready(input))
        enclose(input,
                (CopPoint[]){{area.x, area.y}, {right, area.y}, {right, bottom}, {area.x, bottom}},
                4, 0);
}

static void listen(CopScatterInput *self, GtkWidget *drawing)
{
    GtkEventController *motion = gtk_event_controller_motion_new();
    GtkEventController *scroll =
        gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES);
    GtkGesture *drag = gtk_gesture_drag_new(), *pinch = gtk_gesture_zoom_new();
    const struct {
        gpointer controller;
        const char *signal;
        GCallback handler;
    } handlers[] = {
        {motion, "enter", G_CALLBACK(on_motion)},
        {motion, "motion", G_CALLBACK(on_motion)},
        {scroll, "scroll", G_CALLBACK(on_scroll)},
        {drag, "drag-begin", G_CALLBACK(on_drag_begin)},
        {drag, "drag-update", G_CALLBACK(on_drag_update)},
        {drag, "drag-end", G_CALLBACK(on_drag_end)},
        {pinch, "begin", G_CALLBACK(on_pinch_begin)},
        {pinch, "scale-changed", G_CALLBACK(on_pinch)},
    };
    gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(drag), 0);
    for (gsize i = 0; i < G_N_ELEMENTS(handlers); i++) {
        g_signal_connect_object(handlers[i].controller, handlers[i].signal, handlers[i].handler,
                                self, G_CONNECT_SWAPPED);
        if (!gtk_event_controller_get_widget(handlers[i].controller))
            gtk_widget_add_controller(drawing, handlers[i].controller);
    }
}

void cop_scatter_input_attach(CopScatterInput *self, GtkWidget *owner, GtkWidget *drawing,
                              CopScatterPlot *plot, const CopScatterLayout *layout)
{
    static const GActionEntry entries[] = {
        {.name = "zoom", .activate = on_zoom, .parameter_type = "d"},
        {.name = "pan", .activate = on_pan, .parameter_type = "(dd)"},
        {.name = "show-all", .activate = on_show_all},
        {.name = "select-visible", .activate = on_select_visible},
        {.name = "drag-pans", .state = "false"},
    };
    g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();
    g_action_map_add_action_entries(G_ACTION_MAP(actions), entries, G_N_ELEMENTS(entries), self);
    gtk_widget_insert_action_group(owner, "scatter", G_ACTION_GROUP(actions));
    self->pans = G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(actions), "drag-pans"));
    self->plot = plot;
    self->layout = layout;
    listen(self, drawing);
}

static void cop_scatter_input_finalize(GObject *object)
{
    g_array_unref(COP_SCATTER_INPUT(object)->lasso);
    G_OBJECT_CLASS(cop_scatter_input_parent_class)->finalize(object);
}

static void cop_scatter_input_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    if (COP_SCATTER_INPUT(widget)->lasso->len > 1)
        GTK_WIDGET_CLASS(cop_scatter_input_parent_class)->snapshot(widget, snapshot);
}

static void cop_scatter_input_class_init(CopScatterInputClass *class)
{
    G_OBJECT_CLASS(class)->finalize = cop_scatter_input_finalize;
    GTK_WIDGET_CLASS(class)->snapshot = cop_scatter_input_snapshot;
    moved_signal = g_signal_new("moved", COP_TYPE_SCATTER_INPUT, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 0);
    enclosed_signal = g_signal_new("enclosed", COP_TYPE_SCATTER_INPUT, G_SIGNAL_RUN_LAST, 0, NULL,
                                   NULL, NULL, G_TYPE_NONE, 2, G_TYPE_POINTER, G_TYPE_UINT);
}

static void cop_scatter_input_init(CopScatterInput *self)
{
    self->lasso = g_array_new(FALSE, FALSE, sizeof(CopPoint));
    gtk_widget_set_can_target(GTK_WIDGET(self), FALSE);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self), draw_lasso, NULL, NULL);
}
