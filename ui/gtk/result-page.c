#include "ui/gtk/result-page.h"

#include "app/session/describe.h"
#include "app/session/remedy.h"
#include "ui/gtk/actions.h"
#include "ui/gtk/remote/job-page.h"
#include "ui/gtk/resources.h"
#include "ui/gtk/view-stack.h"

#define SEEN_KEY "seen"

struct _CopResultPage {
    AdwBin parent_instance;
    GtkStack *stack;
    GtkLabel *warnings, *busy_label, *problem_title, *problem_message;
    GtkImage *problem_icon;
    GtkWidget *warning_bar, *remedy_button, *import_button;
    CopViewStack *views;
    CopJobPage *job_page;
    CopSession *session;
    GActionMap *actions;
    CopEntry *entry; /* what is shown, and in which state */
    CopEntryState state;
    gboolean has_view;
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
    const CopRemedy *remedy = cop_remedy_find(self->entry);
    g_autofree char *offer = remedy ? g_strconcat("_", remedy->title, NULL) : NULL;
    g_autofree char *message = error ? cop_describe_message(error->message, job) : NULL;
    gtk_image_set_from_icon_name(self->problem_icon,
                                 error ? "dialog-warning-symbolic" : "process-stop-symbolic");
    gtk_label_set_text(self->problem_title, title);
    gtk_label_set_text(self->problem_message, message ? message : "Nothing was changed.");
    gtk_widget_set_visible(self->import_button, self->entry == cop_session_get_data(self->session));
    gtk_button_set_label(GTK_BUTTON(self->remedy_button), remedy ? offer : "");
    gtk_widget_set_visible(self->remedy_button, remedy != NULL);
    cop_action_set_enabled(self->actions, "apply-remedy", remedy != NULL);
    gtk_stack_set_visible_child_name(self->stack, "problem");
    if (remedy)
        gtk_widget_grab_focus(self->remedy_button);
    g_debug("problem: %s: %s", title, gtk_label_get_text(self->problem_message));
}

static gboolean show_views(CopResultPage *self)
{
    self->has_view = cop_view_stack_set_entry(self->views, self->entry);
    if (!self->has_view)
        return FALSE;
    const char *warnings = cop_entry_get_warnings(self->entry);
    g_autofree char *sentences =
        warnings ? cop_describe_message(warnings, cop_entry_get_job(self->entry)) : NULL;
    gtk_label_set_text(self->warnings, sentences ? sentences : "");
    gtk_widget_set_visible(self->warning_bar, warnings != NULL);
    gtk_stack_set_visible_child_name(self->stack, "view");
    return TRUE;
}

/* The keys then work at once, unless the user is typing in a form. */
static void offer_focus(CopResultPage *self)
{
    gboolean is_new = !g_object_get_data(G_OBJECT(self->entry), SEEN_KEY);
    g_object_set_data(G_OBJECT(self->entry), SEEN_KEY, self);
    if (is_new && !GTK_IS_EDITABLE(gtk_root_get_focus(gtk_widget_get_root(GTK_WIDGET(self)))))
        gtk_widget_grab_focus(GTK_WIDGET(cop_view_stack_get_view(self->views)));
}

static void on_progress(CopResultPage *self)
{
    if (self->entry && self->state == COP_ENTRY_RUNNING && !self->has_view &&
        cop_entry_get_partial(self->entry))
        show_views(self);
}

/* A fetched result that cannot be read is this machine's problem, and not the job's. */
static gboolean show_job_on_host(CopResultPage *self)
{
    CopRemoteRun *remote = cop_entry_get_remote(self->entry);
    if (!remote || (self->state >= COP_ENTRY_DONE &&
                    cop_remote_run_get_status(remote)->state == COP_REMOTE_DONE))
        return FALSE;
    cop_job_page_set_run(self->job_page, remote);
    gtk_stack_set_visible_child_name(self->stack, "job");
    return TRUE;
}

static void show_entry(CopResultPage *self)
{
    gboolean is_data = cop_entry_is_data(self->entry);
    if (show_job_on_host(self))
        return;
    switch (self->state) {
    case COP_ENTRY_WAITING:
        show_busy(self, "Waiting for the job before it…");
        break;
    case COP_ENTRY_RUNNING:
        show_busy(self, is_data ? "Reading…" : "Computing…");
        on_progress(self);
        break;
    case COP_ENTRY_DONE:
        if (show_views(self))
            offer_focus(self);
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
    if (entry == self->entry && (!entry || cop_entry_get_state(entry) == self->state))
        return;
    self->has_view = cop_view_stack_set_entry(self->views, NULL);
    cop_action_set_enabled(self->actions, "apply-remedy", FALSE);
    cop_job_page_set_run(self->job_page, NULL);
    g_set_object(&self->entry, entry);
    if (entry) {
        self->state = cop_entry_get_state(entry);
        show_entry(self);
    }
}

CopView *cop_result_page_get_view(CopResultPage *self)
{
    return cop_view_stack_get_view(self->views);
}

static void on_apply_remedy(GSimpleAction *action, GVariant *unused, gpointer page)
{
    CopResultPage *self = page;
    g_autoptr(CopEntry) entry = g_object_ref(self->entry);
    cop_session_apply_remedy(self->session, entry);
}

void cop_result_page_bind(CopResultPage *self, CopSession *session, GActionMap *actions)
{
    static const GActionEntry apply = {.name = "apply-remedy", .activate = on_apply_remedy};
    self->session = g_object_ref(session);
    self->actions = g_object_ref(actions);
    g_action_map_add_action_entries(actions, &apply, 1, self);
    cop_action_set_enabled(actions, apply.name, FALSE);
    g_signal_connect_object(session, "changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "progress", G_CALLBACK(on_progress), self, G_CONNECT_SWAPPED);
    /* After the page, so that no view hears of a change before it has been given the new entry. */
    cop_view_stack_bind(self->views, session, actions);
}

static void cop_result_page_dispose(GObject *object)
{
    CopResultPage *self = COP_RESULT_PAGE(object);
    g_clear_object(&self->entry);
    g_clear_object(&self->actions);
    g_clear_object(&self->session);
    G_OBJECT_CLASS(cop_result_page_parent_class)->dispose(object);
}

static void cop_result_page_class_init(CopResultPageClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cop_result_page_dispose;
    g_type_ensure(COP_TYPE_JOB_PAGE);
    g_type_ensure(COP_TYPE_VIEW_STACK);
    gtk_widget_class_set_template_from_resource(widget_class, COP_RESOURCE("ui/result-page.ui"));
    gtk_widget_class_bind_template_child(widget_class, CopResultPage, stack);
    gtk_widget_class_bind_template_child(widget_class, CopResultPage, job_page);
    gtk_widget_class_bind_template_child(widget_class, CopResultPage, warnings);
    gtk_widget_class_bind_template_child(widget_class, CopResultPage, busy_label);
    gtk_widget_class_bind_template_child(widget_class, CopResultPage, problem_icon);
    gtk_widget_class_bind_template_child(widget_class, CopResultPage, problem_title);
    gtk_widget_class_bind_template_child(widget_class, CopResultPage, problem_message);
    gtk_widget_class_bind_template_child(widget_class, CopResultPage, warning_bar);
    gtk_widget_class_bind_template_child(widget_class, CopResultPage, remedy_button);
    gtk_widget_class_bind_template_child(widget_class, CopResultPage, import_button);
    gtk_widget_class_bind_template_child(widget_class, CopResultPage, views);
}

static void cop_result_page_init(CopResultPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
