#include "ui/gtk/views/costs-view.h"

#include "app/session/pop.h"
#include "app/session/work.h"
#include "core/memory.h"
#include "ui/gtk/resources.h"
#include "ui/gtk/views/linked-view.h"
#include "ui/scene/figures/figures.h"
#include "ui/scene/pop/plot.h"

#define TRIALS_KEY "pop-trials"
#define PROGRESS_INTERVAL 100 /* ms */

typedef struct {
    int index;
    CopPopTrial trial;
} Turn;

G_DECLARE_FINAL_TYPE(CopCostsView, cop_costs_view, COP, COSTS_VIEW, CopLinkedView)

struct _CopCostsView {
    CopLinkedView parent_instance;
    GtkButton *button;
    GtkLabel *hint;
    GtkProgressBar *progress;
    CopWork *work;
    guint timer; /* while it measures */
    GPtrArray *charts;
    GArray *frames;
};

G_DEFINE_FINAL_TYPE(CopCostsView, cop_costs_view, COP_TYPE_LINKED_VIEW)

/* They stay with the entry, since they take long to get. */
static CopPopTrial *get_trials(CopCostsView *self)
{
    GObject *entry = G_OBJECT(cop_linked_view_get_entry(self));
    if (!g_object_get_data(entry, TRIALS_KEY))
        g_object_set_data_full(entry, TRIALS_KEY, g_new0(CopPopTrial, COP_N_POP_TRIALS), g_free);
    return g_object_get_data(entry, TRIALS_KEY);
}

static int count_done(CopCostsView *self)
{
    int count = 0;
    while (count < COP_N_POP_TRIALS && get_trials(self)[count].is_done)
        count++;
    return count;
}

static char *describe_state(CopCostsView *self, int done)
{
    if (done == COP_N_POP_TRIALS)
        return cop_pop_trial_describe(&get_trials(self)[COP_TRADITIONAL_TRIAL],
                                      COP_TRADITIONAL_TRIAL);
    if (!self->timer)
        return done > 0 ? g_strdup_printf("Stopped after %d of %d runs", done, COP_N_POP_TRIALS)
                        : g_strdup("");
    if (done == COP_TRADITIONAL_TRIAL)
        return g_strdup("Running the traditional method…");
    return g_strdup_printf("Running with %" G_GINT64_FORMAT " cells…",
                           cop_pop_trial_get_cells(done));
}

static void drop_charts(CopCostsView *self)
{
    g_clear_pointer(&self->frames, g_array_unref);
    g_clear_pointer(&self->charts, g_ptr_array_unref);
}

static void invite(CopCostsView *self)
{
    g_autofree char *need =
        cop_format_bytes(cop_traditional_bytes(cop_linked_view_get_result(self)));
    g_autofree char *text =
        g_strdup_printf("Measure clusters these data again with 25 to 1,600 cells, and then by the "
                        "traditional method, which needs %s.",
                        need);
    cop_notice_show_text(cop_linked_view_get_notice(self), text);
}

static void refresh(CopCostsView *self)
{
    int done = count_done(self);
    g_autofree char *state = describe_state(self, done);
    gboolean is_partway = done > 0 && done < COP_N_POP_TRIALS;
    gtk_button_set_label(self->button, self->timer ? "Stop" : is_partway ? "Continue" : "Measure");
    gtk_label_set_text(self->hint, state);
    gtk_widget_set_visible(GTK_WIDGET(self->progress), self->timer != 0);
    drop_charts(self);
    self->charts = done > 0 ? cop_chart_pop_trials(get_trials(self)) : NULL;
    cop_linked_view_redraw(self, state);
    if (done == 0)
        invite(self);
}

static void stop(CopCostsView *self)
{
    cop_work_stop(self->work);
    g_clear_handle_id(&self->timer, g_source_remove);
}

static void start_next(CopCostsView *self)
{
    Turn turn = {.index = count_done(self)};
    if (turn.index < COP_N_POP_TRIALS)
        cop_work_start(self->work, cop_linked_view_get_entry(self), g_memdup2(&turn, sizeof turn));
    else
        stop(self);
    refresh(self);
}

static gboolean run(gpointer data, CopResult *result, const CopWatch *watch, GError **error)
{
    Turn *turn = data;
    return cop_pop_trial_run(result, turn->index, &turn->trial, watch, error);
}

