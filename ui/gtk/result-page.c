#include "ui/gtk/result-page.h"

#include "app/session/describe.h"
#include "app/session/worker.h"
#include "ui/gtk/actions.h"
#include "ui/gtk/resources.h"
#include "ui/gtk/views/heatmap-actions.h"

/* An entry keeps its scene, so that it comes back at once and as it was left. */
#define SCENE_KEY "scene"

struct _CopResultPage {
    AdwBin parent_instance;
    GtkStack *stack;
    GtkLabel *caption, *warnings, *busy_label, *problem_title, *problem_message;
    GtkImage *problem_icon;
    GtkWidget *warning_bar, *drop_button, *input_hint;
    CopHeatmapView *view;
    CopSession *session;
    GActionMap *actions;
    CopEntry *entry; /* what is shown, and in which state */
    CopEntryState state;
    GCancellable *scene_cancellable;
};

G_DEFINE_FINAL_TYPE(CopResultPage, cop_result_page, ADW_TYPE_BIN)

static void show_busy(CopResultPage *self, const char *text)
{
    gtk_label_set_text(self->busy_label, text);
    gtk_stack_set_visible_child_name(self->stack, "busy");
}

static void show_problem(CopResultPage *self, const char *title, const GError *error)
{
    const CopJob *job = cop_entry_get_job(self->entry);
    gboolean is_data = self->entry == cop_session_get_data(self->session);
    gboolean can_drop = !is_data && g_error_matches(error, COP_ERROR, COP_ERROR_CONSTANT_ROW);
    g_autofree char *message = error ? cop_describe_message(error->message, job) : NULL;
    gtk_image_set_from_icon_name(self->problem_icon,
                                 error ? "dialog-warning-symbolic" : "process-stop-symbolic");
    gtk_label_set_text(self->problem_title, title);
    gtk_label_set_text(self->problem_message, message ? message : "Nothing was changed.");
    gtk_widget_set_visible(self->input_hint,
                           is_data && g_error_matches(error, COP_ERROR, COP_ERROR_INPUT));
    gtk_widget_set_visible(self->drop_button, can_drop);
    cop_action_set_enabled(self->actions, "drop-constant-rows", can_drop);
    gtk_stack_set_visible_child_name(self->stack, "problem");
    if (can_drop)
        gtk_widget_grab_focus(self->drop_button);
    g_debug("problem: %s: %s", title, gtk_label_get_text(self->problem_message));
}

/* A cut may come from the form as well as from the view. */
static void follow_cuts(CopResultPage *self)
{
    CopScene *scene = cop_heatmap_view_get_scene(self->view);
    for (CopAxis axis = COP_AXIS_ROWS; scene && axis <= COP_AXIS_COLUMNS; axis++) {
        gint64 k = cop_entry_get_cut(self->entry, axis);
        if (k > 0 && k != scene->cuts[axis]->count) {
            cop_scene_cut_into(scene, axis, k);
            cop_heatmap_view_moved(self->view);
        }
    }
}

static void set_scene(CopResultPage *self, CopScene *scene)
{
    cop_heatmap_view_set_scene(self->view, scene);
    cop_heatmap_actions_update(self->actions, self->view);
}

static void show_scene(CopResultPage *self, CopScene *scene)
{
    g_autofree char *caption = cop_describe_outcome(self->entry);
    const char *warnings = cop_entry_get_warnings(self->entry);
    g_autofree char *sentences =
        warnings ? cop_describe_message(warnings, cop_entry_get_job(self->entry)) : NULL;
    gtk_label_set_text(self->caption, caption);
    gtk_label_set_text(self->warnings, sentences ? sentences : "");
    gtk_widget_set_visible(self->warning_bar, warnings != NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->view), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   caption, -1);
    set_scene(self, scene);
    follow_cuts(self);
    gtk_stack_set_visible_child_name(self->stack, "view");
}

static void build_scene(GTask *task, gpointer source, gpointer result, GCancellable *cancellable)
{
    GError *error = NULL;
    CopScene *scene = cop_scene_new(result, cancellable, &error);
    if (scene)
        g_task_return_pointer(task, scene, (GDestroyNotify)cop_scene_free);
    else
        g_task_return_error(task, error);
}

static void on_scene_built(GObject *entry, GAsyncResult *task, gpointer page)
{
    g_autoptr(GError) error = NULL;
    CopScene *scene = g_task_propagate_pointer(G_TASK(task), &error);
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        return; /* the page may be gone */
    CopResultPage *self = page;
    if (!scene) {
        show_problem(self, "This Cannot Be Drawn", error);
        return;
    }
    g_object_set_data_full(entry, SCENE_KEY, scene, (GDestroyNotify)cop_scene_free);
    show_scene(self, scene);
    /* The keys then work at once, unless the user is typing in a form. */
    if (!GTK_IS_EDITABLE(gtk_root_get_focus(gtk_widget_get_root(GTK_WIDGET(self)))))
        gtk_widget_grab_focus(GTK_WIDGET(self->view));
}

