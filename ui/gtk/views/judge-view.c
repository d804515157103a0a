#include "ui/gtk/views/judge-view.h"

#include "app/session/charts.h"
#include "app/session/describe.h"
#include "app/session/work.h"
#include "core/result.h"
#include "ui/gtk/resources.h"
#include "ui/gtk/views/linked-view.h"
#include "ui/scene/figures/options.h"
#include "ui/scene/judgement.h"
#include "ui/scene/palette.h"
#include "ui/scene/scale.h"

#define PROGRESS_MILLISECONDS 250

typedef enum {
    CURVES,
    SILHOUETTES,
    COPHENETIC,
    N_PARTS,
} Part;

typedef struct {
    Part part;
    CopAxis axis;
    GPtrArray *charts;
    GArray *palette;
    char *text;
} Finding;

G_DECLARE_FINAL_TYPE(CopJudgeView, cop_judge_view, COP, JUDGE_VIEW, CopLinkedView)

struct _CopJudgeView {
    CopLinkedView parent_instance;
    GtkLabel *hint;
    GtkProgressBar *progress;
    GtkButton *stop_button;
    CopWork *works[N_PARTS];
    gboolean is_stopped[N_PARTS];
    CopJudgement judgement;
    GArray *panels;
    gint64 k, curve_points;
    guint progress_source;
};

G_DEFINE_FINAL_TYPE(CopJudgeView, cop_judge_view, COP_TYPE_LINKED_VIEW)

static void free_finding(gpointer data)
{
    Finding *finding = data;
    g_clear_pointer(&finding->charts, g_ptr_array_unref);
    g_clear_pointer(&finding->palette, g_array_unref);
    g_free(finding->text);
    g_free(finding);
}

static gboolean compute(gpointer data, CopResult *result, const CopWatch *watch, GError **error)
{
    Finding *finding = data;
    if (finding->part == COPHENETIC)
        finding->text = cop_describe_cophenetic(result, finding->axis, watch, error);
    else if (finding->part == CURVES)
        finding->charts = cop_chart_curves(result, finding->axis, watch, error);
    else if ((finding->palette = cop_cluster_palette(result, finding->axis, error)))
        finding->charts =
            cop_chart_kind_find("silhouettes")->make(result, finding->axis, watch, error);
    return finding->text || finding->charts;
}

static void redraw(CopJudgeView *self)
{
    const CopJudgement *judgement = &self->judgement;
    const CopChart *silhouettes = judgement->silhouettes ? judgement->silhouettes->pdata[0] : NULL;
    g_autofree char *summary = g_strdup_printf(
        "Silhouettes: %s. Cophenetic correlation: %s.", silhouettes ? silhouettes->note : "none",
        judgement->cophenetic ? judgement->cophenetic : "none");
    for (guint i = 0; judgement->curves && i < judgement->curves->len; i++)
        cop_chart_mark_cut(judgement->curves->pdata[i], self->k);
    g_clear_pointer(&self->panels, g_array_unref);
    cop_linked_view_redraw(self, summary);
    g_debug("judged: %s", summary);
}

/* Shows `charts`, which it takes over, or else `text`. */
static void set_part(CopJudgeView *self, Part part, GPtrArray *charts, const char *text)
{
    CopJudgement *judgement = &self->judgement;
    char **texts[] = {&judgement->curves_excuse, &judgement->silhouettes_excuse,
                      &judgement->cophenetic};
    GPtrArray **places[] = {&judgement->curves, &judgement->silhouettes, NULL};
    g_free(*texts[part]);
    *texts[part] = g_strdup(text);
    if (places[part]) {
        g_clear_pointer(places[part], g_ptr_array_unref);
        *places[part] = charts;
    }
    redraw(self);
}

static gboolean show_progress(gpointer view)
{
    CopJudgeView *self = view;
    double fraction = 1;
    gboolean is_busy = FALSE, is_stopped = FALSE;
    for (Part part = 0; part < N_PARTS; part++) {
        is_busy |= cop_work_is_busy(self->works[part]);
        is_stopped |= self->is_stopped[part];
        fraction = fmin(fraction, cop_work_get_fraction(self->works[part]));
    }
    gtk_progress_bar_set_fraction(self->progress, fraction);
    gtk_widget_set_visible(GTK_WIDGET(self->progress), is_busy);
    gtk_widget_set_visible(GTK_WIDGET(self->stop_button), is_busy || is_stopped);
    gtk_button_set_label(self->stop_button, is_busy ? "Stop" : "Resume");
    if (!is_busy)
        self->progress_source = 0;
    return is_busy;
}

