#include "ui/gtk/views/heatmap-page.h"

#include "app/session/appearance.h"
#include "app/session/describe.h"
#include "app/session/search.h"
#include "app/session/selection.h"
#include "ui/gtk/actions.h"
#include "ui/gtk/resources.h"
#include "ui/gtk/views/heatmap-actions.h"
#include "ui/gtk/views/notice.h"
#include "ui/gtk/views/search-bar.h"
#include "ui/gtk/views/selection-actions.h"
#include "ui/gtk/views/tool-row.h"
#include "ui/scene/edits.h"
#include "ui/scene/figures/figures.h"

/* The values and the distances each have a page. The window's actions serve the one last in use. */
#define SERVED_PAGE_KEY "served-heatmap-page"

struct _CopHeatmapPage {
    GtkBox parent_instance;
    CopHeatmapView *view;
    CopNotice *notice;
    CopSearchBar *search_bar;
    GtkSpinner *spinner;
    GtkLabel *problem, *selection_label;
    GtkStack *selection_bar;
    CopSession *session;
    GActionMap *actions;
    CopSelectionActions *selection_actions;
    GSignalGroup *scene_signals;
    gboolean is_of_distances;
};

static void view_init(CopViewInterface *interface);

G_DEFINE_FINAL_TYPE_WITH_CODE(CopHeatmapPage, cop_heatmap_page, GTK_TYPE_BOX,
                              G_IMPLEMENT_INTERFACE(COP_TYPE_VIEW, view_init))

static gboolean is_served(const CopHeatmapPage *self)
{
    return g_object_get_data(G_OBJECT(self->actions), SERVED_PAGE_KEY) == self;
}

static void show_selection(CopHeatmapPage *self)
{
    const CopScene *scene = cop_heatmap_view_get_scene(self->view);
    gint64 rows = scene ? cop_index_set_count(scene->marks[COP_AXIS_ROWS].selected) : 0;
    gint64 columns = scene && !self->is_of_distances
                         ? cop_index_set_count(scene->marks[COP_AXIS_COLUMNS].selected)
                         : 0;
    g_autofree char *extent = cop_describe_extent(rows, columns);
    gtk_label_set_text(self->selection_label, extent);
    gtk_stack_set_visible_child_name(self->selection_bar, rows + columns > 0 ? "commands" : "hint");
    if (is_served(self))
        cop_heatmap_actions_update(self->actions, self->view);
}

static void show_state(CopHeatmapPage *self)
{
    CopLiveScene *live = cop_heatmap_view_get_live_scene(self->view);
    const CopScene *scene = cop_heatmap_view_get_scene(self->view);
    gboolean is_building = live && cop_live_scene_is_building(live);
    const GError *error = live && !is_building ? cop_live_scene_get_error(live) : NULL;
    if (scene || !live)
        cop_notice_hide(self->notice);
    else if (error)
        cop_notice_show_error(self->notice, error);
    else
        cop_notice_show_busy(self->notice, "Drawing…");

    g_autofree char *problem = scene && error ? cop_heatmap_describe_problem(error->message) : NULL;
    gtk_label_set_text(self->problem, problem ? problem : "");
    gtk_widget_set_visible(GTK_WIDGET(self->problem), problem != NULL);
    gtk_spinner_set_spinning(self->spinner, scene && is_building);
    if (is_served(self)) {
        cop_action_set_enabled(self->actions, "find", scene != NULL);
        cop_action_set_enabled(self->actions, "find-pasted", scene != NULL);
    }
    show_selection(self);
    if (scene && !is_building) {
        g_autofree char *options = cop_heatmap_options_to_json(scene->heatmap->options);
        g_debug("appearance: %s", problem ? problem : options);
    }
}

