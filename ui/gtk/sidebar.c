#include "ui/gtk/sidebar.h"

#include "app/session/describe-remote.h"
#include "ui/gtk/actions.h"
#include "ui/gtk/entry-row.h"
#include "ui/gtk/remote/dialogs.h"
#include "ui/gtk/remote/job-row.h"
#include "ui/gtk/resources.h"
#include "ui/gtk/unsaved.h"
#include "ui/gtk/window.h"

struct _CopSidebar {
    AdwBin parent_instance;
    GtkListBox *data_list, *run_list, *job_list;
    GtkWidget *data_section, *run_section, *job_section;
    GtkLabel *unreadable;
    CopSession *session;
    GActionMap *actions;
    gboolean is_syncing;
};

G_DEFINE_FINAL_TYPE(CopSidebar, cop_sidebar, ADW_TYPE_BIN)

static CopEntry *entry_of(GtkListBoxRow *row)
{
    return row ? cop_entry_row_get_entry(COP_ENTRY_ROW(row)) : NULL;
}

static void show_data(GtkListBox *list, CopEntry *data)
{
    GtkListBoxRow *row = gtk_list_box_get_row_at_index(list, 0);
    if (entry_of(row) == data)
        return;
    if (row)
        gtk_list_box_remove(list, GTK_WIDGET(row));
    if (data)
        gtk_list_box_append(list, cop_entry_row_new(data, TRUE));
}

static void show_selection(GtkListBox *list, CopEntry *selected)
{
    GtkListBoxRow *row;
    int index = 0;
    while ((row = gtk_list_box_get_row_at_index(list, index)) && entry_of(row) != selected)
        index++;
    gtk_list_box_select_row(list, row);
}

static CopRemoteRun *get_selected_job(CopSidebar *self)
{
    CopEntry *selected = cop_session_get_selected(self->session);
    return selected ? cop_entry_get_remote(selected) : NULL;
}

static void show_selected_job(GtkListBox *list, CopRemoteRun *selected)
{
    GtkListBoxRow *row;
    int index = 0;
    while ((row = gtk_list_box_get_row_at_index(list, index)) &&
           cop_job_row_get_run(COP_JOB_ROW(row)) != selected)
        index++;
    gtk_list_box_select_row(list, row);
}

/* An entry of a job on a host has its row among those jobs, where it outlasts the data set. */
static gboolean is_local(gpointer entry, gpointer unused)
{
    return !cop_entry_get_remote(entry);
}

static void show_unreadable(GtkLabel *label, const GPtrArray *messages)
{
    g_autofree char *text = cop_describe_unreadable_records(messages);
    gtk_label_set_text(label, text);
    gtk_widget_set_tooltip_text(GTK_WIDGET(label), messages->len > 0 ? messages->pdata[0] : NULL);
    gtk_widget_set_visible(GTK_WIDGET(label), messages->len > 0);
}

static void update(CopSidebar *self)
{
    CopEntry *selected = cop_session_get_selected(self->session);
    CopEntry *data = cop_session_get_data(self->session);
    self->is_syncing = TRUE;
    show_data(self->data_list, data);
    show_selection(self->data_list, selected);
    show_selection(self->run_list, selected);
    self->is_syncing = FALSE;
    show_selected_job(self->job_list, get_selected_job(self));
    show_unreadable(self->unreadable, cop_session_get_unreadable_records(self->session));
    gboolean has_jobs = cop_session_has_remote_runs(self->session);
    gtk_widget_set_visible(self->data_section, data && is_local(data, NULL));
    gtk_widget_set_visible(self->run_section,
                           data && (!has_jobs || gtk_list_box_get_row_at_index(self->run_list, 0)));
    gtk_widget_set_visible(self->job_section, has_jobs);
    cop_action_set_enabled(self->actions, "remove-result",
                           selected != data && !get_selected_job(self));
    cop_action_set_enabled(self->actions, "remove-job", get_selected_job(self) != NULL);
}

