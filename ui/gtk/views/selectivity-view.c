/* The selectivity curve and the k-distances, with a distance to drag along either. */
#include "ui/gtk/views/join-views.h"

#include "app/session/describe.h"
#include "app/session/neighbours.h"
#include "ui/gtk/resources.h"
#include "ui/gtk/views/k-distances.h"
#include "ui/scene/join-plots.h"

#define READING_HEIGHT 46
#define GRIP 8 /* how far outside a plot a drag may start */

typedef struct {
    double eps;
    CopJoinForecast forecast;
} Request;

G_DECLARE_FINAL_TYPE(CopSelectivityView, cop_selectivity_view, COP, SELECTIVITY_VIEW, CopLinkedView)

struct _CopSelectivityView {
    CopLinkedView parent_instance;
    GtkSpinButton *min_points;
    CopEpsChoice *choice; /* the entry's; NULL while nothing is shown */
    CopChart *chart;
    CopKDistances distances;
    CopWork *forecasting;
    char *forecast; /* NULL until there is one for the present distance */
    CopPlotFrame frames[2];
    int dragged; /* the frame that a drag began in, or -1 */
};

G_DEFINE_FINAL_TYPE(CopSelectivityView, cop_selectivity_view, COP_TYPE_LINKED_VIEW)

/* It has no points once the run that it followed has failed. */
static CopEpsCurve get_curve(CopSelectivityView *self)
{
    CopResult *result = self->choice ? cop_linked_view_get_result(self) : NULL;
    return result ? cop_eps_curve_of(result) : (CopEpsCurve){0};
}

static char *describe_choice(CopSelectivityView *self)
{
    CopEpsCurve curve = get_curve(self);
    g_autofree char *eps = cop_describe_real(self->choice->eps);
    g_autofree char *reading = cop_eps_curve_describe(&curve, self->choice->eps);
    return g_strdup_printf("ε = %s: %s", eps, reading);
}

static void redraw(CopSelectivityView *self)
{
    g_autofree char *reading = describe_choice(self);
    g_autofree char *summary = g_strjoin(" · ", reading, self->forecast, NULL);
    cop_linked_view_redraw(self, summary);
    g_debug("curve: %s; %s", self->chart->note, summary);
}

static gboolean predict(gpointer data, CopResult *result, const CopWatch *watch, GError **error)
{
    Request *request = data;
    return cop_forecast_join(result, request->eps, &request->forecast, watch, error);
}

static void on_predicted(gpointer view, gpointer data, const GError *error)
{
    CopSelectivityView *self = view;
    const Request *request = data;
    if (get_curve(self).count == 0 || request->eps != self->choice->eps)
        return;
    g_free(self->forecast);
    self->forecast = error ? cop_describe_message(error->message, NULL)
                           : cop_describe_forecast(&request->forecast);
    redraw(self);
}

static void choose(CopSelectivityView *self, double eps)
{
    self->choice->eps = eps;
    g_clear_pointer(&self->forecast, g_free);
    cop_work_start(self->forecasting, cop_linked_view_get_entry(self),
                   g_memdup2(&(Request){.eps = eps}, sizeof(Request)));
    redraw(self);
}

static gint64 get_k(CopSelectivityView *self)
{
    return MAX(self->choice->min_points - 1, 1);
}

static void on_min_points_changed(CopSelectivityView *self)
{
    if (get_curve(self).count == 0)
        return;
    self->choice->min_points = gtk_spin_button_get_value_as_int(self->min_points);
    cop_k_distances_start(&self->distances, get_k(self));
}

static void forget(CopLinkedView *view)
{
    CopSelectivityView *self = COP_SELECTIVITY_VIEW(view);
    cop_work_stop(self->forecasting);
    cop_k_distances_forget(&self->distances);
    g_clear_pointer(&self->chart, cop_chart_free);
    g_clear_pointer(&self->forecast, g_free);
    self->choice = NULL;
}

static void update(CopLinkedView *view, CopChanges changes)
{
    CopSelectivityView *self = COP_SELECTIVITY_VIEW(view);
    if (!(changes & COP_CHANGE_CLUSTERS))
        return;
    CopResult *result = cop_linked_view_get_result(self);
    g_clear_pointer(&self->chart, cop_chart_free);
    self->chart = cop_chart_selectivity(result);
    if (self->choice) {
        redraw(self);
        return;
    }
    CopEpsCurve curve = cop_eps_curve_of(result);
    CopEpsChoice *choice = cop_eps_choice_of(cop_linked_view_get_entry(self), &curve);
    gtk_spin_button_set_value(self->min_points, (double)choice->min_points);
    self->choice = choice;
    cop_k_distances_start(&self->distances, get_k(self));
    choose(self, choice->eps);
}

static void draw(CopLinkedView *view, CopDisplayList *list)
{
    CopSelectivityView *self = COP_SELECTIVITY_VIEW(view);
    if (get_curve(self).count == 0)
        return;
    CopRect room = cop_display_list_get_room(list);
    g_autofree char *reading = describe_choice(self);
    cop_draw_heading(list, reading, NULL, (CopPoint){room.x, room.y - 6}, room.width);
    cop_draw_heading(list, NULL, self->forecast ? self->forecast : "Predicting memory and time…",
                     (CopPoint){room.x, room.y + 12}, room.width);
    room.y += READING_HEIGHT;
    room.height -= READING_HEIGHT;

    CopChart *charts[] = {self->chart, self->distances.chart};
    for (CopChartDirection i = COP_CHART_X; i <= COP_CHART_Y; i++)
        if (charts[i])
            cop_chart_mark_eps(charts[i], i, self->choice->eps);
    cop_chart_pair_draw(charts, self->distances.excuse, list, room, self->frames);
    cop_curve_handle_draw(cop_linked_view_get_result(self), self->choice->eps, &self->frames[0],
                          list);
    cop_log_place(cop_linked_view_get_drawing(self), "chart", "Selectivity", self->frames[0].area);
}

