#include "ui/tui/widgets/plot.h"

#include "ui/scene/ticks.h"
#include <math.h>

#define BRAILLE 0x2800
#define CELLS_PER_X_TICK 9
#define LINES_PER_Y_TICK 2
#define WIDEST_TICK 10
#define ROUNDING 1e-9

struct TuiPlotCell {
    guint8 dots;
    char sign;
    CopColour ink;
    int votes;
};

/* The Linux console takes UTF-8, but its fonts have no braille. */
static gboolean has_braille(void)
{
    return tui_text_can_show(BRAILLE) && g_strcmp0(g_getenv("TERM"), "linux") != 0;
}

static double to_fraction(const TuiPlot *plot, CopChartDirection direction, double value)
{
    CopSpan range = plot->ranges[direction];
    if (plot->is_log[direction])
        return (log(value) - log(range.from)) / (log(range.to) - log(range.from));
    return (value / 2 - range.from / 2) / (range.to / 2 - range.from / 2);
}

TuiPlace tui_plot_place(const TuiPlot *plot, double x, double y)
{
    return (TuiPlace){to_fraction(plot, COP_CHART_X, x), to_fraction(plot, COP_CHART_Y, y)};
}

/* Returns -1 outside the plot. */
static int to_index(double fraction, int count)
{
    return fraction >= -ROUNDING && fraction <= 1 + ROUNDING
               ? CLAMP((int)(fraction * count), 0, count - 1)
               : -1;
}

gboolean tui_plot_find_cell(const TuiPlot *plot, TuiPlace place, int *x, int *y)
{
    int across = to_index(place.x, plot->area.width), up = to_index(place.y, plot->area.height);
    *x = plot->area.x + across;
    *y = plot->area.y + plot->area.height - 1 - up;
    return across >= 0 && up >= 0;
}

TuiPlace tui_plot_place_of_cell(const TuiPlot *plot, int x, int y)
{
    return (TuiPlace){(x - plot->area.x + 0.5) / plot->area.width,
                      1 - (y - plot->area.y + 0.5) / plot->area.height};
}

static GArray *list_ticks(const CopChartAxis *axis, CopSpan range, int most)
{
    return axis->names && axis->names->len > 0
               ? g_array_ref(axis->names)
               : cop_ticks_new(range, cop_chart_axis_get_tick_style(axis), most);
}

static void draw_y_axis(TuiPlot *plot, TuiRect *area, const CopChartAxis *axis)
{
    g_autoptr(GArray) ticks =
        list_ticks(axis, plot->ranges[COP_CHART_Y], area->height / LINES_PER_Y_TICK);
    int width = 0, x, y;
    for (guint i = 0; i < ticks->len; i++)
        width = MAX(width, tui_text_measure(g_array_index(ticks, CopChartMark, i).text));
    TuiRect labels = tui_take_left(area, MIN(width, WIDEST_TICK));
    TuiRect line = tui_take_left(area, 1);
    plot->area = *area;
    tui_fill(line, TUI_DIM, "│");
    for (guint i = 0; i < ticks->len; i++) {
        const CopChartMark *tick = &g_array_index(ticks, CopChartMark, i);
        if (tui_plot_find_cell(plot, (TuiPlace){0, to_fraction(plot, COP_CHART_Y, tick->value)}, &x,
                               &y)) {
            TuiRect place = {labels.x, y, labels.width, 1};
            tui_fill(place, TUI_PLAIN, " ");
            tui_write_right(&place, TUI_DIM, tick->text);
            tui_put(line.x, y, TUI_DIM, "┤");
        }
    }
}

static void draw_x_axis(const TuiPlot *plot, const CopChartAxis *axis)
{
    TuiRect area = plot->area, line = {area.x, area.y + area.height, area.width, 1};
    g_autoptr(GArray) ticks =
        list_ticks(axis, plot->ranges[COP_CHART_X], area.width / CELLS_PER_X_TICK);
    tui_fill(line, TUI_DIM, "─");
    tui_put(area.x - 1, line.y, TUI_DIM, "└");
    int free_from = 0, x, y;
    for (guint i = 0; i < ticks->len; i++) {
        const CopChartMark *tick = &g_array_index(ticks, CopChartMark, i);
        if (!tui_plot_find_cell(plot, (TuiPlace){to_fraction(plot, COP_CHART_X, tick->value), 0},
                                &x, &y))
            continue;
        int width = MIN(tui_text_measure(tick->text), MIN(area.width, 2 * WIDEST_TICK));
        int start = CLAMP(x - width / 2, area.x - 1, area.x + area.width - width);
        if (start >= free_from) {
            tui_put(x, line.y, TUI_DIM, "┬");
            tui_write(&(TuiRect){start, line.y + 1, width, 1}, TUI_DIM, tick->text);
            free_from = start + width + 1;
        }
    }
    g_autofree char *title = axis->title ? g_strdup_printf(" %s ▸", axis->title) : NULL;
    if (title)
        tui_write_right(&line, TUI_PLAIN, title);
}

