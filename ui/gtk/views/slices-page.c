#include "ui/gtk/views/slices-page.h"

#include "app/session/history.h"
#include "app/session/selection.h"
#include "app/session/worker.h"
#include "ui/gtk/resources.h"
#include "ui/gtk/views/notice.h"
#include "ui/gtk/views/slices-area.h"
#include "ui/scene/figures/options.h"
#include <math.h>

/* An entry keeps its slices, so that they come back at once and as they were left. */
#define SLICES_KEY "slices"

struct _CopSlicesPage {
    GtkBox parent_instance;
    CopSlicesArea *area;
    CopNotice *notice;
    GtkWidget *cut_tools;
    GtkAdjustment *slider, *count; /* the first holds the logarithm */
    GtkToggleButton *overlay;
    CopSession *session;
    CopEntry *entry;
    GSignalGroup *entry_signals, *selection_signals;
    CopSlices *slices;
    GCancellable *cancellable;
    gboolean is_showing; /* the tools are being set to match the slices */
    gboolean is_sliding;
    gboolean is_following; /* the selection is the crosshair's parcel, and moves with it */
};

static void view_init(CopViewInterface *interface);

G_DEFINE_FINAL_TYPE_WITH_CODE(CopSlicesPage, cop_slices_page, GTK_TYPE_BOX,
                              G_IMPLEMENT_INTERFACE(COP_TYPE_VIEW, view_init))

static void follow_cut(CopSlicesPage *self)
{
    if (!self->slices)
        return;
    const CopBrain *brain = self->slices->brain;
    const gint64 chosen = cop_entry_get_cut(self->entry, COP_AXIS_ROWS);
    cop_slices_cut_into(self->slices, chosen > 0 ? chosen : brain->own_clusters);
    cop_slices_area_invalidate(self->area);

    const double k = (double)cop_slices_count_parcels(self->slices);
    const double least = fmin((double)brain->fewest_clusters, k),
                 most = (double)brain->volume->count;
    const double held = gtk_adjustment_get_value(self->slider);
    self->is_showing = TRUE;
    gtk_adjustment_configure(self->count, k, least, most, 1, 10, 0);
    gtk_adjustment_configure(self->slider, round(exp(held)) == k ? held : log(k), log(least),
                             log(most), fmax(0.05, 1 / k), 0.5, 0);
    self->is_showing = FALSE;
}

static gboolean is_parcel_selected(const CopSlices *slices)
{
    const CopCluster *parcel = cop_slices_get_parcel(slices);
    const gint64 size = parcel ? parcel->size : 1;
    gboolean is_whole = cop_index_set_count(slices->selected) == size;
    for (gint64 i = 0; parcel && is_whole && i < size; i++)
        is_whole =
            cop_index_set_contains(slices->selected, slices->brain->order[parcel->first + i]);
    return is_whole;
}

/* The crosshair goes to what is selected elsewhere, unless it is there already. */
static void follow_selection(CopSlicesPage *self)
{
    CopSlices *slices = self->slices;
    if (!slices)
        return;
    cop_slices_set_selected(slices,
                            cop_selection_get(cop_selection_of(self->entry), COP_AXIS_ROWS));
    const gint64 row = cop_slices_get_row(slices), count = cop_index_set_count(slices->selected);
    if (count > 0 && (row < 0 || !cop_index_set_contains(slices->selected, row))) {
        g_autofree gint64 *rows = g_new(gint64, count);
        for (gint64 i = 0; i < count; i++)
            rows[i] = cop_index_set_next(slices->selected, i > 0 ? rows[i - 1] + 1 : 0);
        cop_slices_go_to_row(slices, cop_brain_find_central(slices->brain, rows, count));
    }
    self->is_following = is_parcel_selected(slices);
    cop_slices_area_invalidate(self->area);
}

static void on_chosen(CopSlicesPage *self, gint64 first, gint64 size)
{
    cop_selection_select(cop_selection_of(self->entry), COP_AXIS_ROWS,
                         self->slices->brain->order + first, size, COP_SELECT_REPLACE);
}

static void on_moved(CopSlicesPage *self)
{
    if (self->is_following && cop_slices_get_row(self->slices) >= 0)
        cop_slices_area_choose(self->area);
}

static void on_dragging(CopSlicesPage *self, gboolean has_begun)
{
    (has_begun ? cop_history_begin : cop_history_end)(cop_history_of(self->entry));
}

