#include "ui/gtk/window.h"

#include "data/trace.h"
#include "ui/gtk/actions.h"
#include "ui/gtk/exporter.h"
#include "ui/gtk/import-dialog.h"
#include "ui/gtk/inspector.h"
#include "ui/gtk/job-bar.h"
#include "ui/gtk/lab/communication-page.h"
#include "ui/gtk/lab/window.h"
#include "ui/gtk/menus.h"
#include "ui/gtk/opener.h"
#include "ui/gtk/remote/dialogs.h"
#include "ui/gtk/resources.h"
#include "ui/gtk/result-page.h"
#include "ui/gtk/sidebar.h"
#include "ui/gtk/target-button.h"
#include "ui/gtk/unsaved.h"
#include "ui/gtk/welcome-page.h"

struct _CopWindow {
    AdwApplicationWindow parent_instance;
    AdwToastOverlay *toasts;
    GtkStack *pages;
    AdwSplitButton *open_button;
    GtkWidget *drop_zone, *sidebar_slot, *sidebar_button, *inspector_slot, *inspector_button;
    GtkMenuButton *export_button, *menu_button;
    CopTargetButton *target_button;
    CopSidebar *sidebar;
    CopResultPage *result_page;
    CopInspector *inspector;
    CopJobBar *job_bar;
    CopSession *session;
    CopExporter *exporter;
};

G_DEFINE_FINAL_TYPE(CopWindow, cop_window, ADW_TYPE_APPLICATION_WINDOW)

static CopTrace *get_selected_trace(CopWindow *self)
{
    CopEntry *entry = cop_session_get_selected(self->session);
    const CopResult *result = entry ? cop_entry_get_result(entry) : NULL;
    return result ? cop_result_get_trace(result) : NULL;
}

static void update(CopWindow *self)
{
    CopEntry *data = cop_session_get_data(self->session);
    gtk_window_set_title(GTK_WINDOW(self), data ? cop_entry_get_title(data) : "Coppice");
    gtk_stack_set_visible_child_name(self->pages, data ? "workspace" : "welcome");
    /* A job that was opened by itself has nothing to work on until its result is here. */
    gboolean is_workable = data && (!cop_entry_get_remote(data) || cop_entry_get_result(data));
    gtk_widget_set_visible(GTK_WIDGET(self->export_button), is_workable);
    gboolean has_sidebar = data || cop_session_has_remote_runs(self->session);
    gtk_widget_set_visible(self->sidebar_slot, has_sidebar);
    gtk_widget_set_visible(self->sidebar_button, has_sidebar);
    gtk_widget_set_visible(self->inspector_slot, is_workable);
    gtk_widget_set_visible(self->inspector_button, is_workable);
    cop_action_set_enabled(G_ACTION_MAP(self), "close-data", data != NULL);
    gboolean can_read = cop_session_can_read_again(self->session);
    cop_action_set_enabled(G_ACTION_MAP(self), "import", can_read);
    cop_action_set_enabled(G_ACTION_MAP(self), "read-again", can_read);
    cop_action_set_enabled(G_ACTION_MAP(self), "replay-trace", get_selected_trace(self) != NULL);
}

static void on_import(GSimpleAction *action, GVariant *unused, gpointer window)
{
    cop_import_dialog_present(window, COP_WINDOW(window)->session);
}

static void on_read_again(GSimpleAction *action, GVariant *unused, gpointer window)
{
    cop_session_read_again(COP_WINDOW(window)->session);
}

static void on_lab(GSimpleAction *action, GVariant *unused, gpointer window)
{
    cop_lab_window_present(window, COP_WINDOW(window)->session);
}

static void on_replay(GSimpleAction *action, GVariant *unused, gpointer window)
{
    CopLabWindow *lab = cop_lab_window_present(window, COP_WINDOW(window)->session);
    cop_communication_page_show_trace(cop_lab_window_show_page(lab, COP_COMMUNICATION_PAGE_NAME),
                                      get_selected_trace(window));
}