void tui_plot_begin(TuiPlot *plot, TuiRect area, const CopChartAxis axes[2],
                    const CopSpan ranges[2])
{
    *plot = (TuiPlot){.ranges = {ranges[0], ranges[1]},
                      .is_log = {axes[0].is_log, axes[1].is_log},
                      .dots = {has_braille() ? 2 : 1, has_braille() ? 4 : 1}};
    TuiRect titles = tui_take_top(&area, 1);
    tui_take_bottom(&area, 2);
    if (axes[COP_CHART_Y].title)
        tui_printf(&titles, TUI_PLAIN, "▴ %s  ", axes[COP_CHART_Y].title);
    draw_y_axis(plot, &area, &axes[COP_CHART_Y]);
    draw_x_axis(plot, &axes[COP_CHART_X]);
    plot->cells = g_new0(TuiPlotCell, (gsize)area.width * area.height);
}

/* Boyer and Moore's majority vote. */
static void vote(TuiPlotCell *cell, TuiPen pen)
{
    if (!pen.yields || cell->votes == 0) {
        cell->ink = pen.ink;
        cell->sign = pen.sign;
        cell->votes = pen.yields ? 1 : G_MAXINT / 2;
    } else {
        cell->votes += cell->ink == pen.ink && cell->sign == pen.sign ? 1 : -1;
    }
}

void tui_plot_dot(TuiPlot *plot, TuiPlace place, TuiPen pen)
{
    static const guint8 bits[4][2] = {{0x40, 0x80}, {0x04, 0x20}, {0x02, 0x10}, {0x01, 0x08}};
    int x = to_index(place.x, plot->area.width * plot->dots[0]);
    int y = to_index(place.y, plot->area.height * plot->dots[1]);
    if (x < 0 || y < 0)
        return;
    TuiPlotCell *cell = &plot->cells[y / plot->dots[1] * plot->area.width + x / plot->dots[0]];
    cell->dots |= bits[y % plot->dots[1]][x % plot->dots[0]];
    vote(cell, pen);
}

void tui_plot_line(TuiPlot *plot, TuiPlace from, TuiPlace to, TuiPen pen)
{
    double across = fabs(to.x - from.x) * plot->area.width * plot->dots[0];
    double up = fabs(to.y - from.y) * plot->area.height * plot->dots[1];
    int steps = isfinite(across + up) ? (int)MIN(MAX(across, up), G_MAXINT16) + 1 : -1;
    for (int step = 0; step <= steps; step++) {
        double t = (double)step / steps;
        tui_plot_dot(plot, (TuiPlace){from.x + t * (to.x - from.x), from.y + t * (to.y - from.y)},
                     pen);
    }
}

void tui_plot_end(TuiPlot *plot)
{
    TuiRect area = plot->area;
    for (int i = 0; i < area.width * area.height; i++) {
        const TuiPlotCell *cell = &plot->cells[i];
        char sign[8] = {(char)(cell->sign ? cell->sign : '*')};
        if (!cell->sign && plot->dots[0] > 1)
            g_unichar_to_utf8(BRAILLE + cell->dots, sign);
        if (cell->dots)
            tui_put(area.x + i % area.width, area.y + area.height - 1 - i / area.width,
                    (TuiStyle){.ink = cell->ink}, sign);
    }
    g_clear_pointer(&plot->cells, g_free);
}

char tui_sign_for_label(gint64 label)
{
    static const char signs[] = "123456789abcdefghijklmnopqrstuvwxyz";
    if (label < 1)
        return '.';
    return signs[(label - 1) % (gint64)strlen(signs)];
}
