#include "ui/gtk/views/cells-view.h"

#include "app/session/pop.h"
#include "app/session/work.h"
#include "ui/gtk/resources.h"
#include "ui/gtk/views/linked-view.h"
#include "ui/gtk/views/timeline.h"
#include "ui/scene/figures/figures.h"
#include "ui/scene/figures/options.h"
#include "ui/scene/pop/plot.h"

#define MOST_DISCS 1500
#define WHEEL_ZOOM 1.3
#define MOST_ZOOM 1e5

typedef struct {
    CopJob *job; /* to preview, on `matrix`; NULL for the entry's own run */
    CopMatrix *matrix;
    CopReplay *replay;
    CopChart *merges;
} Cells;

G_DECLARE_FINAL_TYPE(CopCellsView, cop_cells_view, COP, CELLS_VIEW, CopLinkedView)

struct _CopCellsView {
    CopLinkedView parent_instance;
    CopTimeline *timeline;
    GtkLabel *hint;
    GtkWidget *back_button;
    CopWork *work;
    Cells *shown;
    char *previewed, *dismissed; /* as from cop_job_describe_cells() */
    CopSpan visible[2];
    CopPlotFrame frame, dragged; /* as last drawn, and when a drag began */
    CopPoint pointer;
};

G_DEFINE_FINAL_TYPE(CopCellsView, cop_cells_view, COP_TYPE_LINKED_VIEW)

static void clear_cells(gpointer data)
{
    Cells *cells = data;
    g_clear_pointer(&cells->job, cop_job_free);
    g_clear_pointer(&cells->matrix, cop_matrix_unref);
    g_clear_pointer(&cells->replay, cop_replay_free);
    g_clear_pointer(&cells->merges, cop_chart_free);
}

static void release_cells(gpointer cells)
{
    g_rc_box_release_full(cells, clear_cells);
}

static gboolean compute(gpointer data, CopResult *result, const CopWatch *watch, GError **error)
{
    Cells *cells = data;
    g_autoptr(CopResult) source = cells->job
                                      ? cop_preview_cells(cells->job, cells->matrix, watch, error)
                                      : cop_result_ref(result);
    cells->replay = source ? cop_replay_new(source, error) : NULL;
    if (cells->replay && !cells->job)
        cells->merges = cop_chart_merges(&cells->replay->record);
    return cells->replay != NULL;
}

static void drop_shown(CopCellsView *self)
{
    cop_timeline_set_replay(self->timeline, NULL);
    g_clear_pointer(&self->shown, release_cells);
    self->frame = (CopPlotFrame){0};
}

static void redraw(CopCellsView *self)
{
    const CopReplay *replay = self->shown->replay;
    g_autofree char *phase = cop_replay_describe_phase(replay);
    g_autofree char *cells = cop_replay_describe_cells(replay);
    g_autofree char *step = cop_replay_describe_step(replay);
    g_autofree char *summary =
        self->shown->job ? g_strconcat("Preview: ", cells, NULL)
                         : g_strjoin("; ", phase, cells, step, self->shown->merges->note, NULL);
    cop_linked_view_redraw(self, summary);
    g_debug("cells: %s", summary);
}

static void show(gpointer view, gpointer data, const GError *error)
{
    CopCellsView *self = view;
    Cells *cells = data;
    drop_shown(self);
    gtk_label_set_text(self->hint, cells->job ? "The first cells that the form would give"
                                              : "Running; the timeline follows");
    gtk_widget_set_visible(GTK_WIDGET(self->hint), error || !cells->replay->dendrogram);
    gtk_widget_set_visible(self->back_button,
                           cells->job && cop_result_has_cells(cop_linked_view_get_result(self)));
    if (error) {
        cop_notice_show_error(cop_linked_view_get_notice(self), error);
        return;
    }
    self->shown = g_rc_box_acquire(cells);
    if (cells->replay->dendrogram)
        cop_timeline_set_replay(self->timeline, cells->replay);
    redraw(self);
}

/* Returns what the form asks for, unless the entry already shows that. */
static char *describe_wanted(CopCellsView *self, const CopJob *form)
{
    CopEntry *entry = cop_linked_view_get_entry(self);
    CopResult *result = cop_entry_get_result(entry);
    g_autofree char *wanted = result ? cop_job_describe_cells(form) : NULL;
    if (!wanted || !cop_result_has_cells(result))
        return g_steal_pointer(&wanted);
    g_autofree char *own = cop_job_describe_cells(cop_result_get_job(result));
    gboolean is_new = g_strcmp0(wanted, own) != 0 && g_strcmp0(wanted, self->dismissed) != 0;
    return is_new ? g_steal_pointer(&wanted) : NULL;
}