static void show(gpointer view, gpointer data, const GError *error)
{
    CopJudgeView *self = view;
    Finding *finding = data;
    /* Silhouettes of an earlier cut would mislead beside the mark of the present one. */
    if (cop_work_is_busy(self->works[finding->part]))
        return;
    g_autofree char *problem = error ? cop_describe_message(error->message, NULL) : NULL;
    if (finding->palette) {
        g_clear_pointer(&self->judgement.palette, g_array_unref);
        self->judgement.palette = g_steal_pointer(&finding->palette);
    }
    set_part(self, finding->part, g_steal_pointer(&finding->charts),
             error ? problem : finding->text);
}

static void start(CopJudgeView *self, Part part)
{
    static const char *const excuses[] = {"Working out the curves…", "Working out the silhouettes…",
                                          "…"};
    Finding *finding = g_new0(Finding, 1);
    *finding = (Finding){.part = part, .axis = cop_linked_view_get_axis(self)};
    self->is_stopped[part] = FALSE;
    cop_work_start(self->works[part], cop_linked_view_get_entry(self), finding);
    set_part(self, part, NULL, excuses[part]);
    if (!self->progress_source)
        self->progress_source = g_timeout_add(PROGRESS_MILLISECONDS, show_progress, self);
}

static void on_stop_clicked(CopJudgeView *self)
{
    gboolean stops = g_str_equal(gtk_button_get_label(self->stop_button), "Stop");
    for (Part part = 0; part < N_PARTS; part++) {
        if (!stops && self->is_stopped[part]) {
            start(self, part);
        } else if (stops && cop_work_is_busy(self->works[part])) {
            cop_work_stop(self->works[part]);
            self->is_stopped[part] = TRUE;
            set_part(self, part, NULL, part == COPHENETIC ? "stopped" : "Stopped");
        }
    }
}

static void forget(CopLinkedView *view)
{
    CopJudgeView *self = COP_JUDGE_VIEW(view);
    for (Part part = 0; part < N_PARTS; part++) {
        cop_work_stop(self->works[part]);
        self->is_stopped[part] = FALSE;
    }
    cop_judgement_clear(&self->judgement);
    g_clear_pointer(&self->panels, g_array_unref);
    self->curve_points = 0;
}

static gboolean can_cut(CopJudgeView *self)
{
    return cop_has_tree(cop_linked_view_get_result(self), cop_linked_view_get_axis(self));
}

static void update(CopLinkedView *view, CopChanges changes)
{
    CopJudgeView *self = COP_JUDGE_VIEW(view);
    if (!(changes & COP_CHANGE_CLUSTERS))
        return;
    const CopResult *result = cop_linked_view_get_result(self);
    CopAxis axis = cop_linked_view_get_axis(self);
    gint64 cut = cop_entry_get_cut(cop_linked_view_get_entry(self), axis);
    self->k = cut > 1 ? cut : cut == 1 ? 0 : cop_count_clusters(result, axis);
    gtk_label_set_text(self->hint, can_cut(self) ? "Click a curve to cut there" : "");

    gint64 points = cop_count_curve_points(result, axis, self->k);
    if (points != self->curve_points)
        start(self, CURVES);
    self->curve_points = points;
    if (changes & COP_CHANGE_SOURCE && can_cut(self))
        start(self, COPHENETIC);
    if (self->k > 1) {
        start(self, SILHOUETTES);
    } else {
        cop_work_stop(self->works[SILHOUETTES]);
        self->is_stopped[SILHOUETTES] = FALSE;
        set_part(self, SILHOUETTES, NULL, "Silhouettes need two clusters or more");
    }
}

static void draw(CopLinkedView *view, CopDisplayList *list)
{
    CopJudgeView *self = COP_JUDGE_VIEW(view);
    g_clear_pointer(&self->panels, g_array_unref);
    self->panels = cop_judgement_draw(&self->judgement, list);
    for (guint i = 0; i < self->panels->len; i++) {
        const CopPanel *panel = &g_array_index(self->panels, CopPanel, i);
        cop_log_place(cop_linked_view_get_drawing(self), "chart", panel->chart->title,
                      panel->frame.area);
    }
}

