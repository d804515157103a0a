/* The histogram of neighbour counts, beside the k-distances. */
#include "ui/gtk/views/join-views.h"

#include "app/session/describe.h"
#include "app/session/neighbours.h"
#include "ui/gtk/resources.h"
#include "ui/gtk/views/k-distances.h"
#include "ui/scene/join-plots.h"

typedef struct {
    CopChart *chart;
    CopCountBins bins;
} Histogram;

G_DECLARE_FINAL_TYPE(CopNeighboursView, cop_neighbours_view, COP, NEIGHBOURS_VIEW, CopLinkedView)

struct _CopNeighboursView {
    CopLinkedView parent_instance;
    GtkSpinButton *k;
    CopWork *counting;
    Histogram shown;
    CopKDistances distances;
    CopPlotFrame frames[2];
};

G_DEFINE_FINAL_TYPE(CopNeighboursView, cop_neighbours_view, COP_TYPE_LINKED_VIEW)

static void free_histogram(gpointer data)
{
    g_clear_pointer(&((Histogram *)data)->chart, cop_chart_free);
    g_free(data);
}

static gboolean count(gpointer data, CopResult *result, const CopWatch *watch, GError **error)
{
    Histogram *histogram = data;
    histogram->chart = cop_chart_neighbour_counts(result, &histogram->bins);
    return TRUE;
}

static void on_k_changed(CopNeighboursView *self)
{
    if (self->shown.chart)
        cop_k_distances_start(&self->distances, gtk_spin_button_get_value_as_int(self->k));
}

static void show(gpointer view, gpointer data, const GError *error)
{
    CopNeighboursView *self = view;
    Histogram *histogram = data;
    if (error) {
        cop_notice_show_error(cop_linked_view_get_notice(self), error);
        return;
    }
    self->shown = (Histogram){g_steal_pointer(&histogram->chart), histogram->bins};
    on_k_changed(self);
    cop_linked_view_redraw(self, self->shown.chart->note);
    g_debug("neighbour counts: %s", self->shown.chart->note);
}

static void forget(CopLinkedView *view)
{
    CopNeighboursView *self = COP_NEIGHBOURS_VIEW(view);
    cop_work_stop(self->counting);
    cop_k_distances_forget(&self->distances);
    g_clear_pointer(&self->shown.chart, cop_chart_free);
    self->frames[0] = (CopPlotFrame){0};
}

static void update(CopLinkedView *view, CopChanges changes)
{
    CopNeighboursView *self = COP_NEIGHBOURS_VIEW(view);
    if (!(changes & COP_CHANGE_SOURCE))
        return;
    gtk_spin_button_set_value(self->k, (double)cop_usual_k(cop_linked_view_get_result(self)));
    cop_work_start(self->counting, cop_linked_view_get_entry(self), g_new0(Histogram, 1));
}

static void draw(CopLinkedView *view, CopDisplayList *list)
{
    CopNeighboursView *self = COP_NEIGHBOURS_VIEW(view);
    if (!self->shown.chart)
        return;
    cop_chart_pair_draw((CopChart *[]){self->shown.chart, self->distances.chart},
                        self->distances.excuse, list, cop_display_list_get_room(list),
                        self->frames);
    cop_log_place(cop_linked_view_get_drawing(self), "chart", self->shown.chart->title,
                  self->frames[0].area);
}

static gint64 find_bin(CopNeighboursView *self, CopPoint point)
{
    if (!cop_rect_holds(self->frames[0].area, point))
        return -1;
    gint64 bin = lround(cop_plot_frame_to_value(&self->frames[0], COP_CHART_X, point.x));
    return CLAMP(bin, 0, self->shown.bins.count - 1);
}

static char *describe(CopLinkedView *view, CopPoint point)
{
    CopNeighboursView *self = COP_NEIGHBOURS_VIEW(view);
    gint64 bin = find_bin(self, point);
    if (bin < 0)
        return NULL;
    const CopSeries *bars = self->shown.chart->series->pdata[0];
    g_autofree char *rows = cop_describe_count((gint64)bars->y[bin]);
    g_autofree char *range = cop_count_bins_describe(self->shown.bins, bin);
    return g_strdup_printf("%s row%s\nNeighbours: %s", rows, bars->y[bin] == 1 ? "" : "s", range);
}

static void click(CopLinkedView *view, CopPoint point, int presses, GdkModifierType keys)
{
    CopNeighboursView *self = COP_NEIGHBOURS_VIEW(view);
    gint64 bin = find_bin(self, point);
    if (bin < 0)
        return;
    g_autoptr(CopIndexSet) rows =
        cop_count_bins_find_rows(self->shown.bins, cop_linked_view_get_result(self), bin);
    cop_linked_view_select(self, rows, keys);
}

static CopFigureRequest *dup_figure(CopLinkedView *view)
{
    CopNeighboursView *self = COP_NEIGHBOURS_VIEW(view);
    CopFigureRequest *request = cop_figure_request_new("neighbor-counts");
    g_autofree char *k = g_strdup_printf("%d", gtk_spin_button_get_value_as_int(self->k));
    cop_figure_request_set(request, "figure-k", self->distances.chart ? k : NULL);
    return request;
}

CopView *cop_neighbours_view_new(CopSession *session, GActionMap *actions)
{
    return cop_linked_view_new(cop_neighbours_view_get_type(), "Neighbour counts and k-distances",
                               session);
}

static void cop_neighbours_view_dispose(GObject *object)
{
    CopNeighboursView *self = COP_NEIGHBOURS_VIEW(object);
    g_clear_pointer(&self->counting, cop_work_free);
    g_clear_pointer(&self->shown.chart, cop_chart_free);
    cop_k_distances_clear(&self->distances);
    G_OBJECT_CLASS(cop_neighbours_view_parent_class)->dispose(object);
}

static void cop_neighbours_view_class_init(CopNeighboursViewClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    CopLinkedViewClass *view_class = COP_LINKED_VIEW_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cop_neighbours_view_dispose;
    view_class->forget = forget;
    view_class->update = update;
    view_class->draw = draw;
    view_class->dup_figure = dup_figure;
    view_class->describe = describe;
    view_class->click = click;
    view_class->offers_axis = cop_offers_only_rows;
    gtk_widget_class_set_template_from_resource(widget_class,
                                                COP_RESOURCE("ui/neighbours-view.ui"));
    gtk_widget_class_bind_template_child(widget_class, CopNeighboursView, k);
    gtk_widget_class_bind_template_callback(widget_class, on_k_changed);
}

static void cop_neighbours_view_init(CopNeighboursView *self)
{
    static const CopWorkKind kind = {count, show, free_histogram};
    gtk_widget_init_template(GTK_WIDGET(self));
    self->counting = cop_work_new(&kind, self);
    cop_k_distances_init(&self->distances, COP_LINKED_VIEW(self));
}
