/* The selectivity curve, with a distance to move along it and to run at. */
#include "ui/tui/screens/screens.h"

#include "app/session/describe.h"
#include "app/session/neighbours.h"
#include "ui/tui/dialogs/dialogs.h"
#include "ui/tui/widgets/chart.h"
#include "ui/tui/work.h"

typedef struct {
    TuiPane pane;
    CopEpsCurve curve;
    CopEpsChoice *choice;
    TuiWork forecast;
    double forecast_eps;
    TuiPlot plot;
} Screen;

typedef struct {
    CopResult *result;
    double eps;
} Request;

static gpointer predict(gpointer data, GCancellable *cancellable, GError **error)
{
    const Request *request = data;
    CopJoinForecast forecast;
    return cop_forecast_join(request->result, request->eps, &forecast,
                             &(CopWatch){.cancellable = cancellable}, error)
               ? cop_describe_forecast(&forecast)
               : NULL;
}

static void free_request(gpointer request)
{
    cop_result_unref(((Request *)request)->result);
    g_free(request);
}

static void draw_reading(Screen *self, TuiRect area)
{
    static const TuiWorkClass class = {predict, free_request, g_free};
    double eps = self->choice->eps;
    if (!self->forecast.class || self->forecast_eps != eps) {
        Request request = {cop_result_ref(cop_entry_get_result(self->pane.entry)), eps};
        self->forecast_eps = eps;
        tui_work_start(&self->forecast, &class, &self->pane, g_memdup2(&request, sizeof request));
    }
    g_autofree char *distance = cop_describe_real(eps);
    g_autofree char *reading = cop_eps_curve_describe(&self->curve, eps);
    TuiRect line = tui_take_top(&area, 1);
    tui_printf(&line, TUI_BOLD, "ε = %s: %s", distance, reading);
    if (self->forecast.error)
        tui_write(&area, TUI_PROBLEM, self->forecast.error->message);
    else
        tui_write(&area, self->forecast.value ? TUI_PLAIN : TUI_DIM,
                  self->forecast.value ? self->forecast.value : "Predicting memory and time…");
}

static gboolean draw(TuiPane *pane, TuiRect area)
{
    Screen *self = (Screen *)pane;
    const CopResult *result = cop_entry_get_result(pane->entry);
    self->curve = cop_eps_curve_of(result);
    self->choice = cop_eps_choice_of(pane->entry, &self->curve);
    area = tui_rect_inset(area, 1, 0);
    tui_take_top(&area, area.height > 20);
    draw_reading(self, tui_take_bottom(&area, 2));

    double eps = self->choice->eps;
    g_autoptr(CopChart) chart = cop_chart_selectivity(result);
    cop_chart_mark_eps(chart, COP_CHART_X, eps);
    tui_chart_draw(chart, area, NULL, &self->plot);
    int x, y;
    if (self->plot.area.width > 0 &&
        tui_plot_find_cell(&self->plot,
                           tui_plot_place(&self->plot, eps, cop_eps_curve_read(&self->curve, eps)),
                           &x, &y))
        tui_put(x, y, TUI_BOLD, "●");
    return TRUE;
}

static gboolean handle(TuiPane *pane, const TuiEvent *event)
{
    Screen *self = (Screen *)pane;
    if ((event->kind != TUI_EVENT_CLICK && event->kind != TUI_EVENT_DRAG) ||
        !tui_rect_contains(self->plot.area, event->x, event->y))
        return FALSE;
    double share = tui_plot_place_of_cell(&self->plot, event->x, event->y).x;
    CopSpan range = self->plot.ranges[COP_CHART_X];
    self->choice->eps =
        cop_eps_curve_settle(&self->curve, range.from * pow(range.to / range.from, share));
    return TRUE;
}

static void step(TuiPane *pane, int steps)
{
    Screen *self = (Screen *)pane;
    self->choice->eps = cop_eps_curve_step(&self->curve, self->choice->eps, steps);
}

static void jump(TuiPane *pane, int direction)
{
    Screen *self = (Screen *)pane;
    self->choice->eps = cop_eps_curve_jump(&self->curve, self->choice->eps, direction);
}

static void run(Screen *self, const char *operation)
{
    cop_session_run_at(tui_app_get_session(self->pane.app), operation, *self->choice);
    tui_app_follow_run(self->pane.app);
}

static void join(TuiPane *pane, int unused)
{
    run((Screen *)pane, "join");
}

static gboolean accept_min_points(TuiApp *app, const char *text, gpointer data, GError **error)
{
    Screen *self = data;
    gint64 min_points;
    if (!g_ascii_string_to_signed(text, 10, 1, G_MAXINT32, &min_points, NULL))
        return cop_fail(error, COP_ERROR_USAGE, "give a whole number, at least 1");
    self->choice->min_points = min_points;
    run(self, "dbscan");
    return TRUE;
}

static void ask_min_points(TuiPane *pane, int unused)
{
    g_autofree char *present =
        g_strdup_printf("%" G_GINT64_FORMAT, ((Screen *)pane)->choice->min_points);
    tui_prompt(pane->app, &(TuiPrompt){.title = "Least points",
                                       .text = present,
                                       .accept = accept_min_points,
                                       .data = pane});
}

static void clear(TuiPane *pane)
{
    tui_work_clear(&((Screen *)pane)->forecast);
}

static gboolean applies(CopEntry *entry)
{
    return cop_result_has_curve(cop_entry_get_result(entry));
}

static const TuiBinding bindings[] = {
    {{TUI_KEY_RIGHT, 'l'},
     "←→",
     "move ε",
     "Move the distance a little; or click, or drag",
     step,
     1},
    {{TUI_KEY_LEFT, 'h'}, .act = step, -1},
    {{TUI_KEY_UP, 'k'}, "↑↓", "next point", "Go to a distance that was counted", jump, 1},
    {{TUI_KEY_DOWN, 'j'}, .act = jump, -1},
    {{TUI_KEY_ENTER}, "Enter", "join", "Count the pairs within this distance", join},
    {{'d'}, "d", "DBSCAN…", "Run DBSCAN at this distance", ask_min_points},
    {{0}},
};

const TuiPaneClass tui_curve_screen = {
    .title = "Curve",
    .size = sizeof(Screen),
    .bindings = bindings,
    .draw = draw,
    .handle = handle,
    .clear = clear,
    .applies = applies,
    .shows_answer = TRUE,
};