static void on_cut_changed(CopHeatmapPage *self, int axis, gint64 k)
{
    CopEntry *entry = cop_heatmap_view_get_entry(self->view);
    axis = self->is_of_distances ? COP_AXIS_ROWS : axis;
    gint64 present = cop_entry_get_cut(entry, axis);
    if (present == 0)
        present = cop_heatmap_view_get_scene(self->view)->own_clusters[axis];
    if (k != present && entry == cop_session_get_selected(self->session))
        cop_session_cut(self->session, axis, k);
}

static void set_entry(CopView *view, CopEntry *entry)
{
    CopHeatmapPage *self = COP_HEATMAP_PAGE(view);
    g_signal_group_set_target(self->scene_signals, NULL);
    cop_heatmap_view_set_entry(self->view, entry);
    cop_search_bar_set_entry(self->search_bar, entry);
    if (entry) {
        g_autofree char *caption = cop_describe_outcome(entry);
        gtk_accessible_update_property(GTK_ACCESSIBLE(self->view),
                                       GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, caption, -1);
        /* After the view's handlers, so that it has each new scene first. */
        g_signal_group_set_target(self->scene_signals, cop_heatmap_view_get_live_scene(self->view));
        cop_live_scene_start(cop_heatmap_view_get_live_scene(self->view));
    }
    show_state(self);
}

/* The figure is of the part in view. */
static CopFigureRequest *dup_figure(CopView *view)
{
    CopHeatmapView *heatmap = COP_HEATMAP_PAGE(view)->view;
    const CopScene *scene = cop_heatmap_view_get_scene(heatmap);
    CopEntry *entry = cop_heatmap_view_get_entry(heatmap);
    const gboolean is_of_distances = COP_HEATMAP_PAGE(view)->is_of_distances;
    CopFigureRequest *request = cop_figure_request_new(is_of_distances ? "distances" : "heatmap");
    if (!entry)
        return request;
    GHashTable *chosen = cop_appearance_get_options(cop_appearance_of(entry));
    g_autoptr(GHashTable) options =
        is_of_distances ? cop_heatmap_options_for_distances(chosen) : g_hash_table_ref(chosen);
    for (const CopParam *param = cop_heatmap_params; param->name; param++)
        cop_figure_request_set(request, param->name, g_hash_table_lookup(options, param->name));
    for (CopAxis axis = 0; scene && axis < COP_N_AXES; axis++) {
        g_autofree char *range = cop_scene_describe_range(scene, axis);
        cop_figure_request_set(request, cop_axis_option_name(COP_OPTION_RANGE, axis), range);
    }
    g_datalist_set_data(&request->extras, COP_HEATMAP_OPTIONS_ARE_COMPLETE, GINT_TO_POINTER(TRUE));
    return request;
}

static void view_init(CopViewInterface *interface)
{
    interface->set_entry = set_entry;
    interface->dup_figure = dup_figure;
}

static void on_find(GSimpleAction *action, GVariant *unused, gpointer page)
{
    if (!gtk_widget_get_mapped(page))
        gtk_widget_activate_action(page, "win.view", "s",
                                   COP_HEATMAP_PAGE(page)->is_of_distances ? "distances"
                                                                           : "heatmap");
    cop_search_bar_start(COP_HEATMAP_PAGE(page)->search_bar,
                         g_str_equal(g_action_get_name(G_ACTION(action)), "find-pasted"));
}

static void take_actions(CopHeatmapPage *self)
{
    static const GActionEntry entries[] = {
        {.name = "find", .activate = on_find},
        {.name = "find-pasted", .activate = on_find},
    };
    if (is_served(self))
        return;
    g_object_set_data(G_OBJECT(self->actions), SERVED_PAGE_KEY, self);
    g_action_map_add_action_entries(self->actions, entries, G_N_ELEMENTS(entries), self);
    cop_heatmap_actions_add(self->actions, self->view);
    show_state(self);
}

static void on_zoom(GtkWidget *page, const char *name, GVariant *direction)
{
    int step = g_variant_get_int32(direction);
    take_actions(COP_HEATMAP_PAGE(page));
    gtk_widget_activate_action(page,
                               step > 0   ? "win.zoom-in"
                               : step < 0 ? "win.zoom-out"
                                          : "win.show-all",
                               NULL);
}