static void finish(gpointer view, gpointer data, const GError *error)
{
    CopCostsView *self = view;
    const Turn *turn = data;
    if (error) {
        stop(self);
        refresh(self);
        cop_notice_show_error(cop_linked_view_get_notice(self), error);
        return;
    }
    get_trials(self)[turn->index] = turn->trial;
    g_autofree char *text = cop_pop_trial_describe(&turn->trial, turn->index);
    g_debug("cost: %s", text);
    start_next(self);
}

static gboolean show_progress(gpointer view)
{
    CopCostsView *self = view;
    gtk_progress_bar_set_fraction(
        self->progress, (count_done(self) + cop_work_get_fraction(self->work)) / COP_N_POP_TRIALS);
    return G_SOURCE_CONTINUE;
}

static void on_clicked(CopCostsView *self)
{
    if (self->timer) {
        stop(self);
        refresh(self);
        return;
    }
    if (count_done(self) == COP_N_POP_TRIALS)
        memset(get_trials(self), 0, COP_N_POP_TRIALS * sizeof(CopPopTrial));
    self->timer = g_timeout_add(PROGRESS_INTERVAL, show_progress, self);
    start_next(self);
}

static void forget(CopLinkedView *view)
{
    CopCostsView *self = COP_COSTS_VIEW(view);
    if (self->work)
        stop(self);
    drop_charts(self);
}

static void update(CopLinkedView *view, CopChanges changes)
{
    if (changes & COP_CHANGE_SOURCE)
        refresh(COP_COSTS_VIEW(view));
}

static void draw(CopLinkedView *view, CopDisplayList *list)
{
    CopCostsView *self = COP_COSTS_VIEW(view);
    g_clear_pointer(&self->frames, g_array_unref);
    if (self->charts)
        self->frames = cop_pop_costs_draw(self->charts, list);
}

static char *describe(CopLinkedView *view, CopPoint point)
{
    CopCostsView *self = COP_COSTS_VIEW(view);
    for (guint i = 0; self->frames && i < self->frames->len; i++) {
        const CopPlotFrame *frame = &g_array_index(self->frames, CopPlotFrame, i);
        if (!cop_rect_holds(frame->area, point))
            continue;
        double cells = cop_plot_frame_to_value(frame, COP_CHART_X, point.x);
        int index = (int)lround(log2(cells / (double)cop_pop_trial_get_cells(0)));
        index = CLAMP(index, 0, MIN(count_done(self), COP_TRADITIONAL_TRIAL) - 1);
        return cop_pop_trial_describe(&get_trials(self)[index], index);
    }
    return NULL;
}

static CopFigureRequest *dup_figure(CopLinkedView *view)
{
    CopCostsView *self = COP_COSTS_VIEW(view);
    CopFigureRequest *request = cop_figure_request_new("costs");
    g_datalist_set_data_full(&request->extras, COP_COSTS_TRIALS,
                             g_memdup2(get_trials(self), COP_N_POP_TRIALS * sizeof(CopPopTrial)),
                             g_free);
    return request;
}

static gboolean offers_axis(const CopResult *result, CopAxis axis)
{
    return FALSE;
}

CopView *cop_costs_view_new(CopSession *session, GActionMap *actions)
{
    return cop_linked_view_new(cop_costs_view_get_type(), "Time and memory against the cells",
                               session);
}

static void cop_costs_view_dispose(GObject *object)
{
    forget(COP_LINKED_VIEW(object));
    g_clear_pointer(&COP_COSTS_VIEW(object)->work, cop_work_free);
    G_OBJECT_CLASS(cop_costs_view_parent_class)->dispose(object);
}

static void cop_costs_view_class_init(CopCostsViewClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    CopLinkedViewClass *view_class = COP_LINKED_VIEW_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cop_costs_view_dispose;
    view_class->forget = forget;
    view_class->update = update;
    view_class->draw = draw;
    view_class->dup_figure = dup_figure;
    view_class->offers_axis = offers_axis;
    view_class->describe = describe;
    gtk_widget_class_set_template_from_resource(widget_class, COP_RESOURCE("ui/costs-view.ui"));
    gtk_widget_class_bind_template_child(widget_class, CopCostsView, button);
    gtk_widget_class_bind_template_child(widget_class, CopCostsView, hint);
    gtk_widget_class_bind_template_child(widget_class, CopCostsView, progress);
    gtk_widget_class_bind_template_callback(widget_class, on_clicked);
}

static void cop_costs_view_init(CopCostsView *self)
{
    static const CopWorkKind kind = {run, finish, g_free};
    gtk_widget_init_template(GTK_WIDGET(self));
    self->work = cop_work_new(&kind, self);
}