/* Returns the chart at a point, and gives the series and the index in it that are nearest in x. */
static const CopChart *find_point(CopJudgeView *self, CopPoint point, const CopSeries **series,
                                  gint64 *index)
{
    for (guint i = 0; self->panels && i < self->panels->len; i++) {
        const CopPanel *panel = &g_array_index(self->panels, CopPanel, i);
        if (cop_rect_holds(panel->frame.area, point))
            *series = cop_chart_find_nearest(
                panel->chart, cop_plot_frame_to_value(&panel->frame, COP_CHART_X, point.x), index);
        if (*series)
            return panel->chart;
    }
    return NULL;
}

static char *describe(CopLinkedView *view, CopPoint point)
{
    const CopSeries *series = NULL;
    gint64 index;
    const CopChart *chart = find_point(COP_JUDGE_VIEW(view), point, &series, &index);
    if (!chart)
        return NULL;
    g_autofree char *value = cop_format_number(series->y[index], 4);
    if (chart->x_counts_clusters)
        return g_strdup_printf("k = %" G_GINT64_FORMAT "\n%s %s", index + 1, chart->title, value);
    double sum = 0;
    for (gint64 i = 0; i < series->count; i++)
        sum += series->y[i];
    g_autofree char *mean = cop_format_number(sum / (double)series->count, 3);
    return g_strdup_printf("Cluster %" G_GINT64_FORMAT "\nMean width %s\nHere %s",
                           series->ink.index, mean, value);
}

static void click(CopLinkedView *view, CopPoint point, int presses, GdkModifierType keys)
{
    CopJudgeView *self = COP_JUDGE_VIEW(view);
    const CopSeries *series = NULL;
    gint64 index;
    const CopChart *chart = find_point(self, point, &series, &index);
    CopAxis axis = cop_linked_view_get_axis(self);
    if (chart && chart->x_counts_clusters && can_cut(self)) {
        cop_session_cut(cop_linked_view_get_session(self), axis, index + 1);
    } else if (chart && !chart->x_counts_clusters) {
        g_autoptr(CopResult) result = cop_entry_dup_result(cop_linked_view_get_entry(self), NULL);
        g_autoptr(CopIndexSet) members =
            result ? cop_cluster_members(result, axis, series->ink.index) : NULL;
        cop_linked_view_select(self, members, keys);
    }
}

static CopFigureRequest *dup_figure(CopLinkedView *view)
{
    CopFigureRequest *request = cop_figure_request_new("judge");
    cop_figure_set_axis(request, cop_linked_view_get_axis(view));
    return request;
}

CopView *cop_judge_view_new(CopSession *session, GActionMap *actions)
{
    return cop_linked_view_new(cop_judge_view_get_type(), "Charts for judging the clusters",
                               session);
}

static void cop_judge_view_dispose(GObject *object)
{
    CopJudgeView *self = COP_JUDGE_VIEW(object);
    g_clear_handle_id(&self->progress_source, g_source_remove);
    for (Part part = 0; part < N_PARTS; part++)
        g_clear_pointer(&self->works[part], cop_work_free);
    cop_judgement_clear(&self->judgement);
    g_clear_pointer(&self->panels, g_array_unref);
    G_OBJECT_CLASS(cop_judge_view_parent_class)->dispose(object);
}

static void cop_judge_view_class_init(CopJudgeViewClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    CopLinkedViewClass *view_class = COP_LINKED_VIEW_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cop_judge_view_dispose;
    view_class->forget = forget;
    view_class->update = update;
    view_class->draw = draw;
    view_class->dup_figure = dup_figure;
    view_class->offers_axis = cop_is_clustered;
    view_class->describe = describe;
    view_class->click = click;
    gtk_widget_class_set_template_from_resource(widget_class, COP_RESOURCE("ui/judge-view.ui"));
    gtk_widget_class_bind_template_child(widget_class, CopJudgeView, hint);
    gtk_widget_class_bind_template_child(widget_class, CopJudgeView, progress);
    gtk_widget_class_bind_template_child(widget_class, CopJudgeView, stop_button);
    gtk_widget_class_bind_template_callback(widget_class, on_stop_clicked);
}

static void cop_judge_view_init(CopJudgeView *self)
{
    static const CopWorkKind kind = {compute, show, free_finding};
    gtk_widget_init_template(GTK_WIDGET(self));
    for (Part part = 0; part < N_PARTS; part++)
        self->works[part] = cop_work_new(&kind, self);
}