static CopHeatmapPage *page_new(CopSession *session, GActionMap *actions)
{
    CopHeatmapPage *self = g_object_new(COP_TYPE_HEATMAP_PAGE, NULL);
    self->session = g_object_ref(session);
    self->actions = g_object_ref(actions);
    GtkEventController *focus = gtk_event_controller_focus_new();
    GtkEventController *motion = gtk_event_controller_motion_new();
    gtk_widget_add_controller(GTK_WIDGET(self), focus);
    gtk_widget_add_controller(GTK_WIDGET(self), motion);
    g_signal_connect_swapped(focus, "enter", G_CALLBACK(take_actions), self);
    g_signal_connect_swapped(motion, "enter", G_CALLBACK(take_actions), self);
    g_signal_connect(self, "map", G_CALLBACK(take_actions), NULL);
    take_actions(self);
    return self;
}

CopView *cop_heatmap_page_new(CopSession *session, GActionMap *actions)
{
    CopHeatmapPage *self = page_new(session, actions);
    self->selection_actions = cop_selection_actions_new(session, actions, GTK_WIDGET(self));
    return COP_VIEW(self);
}

CopView *cop_distances_page_new(CopSession *session, GActionMap *actions)
{
    CopHeatmapPage *self = page_new(session, actions);
    self->is_of_distances = TRUE;
    cop_heatmap_view_show_distances(self->view);
    return COP_VIEW(self);
}

static gboolean cop_heatmap_page_grab_focus(GtkWidget *widget)
{
    return gtk_widget_grab_focus(GTK_WIDGET(COP_HEATMAP_PAGE(widget)->view));
}

static void cop_heatmap_page_dispose(GObject *object)
{
    CopHeatmapPage *self = COP_HEATMAP_PAGE(object);
    g_clear_object(&self->scene_signals);
    g_clear_object(&self->selection_actions);
    g_clear_object(&self->actions);
    g_clear_object(&self->session);
    G_OBJECT_CLASS(cop_heatmap_page_parent_class)->dispose(object);
}

static void cop_heatmap_page_class_init(CopHeatmapPageClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cop_heatmap_page_dispose;
    widget_class->grab_focus = cop_heatmap_page_grab_focus;
    g_type_ensure(COP_TYPE_HEATMAP_VIEW);
    g_type_ensure(COP_TYPE_NOTICE);
    g_type_ensure(COP_TYPE_SEARCH_BAR);
    g_type_ensure(COP_TYPE_TOOL_ROW);
    gtk_widget_class_install_action(widget_class, "view.zoom", "i", on_zoom);
    gtk_widget_class_set_template_from_resource(widget_class, COP_RESOURCE("ui/heatmap-page.ui"));
    gtk_widget_class_bind_template_child(widget_class, CopHeatmapPage, view);
    gtk_widget_class_bind_template_child(widget_class, CopHeatmapPage, notice);
    gtk_widget_class_bind_template_child(widget_class, CopHeatmapPage, search_bar);
    gtk_widget_class_bind_template_child(widget_class, CopHeatmapPage, spinner);
    gtk_widget_class_bind_template_child(widget_class, CopHeatmapPage, problem);
    gtk_widget_class_bind_template_child(widget_class, CopHeatmapPage, selection_bar);
    gtk_widget_class_bind_template_child(widget_class, CopHeatmapPage, selection_label);
    gtk_widget_class_bind_template_callback(widget_class, on_cut_changed);
    gtk_widget_class_bind_template_callback(widget_class, cop_heatmap_page_grab_focus);
}

static void cop_heatmap_page_init(CopHeatmapPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->scene_signals =
        cop_signal_group_new(COP_TYPE_LIVE_SCENE, "built", G_CALLBACK(show_state), self);
    g_signal_group_connect_swapped(self->scene_signals, "changed", G_CALLBACK(show_selection),
                                   self);
}