/* The distance runs across the first frame, and up the second. */
static void on_drag_update(CopSelectivityView *self, double dx, double dy, GtkGestureDrag *drag)
{
    CopEpsCurve curve = get_curve(self);
    double x, y;
    if (self->dragged < 0 || curve.count == 0 || !gtk_gesture_drag_get_start_point(drag, &x, &y))
        return;
    double eps = cop_eps_curve_settle(
        &curve, cop_plot_frame_to_value(&self->frames[self->dragged], self->dragged,
                                        self->dragged == COP_CHART_X ? x + dx : y + dy));
    if (eps != self->choice->eps)
        choose(self, eps);
}

static void on_drag_begin(CopSelectivityView *self, double x, double y, GtkGestureDrag *drag)
{
    self->dragged = -1;
    for (int i = 0; i < 2; i++) {
        CopRect area = self->frames[i].area;
        CopRect reach = {area.x - GRIP, area.y - GRIP, area.width + 2 * GRIP,
                         area.height + 2 * GRIP};
        if (area.width > 0 && cop_rect_holds(reach, (CopPoint){x, y}))
            self->dragged = i;
    }
    on_drag_update(self, 0, 0, drag);
}

static gboolean on_key(CopSelectivityView *self, guint key, guint code, GdkModifierType keys)
{
    CopEpsCurve curve = get_curve(self);
    if (curve.count == 0 || keys & (GDK_CONTROL_MASK | GDK_ALT_MASK))
        return FALSE;
    double eps = self->choice->eps;
    if (key == GDK_KEY_Left || key == GDK_KEY_Right)
        choose(self, cop_eps_curve_step(&curve, eps, key == GDK_KEY_Left ? -1 : 1));
    else if (key == GDK_KEY_Down || key == GDK_KEY_Up)
        choose(self, cop_eps_curve_jump(&curve, eps, key == GDK_KEY_Down ? -1 : 1));
    else if (key == GDK_KEY_Home || key == GDK_KEY_End)
        choose(self, curve.points[key == GDK_KEY_Home ? 0 : curve.count - 1].eps);
    else
        return FALSE;
    return TRUE;
}

static void on_run(GtkWidget *view, const char *name, GVariant *operation)
{
    CopSelectivityView *self = COP_SELECTIVITY_VIEW(view);
    gtk_spin_button_update(self->min_points);
    if (self->choice)
        cop_session_run_at(cop_linked_view_get_session(self), g_variant_get_string(operation, NULL),
                           *self->choice);
}

static CopFigureRequest *dup_figure(CopLinkedView *view)
{
    CopSelectivityView *self = COP_SELECTIVITY_VIEW(view);
    CopFigureRequest *request = cop_figure_request_new("selectivity");
    if (!self->choice)
        return request;
    char eps[G_ASCII_DTOSTR_BUF_SIZE];
    g_autofree char *k = g_strdup_printf("%" G_GINT64_FORMAT, get_k(self));
    cop_figure_request_set(request, "figure-eps",
                           g_ascii_dtostr(eps, sizeof eps, self->choice->eps));
    cop_figure_request_set(request, "figure-k", self->distances.chart ? k : NULL);
    return request;
}

CopView *cop_selectivity_view_new(CopSession *session, GActionMap *actions)
{
    return cop_linked_view_new(cop_selectivity_view_get_type(),
                               "Selectivity curve; the arrow keys move the distance", session);
}

static void cop_selectivity_view_dispose(GObject *object)
{
    CopSelectivityView *self = COP_SELECTIVITY_VIEW(object);
    if (self->forecasting)
        forget(COP_LINKED_VIEW(self));
    g_clear_pointer(&self->forecasting, cop_work_free);
    cop_k_distances_clear(&self->distances);
    G_OBJECT_CLASS(cop_selectivity_view_parent_class)->dispose(object);
}

static void cop_selectivity_view_class_init(CopSelectivityViewClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    CopLinkedViewClass *view_class = COP_LINKED_VIEW_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cop_selectivity_view_dispose;
    view_class->forget = forget;
    view_class->update = update;
    view_class->draw = draw;
    view_class->dup_figure = dup_figure;
    view_class->offers_axis = cop_offers_only_rows;
    gtk_widget_class_install_action(widget_class, "curve.run", "s", on_run);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                COP_RESOURCE("ui/selectivity-view.ui"));
    gtk_widget_class_bind_template_child(widget_class, CopSelectivityView, min_points);
    gtk_widget_class_bind_template_callback(widget_class, on_min_points_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_drag_begin);
    gtk_widget_class_bind_template_callback(widget_class, on_drag_update);
    gtk_widget_class_bind_template_callback(widget_class, on_key);
}

static void cop_selectivity_view_init(CopSelectivityView *self)
{
    static const CopWorkKind kind = {predict, on_predicted, g_free};
    gtk_widget_init_template(GTK_WIDGET(self));
    self->forecasting = cop_work_new(&kind, self);
    cop_k_distances_init(&self->distances, COP_LINKED_VIEW(self));
}