static void on_cut(CopSlicesPage *self, gint64 k)
{
    if (self->is_showing || !self->slices)
        return;
    k = CLAMP(k, self->slices->brain->fewest_clusters, self->slices->brain->volume->count);
    if (k == cop_slices_count_parcels(self->slices))
        return;
    cop_history_begin(cop_history_of(self->entry));
    cop_session_cut(self->session, COP_AXIS_ROWS, k);
    on_moved(self);
    cop_history_end(cop_history_of(self->entry));
}

/* A range tells of a drag only through its style. */
static void on_slider_restyled(CopSlicesPage *self, GParamSpec *property, GtkWidget *scale)
{
    const gboolean is_held = self->slices && gtk_widget_has_css_class(scale, "dragging");
    if (is_held != self->is_sliding)
        on_dragging(self, self->is_sliding = is_held);
}

static void on_slid(CopSlicesPage *self)
{
    on_cut(self, llround(exp(gtk_adjustment_get_value(self->slider))));
}

static void on_counted(CopSlicesPage *self)
{
    on_cut(self, llround(gtk_adjustment_get_value(self->count)));
}

static void on_overlay_toggled(CopSlicesPage *self)
{
    if (self->slices)
        self->slices->opacity =
            gtk_toggle_button_get_active(self->overlay) ? COP_SLICES_OPACITY : 0;
    cop_slices_area_invalidate(self->area);
}

static void on_place_edited(CopSlicesPage *self, GtkWidget *entry)
{
    gtk_widget_remove_css_class(entry, "error");
    gtk_widget_set_tooltip_text(entry, "Move the crosshair to these world coordinates, in mm");
}

static void on_place_entered(CopSlicesPage *self, GtkWidget *entry)
{
    g_autoptr(GError) error = NULL;
    if (!self->slices)
        return;
    if (!cop_slices_go_to_text(self->slices, gtk_editable_get_text(GTK_EDITABLE(entry)), &error)) {
        gtk_widget_add_css_class(entry, "error");
        gtk_widget_set_tooltip_text(entry, error->message);
        return;
    }
    gtk_editable_set_text(GTK_EDITABLE(entry), "");
    gtk_widget_grab_focus(GTK_WIDGET(self->area));
    cop_slices_area_invalidate(self->area);
    on_moved(self);
}

static void show_slices(CopSlicesPage *self, CopSlices *slices)
{
    if (self->is_sliding)
        on_dragging(self, self->is_sliding = FALSE);
    cop_slices_area_set_slices(self->area, slices);
    self->slices = slices;
    gtk_widget_set_visible(self->cut_tools, slices && slices->brain->dendrogram);
    if (!slices)
        return;
    cop_history_of(self->entry);
    follow_cut(self);
    follow_selection(self);
    on_overlay_toggled(self);
    cop_notice_hide(self->notice);
}

static void build_slices(GTask *task, gpointer source, gpointer result, GCancellable *cancellable)
{
    GError *error = NULL;
    CopSlices *slices = cop_slices_new(result, cancellable, &error);
    if (slices)
        g_task_return_pointer(task, slices, (GDestroyNotify)cop_slices_free);
    else
        g_task_return_error(task, error);
}

static void on_slices_built(GObject *entry, GAsyncResult *task, gpointer page)
{
    g_autoptr(GError) error = NULL;
    CopSlices *slices = g_task_propagate_pointer(G_TASK(task), &error);
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        return; /* the page may be gone */
    CopSlicesPage *self = page;
    if (!slices) {
        cop_notice_show_error(self->notice, error);
        return;
    }
    g_object_set_data_full(entry, SLICES_KEY, slices, (GDestroyNotify)cop_slices_free);
    show_slices(self, slices);
}

static void set_entry(CopView *view, CopEntry *entry)
{
    CopSlicesPage *self = COP_SLICES_PAGE(view);
    g_cancellable_cancel(self->cancellable);
    g_clear_object(&self->cancellable);
    show_slices(self, NULL);
    g_signal_group_set_target(self->entry_signals, entry);
    g_signal_group_set_target(self->selection_signals, entry ? cop_selection_of(entry) : NULL);
    g_set_object(&self->entry, entry);
    if (!entry)
        return;
    show_slices(self, g_object_get_data(G_OBJECT(entry), SLICES_KEY));
    if (self->slices)
        return;
    cop_notice_show_busy(self->notice, "Drawing…");
    self->cancellable = g_cancellable_new();
    g_autoptr(GTask) task = g_task_new(entry, self->cancellable, on_slices_built, self);
    g_task_set_task_data(task, cop_entry_get_result(entry), NULL);
    cop_worker_run(task, build_slices);
}

