#include "ui/gtk/job-bar.h"

#include "app/session/describe.h"
#include "ui/gtk/actions.h"
#include "ui/gtk/resources.h"

struct _CopJobBar {
    AdwBin parent_instance;
    GtkRevealer *revealer;
    GtkLabel *title, *status;
    GtkProgressBar *progress;
    CopSession *session;
    GActionMap *actions;
};

G_DEFINE_FINAL_TYPE(CopJobBar, cop_job_bar, ADW_TYPE_BIN)

static void update(CopJobBar *self)
{
    CopEntry *entry = cop_session_get_running(self->session);
    gtk_revealer_set_reveal_child(self->revealer, entry != NULL);
    cop_action_set_enabled(self->actions, "cancel", entry && !cop_entry_is_stopping(entry));
    if (!entry)
        return;
    const CopEvent *event = cop_entry_get_progress(entry);
    g_autofree char *status = cop_describe_progress(entry);
    g_debug("progress: %s", status);
    gtk_label_set_text(self->title, cop_entry_get_title(entry));
    gtk_label_set_text(self->status, status);
    gtk_progress_bar_set_fraction(self->progress, event ? cop_event_get_fraction(event) : 0);
}

static void on_cancel(GSimpleAction *action, GVariant *unused, gpointer bar)
{
    cop_entry_cancel(cop_session_get_running(COP_JOB_BAR(bar)->session));
}

void cop_job_bar_bind(CopJobBar *self, CopSession *session, GActionMap *actions)
{
    static const GActionEntry cancel = {.name = "cancel", .activate = on_cancel};
    self->session = g_object_ref(session);
    self->actions = g_object_ref(actions);
    g_action_map_add_action_entries(actions, &cancel, 1, self);
    g_signal_connect_object(session, "changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "progress", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    update(self);
}

static void cop_job_bar_dispose(GObject *object)
{
    CopJobBar *self = COP_JOB_BAR(object);
    g_clear_object(&self->actions);
    g_clear_object(&self->session);
    G_OBJECT_CLASS(cop_job_bar_parent_class)->dispose(object);
}

static void cop_job_bar_class_init(CopJobBarClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cop_job_bar_dispose;
    gtk_widget_class_set_template_from_resource(widget_class, COP_RESOURCE("ui/job-bar.ui"));
    gtk_widget_class_bind_template_child(widget_class, CopJobBar, revealer);
    gtk_widget_class_bind_template_child(widget_class, CopJobBar, title);
    gtk_widget_class_bind_template_child(widget_class, CopJobBar, status);
    gtk_widget_class_bind_template_child(widget_class, CopJobBar, progress);
}

static void cop_job_bar_init(CopJobBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
