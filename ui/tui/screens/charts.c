/* The charts that a result offers, one at a time, with a cursor that reads them. */
#include "ui/tui/screens/screens.h"

#include "app/session/charts.h"
#include "ui/tui/cutting.h"
#include "ui/tui/widgets/chart.h"
#include "ui/tui/work.h"

#define DIGITS 6

typedef struct {
    TuiPane pane;
    CopAxis axis;
    const CopChartKind *kind;
    TuiWork work;
    gint64 cut;   /* the entry's, when the work was started */
    guint page;   /* among the charts of one kind */
    gint64 point; /* the cursor; negative to start at the cut */
    const CopChart *chart;
    TuiPlot plot;
} Screen;

typedef struct {
    CopResult *result;
    const CopChartKind *kind;
    CopAxis axis;
} Request;

static gpointer build(gpointer data, GCancellable *cancellable, GError **error)
{
    const Request *request = data;
    return request->kind->make(request->result, request->axis,
                               &(CopWatch){.cancellable = cancellable}, error);
}

static void free_request(gpointer request)
{
    cop_result_unref(((Request *)request)->result);
    g_free(request);
}

static const CopChartKind *get_nth_kind(const CopResult *result, CopAxis axis, int position)
{
    for (const CopChartKind *kind = cop_chart_kinds(); kind->name; kind++)
        if (kind->applies(result, axis) && position-- == 0)
            return kind;
    return NULL;
}

static void choose_kind(Screen *self, const CopChartKind *kind)
{
    tui_work_clear(&self->work);
    self->kind = kind;
    self->page = 0;
    self->point = -1;
}

static void keep_up(Screen *self, CopResult *result)
{
    static const TuiWorkClass class = {build, free_request, (GDestroyNotify)g_ptr_array_unref};
    if (!self->kind)
        self->axis = cop_usual_axis(result);
    if (!self->kind || !self->kind->applies(result, self->axis))
        choose_kind(self, get_nth_kind(result, self->axis, 0));
    gint64 cut = cop_entry_get_cut(self->pane.entry, self->axis);
    if (self->work.class && cut == self->cut)
        return;
    self->cut = cut;
    Request request = {cop_result_ref(result), self->kind, self->axis};
    tui_work_start(&self->work, &class, &self->pane, g_memdup2(&request, sizeof request));
}

static void draw_kinds(const Screen *self, const CopResult *result, TuiRect line)
{
    const CopChartKind *kind;
    for (int i = 0; (kind = get_nth_kind(result, self->axis, i)); i++)
        tui_write_button(&line, kind == self->kind ? TUI_BUTTON : TUI_DIM, kind->title,
                         TUI_KEY_ITEM + i);
    if (line.width > 10)
        tui_write_right(&line, TUI_DIM, self->axis == COP_AXIS_ROWS ? "of rows" : "of columns");
}

/* The one that the cursor reads: the line in front. */
static const CopSeries *get_series(const Screen *self)
{
    for (guint i = self->chart ? self->chart->series->len : 0; i-- > 0;) {
        const CopSeries *series = self->chart->series->pdata[i];
        if (series->kind == COP_SERIES_LINE && series->count > 0)
            return series;
    }
    return NULL;
}

static void write_reading(TuiRect *line, const CopChartAxis *axis, double value)
{
    g_autofree char *number = cop_format_number(value, DIGITS);
    const char *text = number;
    for (guint i = 0; i < axis->names->len; i++)
        if (g_array_index(axis->names, CopChartMark, i).value == value)
            text = g_array_index(axis->names, CopChartMark, i).text;
    if (axis->title)
        tui_printf(line, TUI_PLAIN, "%s: ", axis->title);
    tui_printf(line, TUI_BOLD, "%s   ", text);
}

static void draw_cursor(Screen *self, const TuiClusters *clusters)
{
    const CopSeries *series = get_series(self);
    if (!series)
        return;
    if (self->point < 0 && self->chart->x_counts_clusters && clusters)
        self->point = clusters->count - 1;
    self->point = CLAMP(self->point, 0, series->count - 1);
    double across = series->x[self->point], up = series->y[self->point];
    int x, y;
    if (self->plot.area.width > 0 &&
        tui_plot_find_cell(&self->plot, tui_plot_place(&self->plot, across, up), &x, &y))
        tui_put(x, y, TUI_BOLD, "●");
    TuiRect line = tui_app_get_status_line(self->pane.app);
    write_reading(&line, &self->chart->axes[COP_CHART_X], across);
    write_reading(&line, &self->chart->axes[COP_CHART_Y], up);
}

static gboolean draw(TuiPane *pane, TuiRect area)
{
    Screen *self = (Screen *)pane;
    g_autoptr(CopResult) result = cop_entry_dup_result(pane->entry, NULL);
    self->chart = NULL;
    if (!result || !tui_picture_get(pane, area))
        return FALSE;
    keep_up(self, result);
    area = tui_rect_inset(area, 1, 0);
    tui_take_top(&area, area.height > 20);
    draw_kinds(self, result, tui_take_top(&area, 1));
    const GPtrArray *charts = tui_work_get(&self->work, area, "Working it out…");
    if (!charts || charts->len == 0)
        return TRUE;
    const TuiClusters *clusters = tui_picture_get_clusters(pane, self->axis);
    self->page = MIN(self->page, charts->len - 1);
    self->chart = charts->pdata[self->page];
    tui_chart_draw(self->chart, area, clusters, &self->plot);
    draw_cursor(self, clusters);
    return TRUE;
}