static void update(CopLinkedView *view, CopChanges changes)
{
    CopCellsView *self = COP_CELLS_VIEW(view);
    CopSession *session = cop_linked_view_get_session(self);
    CopEntry *entry = cop_linked_view_get_entry(self);
    CopMatrix *matrix = cop_session_get_matrix(session);
    g_autoptr(CopJob) form = cop_draft_dup_job(cop_session_get_run_draft(session));
    g_autofree char *wanted = matrix ? describe_wanted(self, form) : NULL;
    gboolean has_advanced = changes & COP_CHANGE_CLUSTERS && !cop_entry_get_result(entry);
    if (!(changes & COP_CHANGE_SOURCE) && !has_advanced && g_strcmp0(wanted, self->previewed) == 0)
        return;
    Cells *cells = g_rc_box_new0(Cells);
    if (wanted)
        *cells = (Cells){.job = g_steal_pointer(&form), .matrix = cop_matrix_ref(matrix)};
    g_free(self->previewed);
    self->previewed = g_steal_pointer(&wanted);
    if (!self->shown)
        cop_notice_show_busy(cop_linked_view_get_notice(self), "Laying out the cells…");
    cop_work_start(self->work, entry, cells);
}

static void on_form_changed(CopCellsView *self)
{
    if (cop_linked_view_get_result(self) && gtk_widget_get_mapped(GTK_WIDGET(self)))
        update(COP_LINKED_VIEW(self), 0);
}

static void on_back_clicked(CopCellsView *self)
{
    g_free(self->dismissed);
    self->dismissed = g_strdup(self->previewed);
    on_form_changed(self);
    gtk_widget_grab_focus(GTK_WIDGET(self));
}

static void forget(CopLinkedView *view)
{
    CopCellsView *self = COP_CELLS_VIEW(view);
    if (!self->work)
        return;
    cop_work_stop(self->work);
    drop_shown(self);
    g_clear_pointer(&self->previewed, g_free);
    g_clear_pointer(&self->dismissed, g_free);
    self->visible[0] = self->visible[1] = (CopSpan){0};
}

static void draw(CopLinkedView *view, CopDisplayList *list)
{
    CopCellsView *self = COP_CELLS_VIEW(view);
    if (!self->shown)
        return;
    CopPopPlot plot = {self->shown->replay,
                       self->shown->merges,
                       self->shown->job ? "Preview" : NULL,
                       {self->visible[0], self->visible[1]},
                       MOST_DISCS};
    g_autoptr(GError) error = NULL;
    if (!cop_pop_plot_draw(&plot, list, &self->frame, &error))
        cop_draw_heading(list, NULL, error->message,
                         (CopPoint){self->frame.area.x, self->frame.area.y}, list->width);
    cop_log_place(cop_linked_view_get_drawing(self), "map", "cells", self->frame.area);
}

static CopPopPoint to_values(const CopPlotFrame *frame, CopPoint point)
{
    return (CopPopPoint){cop_plot_frame_to_value(frame, COP_CHART_X, point.x),
                         cop_plot_frame_to_value(frame, COP_CHART_Y, point.y)};
}

static char *describe(CopLinkedView *view, CopPoint point)
{
    CopCellsView *self = COP_CELLS_VIEW(view);
    self->pointer = point;
    if (!cop_rect_holds(self->frame.area, point))
        return NULL;
    gint64 cell = cop_replay_find_cell(self->shown->replay, to_values(&self->frame, point));
    return cell >= 0 ? cop_replay_describe_cell(self->shown->replay, cell) : NULL;
}

/* Makes the part of `frame` that lies in `rect` the one that shows. */
static void look_at(CopCellsView *self, const CopPlotFrame *frame, CopRect rect)
{
    CopPopPoint from = to_values(frame, (CopPoint){rect.x, rect.y + rect.height});
    CopPopPoint to = to_values(frame, (CopPoint){rect.x + rect.width, rect.y});
    self->frame.axes[0].values = self->visible[0] = (CopSpan){from.x, to.x};
    self->frame.axes[1].values = self->visible[1] = (CopSpan){from.y, to.y};
    cop_linked_view_redraw(self, NULL);
}

static void show_all(CopCellsView *self)
{
    self->visible[0] = self->visible[1] = (CopSpan){0};
    cop_linked_view_redraw(self, NULL);
}

static void zoom(CopCellsView *self, CopPoint centre, double factor)
{
    if (self->frame.area.width == 0)
        return;
    const CopSpan *extent = self->shown->replay->extent;
    CopRect area = self->frame.area;
    double shown =
        factor * fmax(cop_span_length(extent[0]) / cop_span_length(self->frame.axes[0].values),
                      cop_span_length(extent[1]) / cop_span_length(self->frame.axes[1].values));
    if (shown <= 1)
        show_all(self);
    else if (shown < MOST_ZOOM)
        look_at(self, &self->frame,
                (CopRect){centre.x - (centre.x - area.x) / factor,
                          centre.y - (centre.y - area.y) / factor, area.width / factor,
                          area.height / factor});
}

