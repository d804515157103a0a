#include "ui/gtk/views/heatmap-page.h"

#include "app/session/describe.h"
#include "app/session/worker.h"
#include "ui/gtk/resources.h"
#include "ui/gtk/views/heatmap-actions.h"
#include "ui/gtk/views/notice.h"

/* An entry keeps its scene, so that it comes back at once and as it was left. */
#define SCENE_KEY "scene"

struct _CopHeatmapPage {
    GtkBox parent_instance;
    CopHeatmapView *view;
    CopNotice *notice;
    CopSession *session;
    GActionMap *actions;
    CopEntry *entry;
    GCancellable *scene_cancellable;
};

static void view_init(CopViewInterface *interface);

G_DEFINE_FINAL_TYPE_WITH_CODE(CopHeatmapPage, cop_heatmap_page, GTK_TYPE_BOX,
                              G_IMPLEMENT_INTERFACE(COP_TYPE_VIEW, view_init))

/* A cut may come from the form as well as from the view. */
static void follow_cuts(CopHeatmapPage *self)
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

static void set_scene(CopHeatmapPage *self, CopScene *scene)
{
    cop_heatmap_view_set_scene(self->view, scene);
    cop_heatmap_actions_update(self->actions, self->view);
}

static void show_scene(CopHeatmapPage *self, CopScene *scene)
{
    g_autofree char *caption = cop_describe_outcome(self->entry);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->view), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   caption, -1);
    set_scene(self, scene);
    follow_cuts(self);
    cop_notice_hide(self->notice);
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
    CopHeatmapPage *self = page;
    if (!scene) {
        cop_notice_show_error(self->notice, error);
        return;
    }
    g_object_set_data_full(entry, SCENE_KEY, scene, (GDestroyNotify)cop_scene_free);
    show_scene(self, scene);
}

static void show_result(CopHeatmapPage *self)
{
    CopScene *scene = g_object_get_data(G_OBJECT(self->entry), SCENE_KEY);
    if (scene) {
        show_scene(self, scene);
        return;
    }
    cop_notice_show_busy(self->notice, "Drawing…");
    self->scene_cancellable = g_cancellable_new();
    g_autoptr(GTask) task = g_task_new(self->entry, self->scene_cancellable, on_scene_built, self);
    g_task_set_task_data(task, cop_entry_get_result(self->entry), NULL);
    cop_worker_run(task, build_scene);
}

static void on_cut_changed(CopHeatmapPage *self, int axis, gint64 k)
{
    if (k != cop_entry_get_cut(self->entry, axis))
        cop_session_cut(self->session, axis, k);
}

static void set_entry(CopView *view, CopEntry *entry)
{
    CopHeatmapPage *self = COP_HEATMAP_PAGE(view);
    g_cancellable_cancel(self->scene_cancellable);
    g_clear_object(&self->scene_cancellable);
    set_scene(self, NULL);
    g_set_object(&self->entry, entry);
    if (entry)
        show_result(self);
}

static CopFigureRequest *dup_figure(CopView *view)
{
    return cop_figure_request_new("heatmap");
}

static void view_init(CopViewInterface *interface)
{
    interface->set_entry = set_entry;
    interface->dup_figure = dup_figure;
}

CopView *cop_heatmap_page_new(CopSession *session, GActionMap *actions)
{
    CopHeatmapPage *self = g_object_new(COP_TYPE_HEATMAP_PAGE, NULL);
    self->session = g_object_ref(session);
    self->actions = actions;
    cop_heatmap_actions_add(actions, self->view);
    g_signal_connect_object(session, "changed", G_CALLBACK(follow_cuts), self, G_CONNECT_SWAPPED);
    return COP_VIEW(self);
}

static gboolean cop_heatmap_page_grab_focus(GtkWidget *widget)
{
    return gtk_widget_grab_focus(GTK_WIDGET(COP_HEATMAP_PAGE(widget)->view));
}

static void cop_heatmap_page_dispose(GObject *object)
{
    CopHeatmapPage *self = COP_HEATMAP_PAGE(object);
    g_cancellable_cancel(self->scene_cancellable);
    g_clear_object(&self->scene_cancellable);
    g_clear_object(&self->entry);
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
    gtk_widget_class_set_template_from_resource(widget_class, COP_RESOURCE("ui/heatmap-page.ui"));
    gtk_widget_class_bind_template_child(widget_class, CopHeatmapPage, view);
    gtk_widget_class_bind_template_child(widget_class, CopHeatmapPage, notice);
    gtk_widget_class_bind_template_callback(widget_class, on_cut_changed);
}

static void cop_heatmap_page_init(CopHeatmapPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