static void add_actions(CopWindow *self)
{
    static const GActionEntry entries[] = {
        {.name = "import", .activate = on_import},
        {.name = "lab", .activate = on_lab},
        {.name = "replay-trace", .activate = on_replay},
        {.name = "read-again", .activate = on_read_again},
    };
    cop_opener_add_actions(self);
    GActionMap *actions = G_ACTION_MAP(self);
    g_action_map_add_action_entries(actions, entries, G_N_ELEMENTS(entries), self);
    g_autoptr(GPropertyAction) sidebar =
        g_property_action_new("show-sidebar", self->sidebar, "visible");
    g_autoptr(GPropertyAction) inspector =
        g_property_action_new("show-inspector", self->inspector, "visible");
    g_action_map_add_action(actions, G_ACTION(sidebar));
    g_action_map_add_action(actions, G_ACTION(inspector));
}

/* Unlike the application's accelerators, these leave a text field its own undo and copy. */
static void add_keys(GtkWidget *window)
{
    static const char *const keys[][2] = {
        {"<Control>z", "win.undo"},
        {"<Control><Shift>z|<Control>y", "win.redo"},
        {"<Control>c", "win.copy-names"},
        {"<Control><Shift>c", "win.copy-values"},
        {"<Control><Shift>e", "win.export-selection"},
        {"<Control>r", "win.cluster-selection"},
        {"<Control>f", "win.find"},
        {"<Control>v", "win.find-pasted"},
    };
    GtkEventController *controller = gtk_shortcut_controller_new();
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++)
        gtk_shortcut_controller_add_shortcut(
            GTK_SHORTCUT_CONTROLLER(controller),
            gtk_shortcut_new(gtk_shortcut_trigger_parse_string(keys[i][0]),
                             gtk_named_action_new(keys[i][1])));
    gtk_widget_add_controller(window, controller);
}

static void offer_action(CopWindow *self, const char *name, GActionMap *actions)
{
    g_action_map_add_action(G_ACTION_MAP(self), g_action_map_lookup_action(actions, name));
}

/* GTK may keep a part for longer than its window, so the parts own a map of their own. */
static void bind_parts(CopWindow *self)
{
    g_autoptr(GSimpleActionGroup) group = g_simple_action_group_new();
    GActionMap *actions = G_ACTION_MAP(group);
    g_signal_connect_object(group, "action-added", G_CALLBACK(offer_action), self,
                            G_CONNECT_SWAPPED);
    cop_target_button_bind(self->target_button, self->session, actions);
    cop_sidebar_bind(self->sidebar, self->session, actions);
    cop_result_page_bind(self->result_page, self->session, actions);
    cop_inspector_bind(self->inspector, self->session, actions);
    cop_job_bar_bind(self->job_bar, self->session, actions);
    self->exporter = cop_exporter_new(self->session, actions, self->toasts, self->result_page);
    gtk_menu_button_set_menu_model(self->export_button, cop_exporter_get_menu(self->exporter));
}

/* The space beside an arrow is black where there is no compositor. */
static void remove_arrow(GtkMenuButton *button)
{
    gtk_popover_set_has_arrow(gtk_menu_button_get_popover(button), FALSE);
}

static void on_departure(CopWindow *self, CopDeparture *departure)
{
    cop_send_dialog_present(GTK_WINDOW(self), self->session, departure);
}

/* Jobs may have been sent or removed on the command line meanwhile. */
static void on_activity(CopWindow *self)
{
    if (gtk_window_is_active(GTK_WINDOW(self)))
        cop_session_find_remote_runs(self->session);
}