static void show_result(CopResultPage *self)
{
    CopScene *scene = g_object_get_data(G_OBJECT(self->entry), SCENE_KEY);
    if (scene) {
        show_scene(self, scene);
        return;
    }
    show_busy(self, "Drawing…");
    self->scene_cancellable = g_cancellable_new();
    g_autoptr(GTask) task = g_task_new(self->entry, self->scene_cancellable, on_scene_built, self);
    g_task_set_task_data(task, cop_entry_get_result(self->entry), NULL);
    cop_worker_run(task, build_scene);
}

static void show_entry(CopResultPage *self)
{
    gboolean is_data = self->entry == cop_session_get_data(self->session);
    switch (self->state) {
    case COP_ENTRY_WAITING:
        show_busy(self, "Waiting for the job before it…");
        break;
    case COP_ENTRY_RUNNING:
        show_busy(self, is_data ? "Reading…" : "Clustering…");
        break;
    case COP_ENTRY_DONE:
        show_result(self);
        break;
    case COP_ENTRY_FAILED:
        show_problem(self, is_data ? "This File Cannot Be Read" : "This Run Has No Result",
                     cop_entry_get_error(self->entry));
        break;
    case COP_ENTRY_CANCELLED:
        show_problem(self, "Cancelled", NULL);
        break;
    }
}

static void update(CopResultPage *self)
{
    CopEntry *entry = cop_session_get_selected(self->session);
    if (entry == self->entry && (!entry || cop_entry_get_state(entry) == self->state)) {
        follow_cuts(self);
        return;
    }
    g_cancellable_cancel(self->scene_cancellable);
    g_clear_object(&self->scene_cancellable);
    set_scene(self, NULL);
    cop_action_set_enabled(self->actions, "drop-constant-rows", FALSE);
    g_set_object(&self->entry, entry);
    if (entry) {
        self->state = cop_entry_get_state(entry);
        show_entry(self);
    }
}

static void on_cut_changed(CopResultPage *self, int axis, gint64 k)
{
    if (k != cop_entry_get_cut(self->entry, axis))
        cop_session_cut(self->session, axis, k);
}

static void on_drop_constant_rows(GSimpleAction *action, GVariant *unused, gpointer page)
{
    CopResultPage *self = page;
    g_autoptr(CopEntry) entry = g_object_ref(self->entry);
    cop_session_drop_constant_rows(self->session, entry);
}

void cop_result_page_bind(CopResultPage *self, CopSession *session, GActionMap *actions)
{
    static const GActionEntry drop = {.name = "drop-constant-rows",
                                      .activate = on_drop_constant_rows};
    self->session = g_object_ref(session);
    self->actions = actions;
    g_action_map_add_action_entries(actions, &drop, 1, self);
    cop_action_set_enabled(actions, drop.name, FALSE);
    cop_heatmap_actions_add(actions, self->view);
    g_signal_connect_object(session, "changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
}

static void cop_result_page_dispose(GObject *object)
{
    CopResultPage *self = COP_RESULT_PAGE(object);
    g_cancellable_cancel(self->scene_cancellable);
    g_clear_object(&self->scene_cancellable);
    g_clear_object(&self->entry);
    g_clear_object(&self->session);
    G_OBJECT_CLASS(cop_result_page_parent_class)->dispose(object);
}

static void cop_result_page_class_init(CopResultPageClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cop_result_page_dispose;
    g_type_ensure(COP_TYPE_HEATMAP_VIEW);
    gtk_widget_class_set_template_from_resource(widget_class, COP_RESOURCE("ui/result-page.ui"));
    gtk_widget_class_bind_template_child(widget_class, CopResultPage, stack);
    gtk_widget_class_bind_template_child(widget_class, CopResultPage, caption);
    gtk_widget_class_bind_template_child(widget_class, CopResultPage, warnings);
    gtk_widget_class_bind_template_child(widget_class, CopResultPage, busy_label);
    gtk_widget_class_bind_template_child(widget_class, CopResultPage, problem_icon);
    gtk_widget_class_bind_template_child(widget_class, CopResultPage, problem_title);
    gtk_widget_class_bind_template_child(widget_class, CopResultPage, problem_message);
    gtk_widget_class_bind_template_child(widget_class, CopResultPage, warning_bar);
    gtk_widget_class_bind_template_child(widget_class, CopResultPage, drop_button);
    gtk_widget_class_bind_template_child(widget_class, CopResultPage, input_hint);
    gtk_widget_class_bind_template_child(widget_class, CopResultPage, view);
    gtk_widget_class_bind_template_callback(widget_class, on_cut_changed);
}

static void cop_result_page_init(CopResultPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