static void on_row_selected(CopSidebar *self, GtkListBoxRow *row)
{
    if (row && !self->is_syncing)
        cop_session_select(self->session, entry_of(row));
}

static void remove_now(GtkWindow *window, gpointer entry)
{
    cop_session_remove(cop_window_get_session(COP_WINDOW(window)), entry);
}

static void on_remove(GSimpleAction *action, GVariant *unused, gpointer sidebar)
{
    CopSession *session = COP_SIDEBAR(sidebar)->session;
    CopEntry *entry = cop_session_get_selected(session);
    cop_ask_about_unsaved(GTK_WINDOW(gtk_widget_get_root(sidebar)), session, entry, remove_now,
                          g_object_ref(entry), g_object_unref);
}

static void open_job(GtkWindow *window, gpointer remote)
{
    cop_session_open_remote(cop_window_get_session(COP_WINDOW(window)), remote);
}

static void on_job_activated(CopSidebar *self, CopJobRow *row)
{
    CopRemoteRun *remote = cop_job_row_get_run(row);
    if (!cop_session_select_remote(self->session, remote))
        cop_ask_about_unsaved(GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self))), self->session,
                              NULL, open_job, g_object_ref(remote), g_object_unref);
    update(self);
}

static void on_remove_job(GSimpleAction *action, GVariant *unused, gpointer sidebar)
{
    cop_ask_to_remove_remote(GTK_WINDOW(gtk_widget_get_root(sidebar)), get_selected_job(sidebar));
}

static GtkWidget *create_job_row(gpointer remote, gpointer unused)
{
    return cop_job_row_new(remote);
}

static GtkWidget *create_run_row(gpointer entry, gpointer unused)
{
    return cop_entry_row_new(entry, cop_entry_is_data(entry));
}

void cop_sidebar_bind(CopSidebar *self, CopSession *session, GActionMap *actions)
{
    static const GActionEntry entries[] = {
        {.name = "remove-result", .activate = on_remove},
        {.name = "remove-job", .activate = on_remove_job},
    };
    self->session = g_object_ref(session);
    self->actions = g_object_ref(actions);
    g_action_map_add_action_entries(actions, entries, G_N_ELEMENTS(entries), self);
    g_autoptr(GtkFilterListModel) local_runs =
        gtk_filter_list_model_new(g_object_ref(cop_session_get_runs(session)),
                                  GTK_FILTER(gtk_custom_filter_new(is_local, NULL, NULL)));
    gtk_list_box_bind_model(self->run_list, G_LIST_MODEL(local_runs), create_run_row, NULL, NULL);
    gtk_list_box_bind_model(self->job_list, cop_session_get_remote_runs(session), create_job_row,
                            NULL, NULL);
    g_signal_connect_object(session, "changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    update(self);
}

static void cop_sidebar_dispose(GObject *object)
{
    CopSidebar *self = COP_SIDEBAR(object);
    g_clear_object(&self->actions);
    g_clear_object(&self->session);
    G_OBJECT_CLASS(cop_sidebar_parent_class)->dispose(object);
}

static void cop_sidebar_class_init(CopSidebarClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cop_sidebar_dispose;
    gtk_widget_class_set_template_from_resource(widget_class, COP_RESOURCE("ui/sidebar.ui"));
    gtk_widget_class_bind_template_child(widget_class, CopSidebar, data_list);
    gtk_widget_class_bind_template_child(widget_class, CopSidebar, run_list);
    gtk_widget_class_bind_template_child(widget_class, CopSidebar, job_list);
    gtk_widget_class_bind_template_child(widget_class, CopSidebar, data_section);
    gtk_widget_class_bind_template_child(widget_class, CopSidebar, run_section);
    gtk_widget_class_bind_template_child(widget_class, CopSidebar, job_section);
    gtk_widget_class_bind_template_child(widget_class, CopSidebar, unreadable);
    gtk_widget_class_bind_template_callback(widget_class, on_job_activated);
    gtk_widget_class_bind_template_callback(widget_class, on_row_selected);
}

static void cop_sidebar_init(CopSidebar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
