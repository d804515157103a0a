#include "ui/gtk/views/profiles-view.h"

#include "app/session/charts.h"
#include "app/session/work.h"
#include "core/result.h"
#include "ui/gtk/resources.h"
#include "ui/gtk/views/linked-view.h"
#include "ui/scene/chart.h"
#include "ui/scene/figures/options.h"
#include "ui/scene/palette.h"
#include "ui/scene/scale.h"

#define LEAST_SHARE_OF_NATURAL_HEIGHT 0.72

typedef struct {
    CopAxis axis;
    CopIndexSet *selected;
    CopResult *result;
    gint64 n_clusters;
    GPtrArray *charts;
    GArray *palette;
} Profiles;

G_DECLARE_FINAL_TYPE(CopProfilesView, cop_profiles_view, COP, PROFILES_VIEW, CopLinkedView)

struct _CopProfilesView {
    CopLinkedView parent_instance;
    GtkLabel *hint;
    CopWork *work;
    Profiles *shown;
    GArray *frames; /* of the charts that are shown, once they are drawn */
    guint fit_source;
};

G_DEFINE_FINAL_TYPE(CopProfilesView, cop_profiles_view, COP_TYPE_LINKED_VIEW)

static void clear_profiles(gpointer data)
{
    Profiles *profiles = data;
    cop_index_set_unref(profiles->selected);
    g_clear_pointer(&profiles->result, cop_result_unref);
    g_clear_pointer(&profiles->charts, g_ptr_array_unref);
    g_clear_pointer(&profiles->palette, g_array_unref);
}

static void release_profiles(gpointer profiles)
{
    g_rc_box_release_full(profiles, clear_profiles);
}

static gboolean compute(gpointer data, CopResult *result, const CopWatch *watch, GError **error)
{
    Profiles *profiles = data;
    profiles->result = cop_result_ref(result);
    profiles->n_clusters = cop_count_clusters(result, profiles->axis);
    profiles->charts = cop_chart_profiles(result, profiles->axis, profiles->selected, watch, error);
    profiles->palette =
        profiles->charts ? cop_cluster_palette(result, profiles->axis, error) : NULL;
    return profiles->palette != NULL;
}

static void drop_shown(CopProfilesView *self)
{
    g_clear_pointer(&self->shown, release_profiles);
    g_clear_pointer(&self->frames, g_array_unref);
}

/* Many panels scroll rather than shrink. */
static gboolean fit_height(gpointer view)
{
    CopProfilesView *self = view;
    GtkWidget *drawing = cop_linked_view_get_drawing(self);
    double height = self->shown ? cop_chart_grid_natural_height(self->shown->charts,
                                                                gtk_widget_get_width(drawing))
                                : 0;
    gtk_widget_set_size_request(drawing, -1, (int)(LEAST_SHARE_OF_NATURAL_HEIGHT * height));
    self->fit_source = 0;
    return G_SOURCE_REMOVE;
}

static char *describe_profiles(const Profiles *profiles)
{
    gint64 shown = 0;
    for (guint i = 0; i < profiles->charts->len; i++)
        shown += ((CopChart *)profiles->charts->pdata[i])->cluster > 0;
    if (!cop_result_get_labels(profiles->result, profiles->axis))
        return g_strdup("Cut a tree or run k-means to see each cluster");
    if (shown < profiles->n_clusters)
        return g_strdup_printf("The %" G_GINT64_FORMAT " largest of %" G_GINT64_FORMAT " clusters",
                               shown, profiles->n_clusters);
    return g_strdup("Click a panel to select its cluster");
}

static void show(gpointer view, gpointer data, const GError *error)
{
    CopProfilesView *self = view;
    drop_shown(self);
    if (error) {
        cop_notice_show_error(cop_linked_view_get_notice(self), error);
        return;
    }
    self->shown = g_rc_box_acquire(data);
    g_autofree char *hint = describe_profiles(self->shown);
    g_autofree char *summary = g_strdup_printf("%u panels", self->shown->charts->len);
    gtk_label_set_text(self->hint, hint);
    cop_linked_view_redraw(self, summary);
}

static void forget(CopLinkedView *view)
{
    cop_work_stop(COP_PROFILES_VIEW(view)->work);
    drop_shown(COP_PROFILES_VIEW(view));
}

static void update(CopLinkedView *view, CopChanges changes)
{
    CopProfilesView *self = COP_PROFILES_VIEW(view);
    if (!(changes & (COP_CHANGE_CLUSTERS | COP_CHANGE_SELECTION)))
        return;
    Profiles *profiles = g_rc_box_new0(Profiles);
    profiles->axis = cop_linked_view_get_axis(self);
    profiles->selected = cop_index_set_ref(cop_linked_view_get_selected(self));
    if (!self->shown)
        cop_notice_show_busy(cop_linked_view_get_notice(self), "Averaging…");
    cop_work_start(self->work, cop_linked_view_get_entry(self), profiles);
}

