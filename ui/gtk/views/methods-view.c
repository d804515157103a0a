/* Runs the result's join in each of several ways, one after the other, when the user asks. */
#include "ui/gtk/views/join-views.h"

#include "app/session/trials.h"
#include "app/session/work.h"
#include "ui/gtk/resources.h"
#include "ui/gtk/views/linked-view.h"
#include "ui/scene/figures/figures.h"
#include "ui/scene/join-plots.h"

#define TRIALS_KEY "trials"

typedef struct {
    CopTrial trial;
    double patience;
} Request;

G_DECLARE_FINAL_TYPE(CopMethodsView, cop_methods_view, COP, METHODS_VIEW, CopLinkedView)

struct _CopMethodsView {
    CopLinkedView parent_instance;
    GtkButton *button;
    CopWork *work;
    GArray *trials;    /* the entry's, so that they outlast a look at another */
    CopTrial *running; /* one of them, or NULL */
};

G_DEFINE_FINAL_TYPE(CopMethodsView, cop_methods_view, COP_TYPE_LINKED_VIEW)

static CopTrial *find_waiting(CopMethodsView *self)
{
    for (guint i = 0; i < self->trials->len; i++)
        if (g_array_index(self->trials, CopTrial, i).state == COP_TRIAL_WAITING)
            return &g_array_index(self->trials, CopTrial, i);
    return NULL;
}

static void redraw(CopMethodsView *self)
{
    const CopTrial *waiting = find_waiting(self);
    const char *label = self->running                               ? "Stop"
                        : !waiting                                  ? "Run Again"
                        : waiting == (CopTrial *)self->trials->data ? "Run Them"
                                                                    : "Resume";
    g_autofree char *summary = cop_trials_describe(self->trials, cop_linked_view_get_result(self));
    gtk_button_set_label(self->button, label);
    cop_linked_view_redraw(self, summary);
    g_debug("methods: %s; %s", label, summary);
}

static void start_next(CopMethodsView *self)
{
    self->running = find_waiting(self);
    if (!self->running)
        return;
    self->running->state = COP_TRIAL_RUNNING;
    Request request = {*self->running, cop_trials_get_patience(self->trials)};
    cop_work_start(self->work, cop_linked_view_get_entry(self),
                   g_memdup2(&request, sizeof request));
}

static void stop(CopMethodsView *self)
{
    cop_work_stop(self->work);
    if (self->running)
        self->running->state = COP_TRIAL_WAITING;
    self->running = NULL;
}

static gboolean run(gpointer data, CopResult *result, const CopWatch *watch, GError **error)
{
    Request *request = data;
    return cop_trial_run(&request->trial, result, request->patience, watch->cancellable, error);
}

static void on_finished(gpointer view, gpointer data, const GError *error)
{
    CopMethodsView *self = view;
    const CopTrial *trial = &((Request *)data)->trial;
    *self->running = *trial;
    if (error)
        self->running->state = COP_TRIAL_FAILED;
    g_debug("trial: %s: %" G_GINT64_FORMAT " candidates", trial->title, trial->candidates);
    start_next(self);
    redraw(self);
}

static void keep_trials(CopMethodsView *self, GArray *trials)
{
    g_clear_pointer(&self->trials, g_array_unref);
    self->trials = trials ? g_array_ref(trials) : cop_trials_new(cop_linked_view_get_result(self));
    g_object_set_data_full(G_OBJECT(cop_linked_view_get_entry(self)), TRIALS_KEY,
                           g_array_ref(self->trials), (GDestroyNotify)g_array_unref);
}

static void on_clicked(CopMethodsView *self)
{
    if (!self->trials)
        return;
    if (!self->running && !find_waiting(self))
        keep_trials(self, NULL);
    if (self->running)
        stop(self);
    else
        start_next(self);
    redraw(self);
}

static void forget(CopLinkedView *view)
{
    stop(COP_METHODS_VIEW(view));
    g_clear_pointer(&COP_METHODS_VIEW(view)->trials, g_array_unref);
}

static void update(CopLinkedView *view, CopChanges changes)
{
    CopMethodsView *self = COP_METHODS_VIEW(view);
    if (!(changes & COP_CHANGE_SOURCE))
        return;
    keep_trials(self, g_object_get_data(G_OBJECT(cop_linked_view_get_entry(self)), TRIALS_KEY));
    redraw(self);
}

static void draw(CopLinkedView *view, CopDisplayList *list)
{
    if (COP_METHODS_VIEW(view)->trials)
        cop_trials_draw(COP_METHODS_VIEW(view)->trials, cop_linked_view_get_result(view), list);
}

static CopFigureRequest *dup_figure(CopLinkedView *view)
{
    GArray *trials = COP_METHODS_VIEW(view)->trials;
    CopFigureRequest *request = cop_figure_request_new("methods");
    if (trials)
        g_datalist_set_data_full(&request->extras, COP_FIGURE_TRIALS, g_array_copy(trials),
                                 (GDestroyNotify)g_array_unref);
    return request;
}

CopView *cop_methods_view_new(CopSession *session, GActionMap *actions)
{
    return cop_linked_view_new(cop_methods_view_get_type(), "Time and candidates of each method",
                               session);
}

static void cop_methods_view_dispose(GObject *object)
{
    CopMethodsView *self = COP_METHODS_VIEW(object);
    if (self->work)
        forget(COP_LINKED_VIEW(self));
    g_clear_pointer(&self->work, cop_work_free);
    G_OBJECT_CLASS(cop_methods_view_parent_class)->dispose(object);
}

static void cop_methods_view_class_init(CopMethodsViewClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    CopLinkedViewClass *view_class = COP_LINKED_VIEW_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cop_methods_view_dispose;
    view_class->forget = forget;
    view_class->update = update;
    view_class->draw = draw;
    view_class->dup_figure = dup_figure;
    view_class->offers_axis = cop_offers_only_rows;
    gtk_widget_class_set_template_from_resource(widget_class, COP_RESOURCE("ui/methods-view.ui"));
    gtk_widget_class_bind_template_child(widget_class, CopMethodsView, button);
    gtk_widget_class_bind_template_callback(widget_class, on_clicked);
}

static void cop_methods_view_init(CopMethodsView *self)
{
    static const CopWorkKind kind = {run, on_finished, g_free};
    gtk_widget_init_template(GTK_WIDGET(self));
    self->work = cop_work_new(&kind, self);
}