static CopFigureRequest *dup_figure(CopView *view)
{
    const CopSlices *slices = COP_SLICES_PAGE(view)->slices;
    CopFigureRequest *request = cop_figure_request_new("slices");
    if (!slices)
        return request;
    double world[3];
    char digits[3][G_ASCII_DTOSTR_BUF_SIZE];
    cop_slices_get_world(slices, world);
    for (int axis = 0; axis < 3; axis++)
        g_ascii_formatd(digits[axis], sizeof digits[axis], "%.7g", world[axis]);
    g_autofree char *place = g_strjoin(",", digits[0], digits[1], digits[2], NULL);
    cop_figure_request_set(request, "at", place);
    cop_figure_request_set(request, "parcel-opacity", slices->opacity > 0 ? NULL : "0");
    cop_figure_set_highlight(request, slices->selected);
    return request;
}

static void view_init(CopViewInterface *interface)
{
    interface->set_entry = set_entry;
    interface->dup_figure = dup_figure;
}

gboolean cop_slices_page_applies(const CopResult *result)
{
    return cop_figure_applies(cop_figure_find("slices"), result);
}

CopView *cop_slices_page_new(CopSession *session, GActionMap *actions)
{
    CopSlicesPage *self = g_object_new(COP_TYPE_SLICES_PAGE, NULL);
    self->session = g_object_ref(session);
    return COP_VIEW(self);
}

static gboolean cop_slices_page_grab_focus(GtkWidget *widget)
{
    return gtk_widget_grab_focus(GTK_WIDGET(COP_SLICES_PAGE(widget)->area));
}

static void cop_slices_page_dispose(GObject *object)
{
    CopSlicesPage *self = COP_SLICES_PAGE(object);
    if (self->entry)
        set_entry(COP_VIEW(self), NULL);
    g_clear_object(&self->entry_signals);
    g_clear_object(&self->selection_signals);
    g_clear_object(&self->session);
    G_OBJECT_CLASS(cop_slices_page_parent_class)->dispose(object);
}

static void cop_slices_page_class_init(CopSlicesPageClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cop_slices_page_dispose;
    widget_class->grab_focus = cop_slices_page_grab_focus;
    g_type_ensure(COP_TYPE_SLICES_AREA);
    g_type_ensure(COP_TYPE_NOTICE);
    gtk_widget_class_set_template_from_resource(widget_class, COP_RESOURCE("ui/slices-page.ui"));
    gtk_widget_class_bind_template_child(widget_class, CopSlicesPage, area);
    gtk_widget_class_bind_template_child(widget_class, CopSlicesPage, notice);
    gtk_widget_class_bind_template_child(widget_class, CopSlicesPage, cut_tools);
    gtk_widget_class_bind_template_child(widget_class, CopSlicesPage, slider);
    gtk_widget_class_bind_template_child(widget_class, CopSlicesPage, count);
    gtk_widget_class_bind_template_child(widget_class, CopSlicesPage, overlay);
    gtk_widget_class_bind_template_callback(widget_class, on_moved);
    gtk_widget_class_bind_template_callback(widget_class, on_chosen);
    gtk_widget_class_bind_template_callback(widget_class, on_cut);
    gtk_widget_class_bind_template_callback(widget_class, on_dragging);
    gtk_widget_class_bind_template_callback(widget_class, on_slid);
    gtk_widget_class_bind_template_callback(widget_class, on_slider_restyled);
    gtk_widget_class_bind_template_callback(widget_class, on_counted);
    gtk_widget_class_bind_template_callback(widget_class, on_overlay_toggled);
    gtk_widget_class_bind_template_callback(widget_class, on_place_edited);
    gtk_widget_class_bind_template_callback(widget_class, on_place_entered);
}

static void cop_slices_page_init(CopSlicesPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->entry_signals = g_signal_group_new(COP_TYPE_ENTRY);
    self->selection_signals = g_signal_group_new(COP_TYPE_SELECTION);
    g_signal_group_connect_swapped(self->entry_signals, "changed", G_CALLBACK(follow_cut), self);
    g_signal_group_connect_swapped(self->selection_signals, "changed", G_CALLBACK(follow_selection),
                                   self);
}