static void draw(CopLinkedView *view, CopDisplayList *list)
{
    CopProfilesView *self = COP_PROFILES_VIEW(view);
    if (!self->fit_source)
        self->fit_source = g_idle_add(fit_height, self);
    if (!self->shown)
        return;
    g_clear_pointer(&self->frames, g_array_unref);
    self->frames = cop_chart_draw_grid(self->shown->charts, list, cop_display_list_get_room(list),
                                       self->shown->palette);
    for (guint i = 0; i < self->frames->len; i++)
        cop_log_place(cop_linked_view_get_drawing(self), "profile",
                      ((CopChart *)self->shown->charts->pdata[i])->title,
                      g_array_index(self->frames, CopPlotFrame, i).area);
}

static int find_panel(CopProfilesView *self, CopPoint point)
{
    for (guint i = 0; self->frames && i < self->frames->len; i++)
        if (cop_rect_holds(g_array_index(self->frames, CopPlotFrame, i).area, point))
            return (int)i;
    return -1;
}

static char *describe(CopLinkedView *view, CopPoint point)
{
    CopProfilesView *self = COP_PROFILES_VIEW(view);
    int panel = find_panel(self, point);
    if (panel < 0)
        return NULL;
    const CopChart *chart = self->shown->charts->pdata[panel];
    const CopSeries *band = chart->series->pdata[0], *line = chart->series->pdata[1];
    gint64 at = lround(cop_plot_frame_to_value(&g_array_index(self->frames, CopPlotFrame, panel),
                                               COP_CHART_X, point.x));
    at = CLAMP(at, 1, line->count) - 1;
    g_autofree char *name = cop_describe_member(cop_result_get_matrix(self->shown->result),
                                                cop_axis_other(self->shown->axis), at);
    if (isnan(line->y[at]))
        return g_strdup_printf("No values\n%s\n%s", name, chart->title);
    g_autofree char *mean = cop_format_number(line->y[at], 4);
    g_autofree char *spread = cop_format_number(band->y[at] - line->y[at], 3);
    return g_strdup_printf("%s ± %s\n%s\n%s", mean, spread, name, chart->title);
}

static void click(CopLinkedView *view, CopPoint point, int presses, GdkModifierType keys)
{
    CopProfilesView *self = COP_PROFILES_VIEW(view);
    int panel = find_panel(self, point);
    gint64 label = panel >= 0 ? ((CopChart *)self->shown->charts->pdata[panel])->cluster : -1;
    if (label < 0 || presses > 1)
        return;
    g_autoptr(CopIndexSet) members =
        cop_cluster_members(self->shown->result, self->shown->axis, label);
    cop_linked_view_select(self, members, keys);
}

static CopFigureRequest *dup_figure(CopLinkedView *view)
{
    CopFigureRequest *request = cop_figure_request_new("profiles");
    cop_figure_set_axis(request, cop_linked_view_get_axis(view));
    cop_figure_set_highlight(request, cop_linked_view_get_selected(view));
    return request;
}

CopView *cop_profiles_view_new(CopSession *session, GActionMap *actions)
{
    return cop_linked_view_new(cop_profiles_view_get_type(), "Profiles of the clusters", session);
}

static void cop_profiles_view_dispose(GObject *object)
{
    CopProfilesView *self = COP_PROFILES_VIEW(object);
    g_clear_handle_id(&self->fit_source, g_source_remove);
    g_clear_pointer(&self->work, cop_work_free);
    drop_shown(self);
    G_OBJECT_CLASS(cop_profiles_view_parent_class)->dispose(object);
}

static void cop_profiles_view_class_init(CopProfilesViewClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    CopLinkedViewClass *view_class = COP_LINKED_VIEW_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cop_profiles_view_dispose;
    view_class->forget = forget;
    view_class->update = update;
    view_class->draw = draw;
    view_class->dup_figure = dup_figure;
    view_class->describe = describe;
    view_class->click = click;
    gtk_widget_class_set_template_from_resource(widget_class, COP_RESOURCE("ui/profiles-view.ui"));
    gtk_widget_class_bind_template_child(widget_class, CopProfilesView, hint);
}

static void cop_profiles_view_init(CopProfilesView *self)
{
    static const CopWorkKind kind = {compute, show, release_profiles};
    gtk_widget_init_template(GTK_WIDGET(self));
    self->work = cop_work_new(&kind, self);
}