static void go_to_kind(Screen *self, int position, int step)
{
    g_autoptr(CopResult) result = cop_entry_dup_result(self->pane.entry, NULL);
    int count = 0;
    for (; result && get_nth_kind(result, self->axis, count); count++)
        if (step != 0 && get_nth_kind(result, self->axis, count) == self->kind)
            position = count + step;
    if (count > 0)
        choose_kind(self, get_nth_kind(result, self->axis, (position + count) % count));
}

static void step_kind(TuiPane *pane, int step)
{
    go_to_kind((Screen *)pane, 0, step);
}

static gboolean has_line(TuiPane *pane)
{
    return get_series((Screen *)pane) != NULL;
}

static void step_point(TuiPane *pane, int step)
{
    ((Screen *)pane)->point = MAX(((Screen *)pane)->point + step, 0);
}

static gboolean has_pages(TuiPane *pane)
{
    const GPtrArray *charts = ((Screen *)pane)->work.value;
    return charts && charts->len > 1;
}

static void step_page(TuiPane *pane, int step)
{
    Screen *self = (Screen *)pane;
    guint count = ((const GPtrArray *)self->work.value)->len;
    self->page = (self->page + count + step) % count;
}

static gboolean can_cut(TuiPane *pane)
{
    Screen *self = (Screen *)pane;
    return has_line(pane) && self->chart->x_counts_clusters &&
           tui_entry_has_tree(pane->entry, self->axis);
}

static void cut_here(TuiPane *pane, int unused)
{
    Screen *self = (Screen *)pane;
    tui_cut_into(pane, self->axis, (gint64)get_series(self)->x[self->point]);
}

static gboolean has_both_axes(TuiPane *pane)
{
    return cop_is_clustered(cop_entry_get_result(pane->entry),
                            cop_axis_other(((Screen *)pane)->axis));
}

static void swap_axes(TuiPane *pane, int unused)
{
    Screen *self = (Screen *)pane;
    self->axis = cop_axis_other(self->axis);
    choose_kind(self, self->kind);
}

static gboolean handle(TuiPane *pane, const TuiEvent *event)
{
    Screen *self = (Screen *)pane;
    const CopSeries *series = get_series(self);
    if (event->key >= TUI_KEY_ITEM) {
        go_to_kind(self, event->key - TUI_KEY_ITEM, 0);
        return TRUE;
    }
    if (!series || (event->kind != TUI_EVENT_CLICK && event->kind != TUI_EVENT_DRAG) ||
        !tui_rect_contains(self->plot.area, event->x, event->y))
        return FALSE;
    double wanted = tui_plot_place_of_cell(&self->plot, event->x, event->y).x, least = INFINITY;
    for (gint64 i = 0; i < series->count; i++) {
        double distance = fabs(tui_plot_place(&self->plot, series->x[i], 1).x - wanted);
        self->point = distance < least ? i : self->point;
        least = MIN(least, distance);
    }
    if (event->is_double && can_cut(pane))
        cut_here(pane, 0);
    return TRUE;
}

static void clear(TuiPane *pane)
{
    tui_work_clear(&((Screen *)pane)->work);
}

static gboolean applies(CopEntry *entry)
{
    const CopResult *result = cop_entry_get_result(entry);
    return get_nth_kind(result, cop_usual_axis(result), 0) != NULL;
}

static const TuiBinding bindings[] = {
    {{TUI_KEY_DOWN, 'j', ' '},
     "↑↓",
     "chart",
     "Go to the next chart, or the one before",
     step_kind,
     1},
    {{TUI_KEY_UP, 'k'}, .act = step_kind, -1},
    {{TUI_KEY_RIGHT, 'l'}, "←→", "read", "Move along the line; or click", step_point, 1, has_line},
    {{TUI_KEY_LEFT, 'h'}, .act = step_point, -1, has_line},
    {{TUI_KEY_ENTER},
     "Enter",
     "cut here",
     "Cut the tree into this many clusters",
     cut_here,
     0,
     can_cut},
    {{'.', '>', TUI_KEY_PAGE_DOWN},
     ", .",
     "cluster",
     "Go to another cluster's profile",
     step_page,
     1,
     has_pages},
    {{',', '<', TUI_KEY_PAGE_UP}, .act = step_page, -1, has_pages},
    {{'t'},
     "t",
     "other axis",
     "Go between the rows' charts and the columns'",
     swap_axes,
     0,
     has_both_axes},
    {{0}},
};

const TuiPaneClass tui_charts_screen = {
    .title = "Charts",
    .size = sizeof(Screen),
    .bindings = bindings,
    .draw = draw,
    .handle = handle,
    .clear = clear,
    .applies = applies,
};
