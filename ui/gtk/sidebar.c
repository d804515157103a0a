#include "ui/gtk/sidebar.h"

#include "ui/gtk/actions.h"
#include "ui/gtk/entry-row.h"
#include "ui/gtk/resources.h"
#include "ui/gtk/unsaved.h"
#include "ui/gtk/window.h"

struct _CopSidebar {
    AdwBin parent_instance;
    GtkListBox *data_list, *run_list;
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

static void update(CopSidebar *self)
{
    CopEntry *selected = cop_session_get_selected(self->session);
    CopEntry *data = cop_session_get_data(self->session);
    self->is_syncing = TRUE;
    show_data(self->data_list, data);
    show_selection(self->data_list, selected);
    show_selection(self->run_list, selected);
    self->is_syncing = FALSE;
    cop_action_set_enabled(self->actions, "remove-result", selected != data);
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

static GtkWidget *create_run_row(gpointer entry, gpointer unused)
{
    return cop_entry_row_new(entry, cop_entry_is_data(entry));
}

void cop_sidebar_bind(CopSidebar *self, CopSession *session, GActionMap *actions)
{
    static const GActionEntry remove = {.name = "remove-result", .activate = on_remove};
    self->session = g_object_ref(session);
    self->actions = actions;
    g_action_map_add_action_entries(actions, &remove, 1, self);
    gtk_list_box_bind_model(self->run_list, cop_session_get_runs(session), create_run_row, NULL,
                            NULL);
    g_signal_connect_object(session, "changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    update(self);
}

static void cop_sidebar_dispose(GObject *object)
{
    CopSidebar *self = COP_SIDEBAR(object);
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
    gtk_widget_class_bind_template_callback(widget_class, on_row_selected);
}

static void cop_sidebar_init(CopSidebar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