static gboolean on_scroll(CopCellsView *self, double across, double down)
{
    if (cop_rect_holds(self->frame.area, self->pointer))
        zoom(self, self->pointer, pow(WHEEL_ZOOM, -CLAMP(down, -3, 3)));
    return TRUE;
}

static void on_zoom(GtkWidget *view, const char *name, GVariant *factor)
{
    CopRect area = COP_CELLS_VIEW(view)->frame.area;
    zoom(COP_CELLS_VIEW(view), (CopPoint){area.x + area.width / 2, area.y + area.height / 2},
         g_variant_get_double(factor));
}

static void on_drag_begin(CopCellsView *self, double x, double y)
{
    gboolean can_pan =
        cop_rect_holds(self->frame.area, (CopPoint){x, y}) && cop_span_length(self->visible[0]) > 0;
    self->dragged = can_pan ? self->frame : (CopPlotFrame){0};
}

static void on_drag(CopCellsView *self, double across, double down)
{
    CopRect area = self->dragged.area;
    if (area.width > 0)
        look_at(self, &self->dragged,
                (CopRect){area.x - across, area.y - down, area.width, area.height});
}

static void click(CopLinkedView *view, CopPoint point, int presses, GdkModifierType keys)
{
    if (presses == 2)
        show_all(COP_CELLS_VIEW(view));
}

static CopFigureRequest *dup_figure(CopLinkedView *view)
{
    CopCellsView *self = COP_CELLS_VIEW(view);
    CopFigureRequest *request = cop_figure_request_new("cells");
    if (!self->shown)
        return request;
    const CopReplay *replay = self->shown->replay;
    cop_figure_set_range(request, "x-range", self->visible[0]);
    cop_figure_set_range(request, "y-range", self->visible[1]);
    if (self->shown->job)
        cop_figure_set_cell_preview(request, replay->result);
    gboolean starts_phase =
        (double)replay->step == replay->record.phases[replay->phase].first_merge;
    g_autofree char *number =
        g_strdup_printf("%" G_GINT64_FORMAT, starts_phase ? replay->phase + 1 : replay->step);
    cop_figure_request_set(request, starts_phase ? "phase" : "step", number);
    return request;
}

static gboolean offers_axis(const CopResult *result, CopAxis axis)
{
    return FALSE;
}

CopView *cop_cells_view_new(CopSession *session, GActionMap *actions)
{
    CopView *self = cop_linked_view_new(cop_cells_view_get_type(), "The cells of PoP", session);
    g_signal_connect_object(cop_session_get_run_draft(session), "changed",
                            G_CALLBACK(on_form_changed), self, G_CONNECT_SWAPPED);
    return self;
}

static void cop_cells_view_dispose(GObject *object)
{
    forget(COP_LINKED_VIEW(object));
    g_clear_pointer(&COP_CELLS_VIEW(object)->work, cop_work_free);
    G_OBJECT_CLASS(cop_cells_view_parent_class)->dispose(object);
}

static void cop_cells_view_class_init(CopCellsViewClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    CopLinkedViewClass *view_class = COP_LINKED_VIEW_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cop_cells_view_dispose;
    view_class->forget = forget;
    view_class->update = update;
    view_class->draw = draw;
    view_class->dup_figure = dup_figure;
    view_class->offers_axis = offers_axis;
    view_class->describe = describe;
    view_class->click = click;
    g_type_ensure(COP_TYPE_TIMELINE);
    gtk_widget_class_install_action(widget_class, "cells.zoom", "d", on_zoom);
    gtk_widget_class_set_template_from_resource(widget_class, COP_RESOURCE("ui/cells-view.ui"));
    gtk_widget_class_bind_template_child(widget_class, CopCellsView, timeline);
    gtk_widget_class_bind_template_child(widget_class, CopCellsView, hint);
    gtk_widget_class_bind_template_child(widget_class, CopCellsView, back_button);
    gtk_widget_class_bind_template_callback(widget_class, redraw);
    gtk_widget_class_bind_template_callback(widget_class, on_back_clicked);
    gtk_widget_class_bind_template_callback(widget_class, on_scroll);
    gtk_widget_class_bind_template_callback(widget_class, on_drag_begin);
    gtk_widget_class_bind_template_callback(widget_class, on_drag);
}

static void cop_cells_view_init(CopCellsView *self)
{
    static const CopWorkKind kind = {compute, show, release_cells};
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_widget_insert_action_group(GTK_WIDGET(self), "replay",
                                   cop_timeline_get_actions(self->timeline));
    self->work = cop_work_new(&kind, self);
}