CopWindow *cop_window_new(GtkApplication *application)
{
    CopWindow *self = g_object_new(COP_TYPE_WINDOW, "application", application, NULL);
    self->session = cop_session_new();
    add_actions(self);
    add_keys(GTK_WIDGET(self));
    bind_parts(self);
    remove_arrow(self->export_button);
    remove_arrow(self->menu_button);
    cop_window_keep_focus_after_menus(GTK_WINDOW(self));
    cop_opener_fill_menu(self->open_button);
    cop_opener_accept_drops(self->drop_zone, self->toasts);
    g_signal_connect_object(self->session, "changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(self->session, "departure", G_CALLBACK(on_departure), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect(self, "notify::is-active", G_CALLBACK(on_activity), NULL);
    cop_prompts_set_handler(cop_ask_for_ssh, self);
    cop_session_find_remote_runs(self->session);
    update(self);
    return self;
}

CopSession *cop_window_get_session(CopWindow *self)
{
    return self->session;
}

static void destroy(GtkWindow *window, gpointer unused)
{
    gtk_window_destroy(window);
}

static void close_unless_unsaved(GtkWindow *window)
{
    cop_ask_about_unsaved(window, COP_WINDOW(window)->session, NULL, destroy, NULL, NULL);
}

static gboolean cop_window_close_request(GtkWindow *window)
{
    cop_ask_about_unsent(window, COP_WINDOW(window)->session, close_unless_unsaved);
    return GDK_EVENT_STOP;
}

/* Jobs stop as the window closes, while its parts still stand; disposal may come much later. */
static void cop_window_unrealize(GtkWidget *widget)
{
    cop_prompts_set_handler(NULL, NULL);
    cop_session_end(COP_WINDOW(widget)->session);
    GTK_WIDGET_CLASS(cop_window_parent_class)->unrealize(widget);
}

/* These actions own their panels, and GTK keeps a window's actions for longer than the window. */
static void release_panels(CopWindow *self)
{
    g_action_map_remove_action(G_ACTION_MAP(self), "show-sidebar");
    g_action_map_remove_action(G_ACTION_MAP(self), "show-inspector");
}

static void cop_window_dispose(GObject *object)
{
    CopWindow *self = COP_WINDOW(object);
    if (self->session)
        release_panels(self);
    G_OBJECT_CLASS(cop_window_parent_class)->dispose(object);
    g_clear_object(&self->exporter);
    g_clear_object(&self->session);
}

static void cop_window_class_init(CopWindowClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cop_window_dispose;
    GTK_WINDOW_CLASS(class)->close_request = cop_window_close_request;
    widget_class->unrealize = cop_window_unrealize;
    g_type_ensure(COP_TYPE_INSPECTOR);
    g_type_ensure(COP_TYPE_JOB_BAR);
    g_type_ensure(COP_TYPE_RESULT_PAGE);
    g_type_ensure(COP_TYPE_SIDEBAR);
    g_type_ensure(COP_TYPE_TARGET_BUTTON);
    g_type_ensure(COP_TYPE_WELCOME_PAGE);
    gtk_widget_class_set_template_from_resource(widget_class, COP_RESOURCE("ui/window.ui"));
    gtk_widget_class_bind_template_child(widget_class, CopWindow, toasts);
    gtk_widget_class_bind_template_child(widget_class, CopWindow, pages);
    gtk_widget_class_bind_template_child(widget_class, CopWindow, drop_zone);
    gtk_widget_class_bind_template_child(widget_class, CopWindow, sidebar_slot);
    gtk_widget_class_bind_template_child(widget_class, CopWindow, open_button);
    gtk_widget_class_bind_template_child(widget_class, CopWindow, sidebar_button);
    gtk_widget_class_bind_template_child(widget_class, CopWindow, inspector_slot);
    gtk_widget_class_bind_template_child(widget_class, CopWindow, inspector_button);
    gtk_widget_class_bind_template_child(widget_class, CopWindow, export_button);
    gtk_widget_class_bind_template_child(widget_class, CopWindow, menu_button);
    gtk_widget_class_bind_template_child(widget_class, CopWindow, target_button);
    gtk_widget_class_bind_template_child(widget_class, CopWindow, sidebar);
    gtk_widget_class_bind_template_child(widget_class, CopWindow, result_page);
    gtk_widget_class_bind_template_child(widget_class, CopWindow, inspector);
    gtk_widget_class_bind_template_child(widget_class, CopWindow, job_bar);
}

static void cop_window_init(CopWindow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
