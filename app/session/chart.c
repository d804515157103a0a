#include "app/session/chart.h"

#include <float.h>
#include <math.h>

static void free_series(gpointer data)
{
    CopSeries *series = data;
    g_free(series->name);
    g_free(series->x);
    g_free(series->y);
    g_free(series->low);
    g_free(series);
}

static void clear_mark(gpointer mark)
{
    g_free(((CopChartMark *)mark)->text);
}

static GArray *create_marks(void)
{
    GArray *marks = g_array_new(FALSE, FALSE, sizeof(CopChartMark));
    g_array_set_clear_func(marks, clear_mark);
    return marks;
}

static CopChartAxis create_axis(const char *title)
{
    return (CopChartAxis){.title = g_strdup(title),
                          .low = NAN,
                          .high = NAN,
                          .names = create_marks(),
                          .rules = create_marks()};
}

CopChart *cop_chart_new(const char *title, const char *x_title, const char *y_title)
{
    CopChart *chart = g_new0(CopChart, 1);
    chart->title = g_strdup(title);
    chart->cluster = -1;
    chart->axes[COP_CHART_X] = create_axis(x_title);
    chart->axes[COP_CHART_Y] = create_axis(y_title);
    chart->series = g_ptr_array_new_with_free_func(free_series);
    return chart;
}

void cop_chart_free(CopChart *chart)
{
    for (gsize i = 0; i < G_N_ELEMENTS(chart->axes); i++) {
        g_free(chart->axes[i].title);
        g_array_unref(chart->axes[i].names);
        g_array_unref(chart->axes[i].rules);
    }
    g_ptr_array_unref(chart->series);
    g_free(chart->title);
    g_free(chart->note);
    g_free(chart);
}

CopSeries *cop_chart_add_series(CopChart *chart, CopSeriesKind kind, const char *name, CopInk ink,
                                gint64 count)
{
    CopSeries *series = g_new(CopSeries, 1);
    *series = (CopSeries){.kind = kind,
                          .name = g_strdup(name),
                          .ink = ink,
                          .count = count,
                          .x = g_new(double, count),
                          .y = g_new0(double, count),
                          .low = kind == COP_SERIES_BAND ? g_new0(double, count) : NULL};
    for (gint64 i = 0; i < count; i++)
        series->x[i] = (double)(i + 1);
    g_ptr_array_add(chart->series, series);
    return series;
}

void cop_chart_add_name(CopChart *chart, CopChartDirection direction, double value,
                        const char *text)
{
    CopChartMark mark = {value, g_strdup(text)};
    g_array_append_val(chart->axes[direction].names, mark);
}

void cop_chart_add_rule(CopChart *chart, CopChartDirection direction, double value,
                        const char *text)
{
    CopChartMark mark = {value, g_strdup(text)};
    g_array_append_val(chart->axes[direction].rules, mark);
}

typedef struct {
    double low, high;
    gboolean is_log;
} Range;

static void include(Range *range, const double *values, gint64 count, double margin)
{
    for (gint64 i = 0; values && i < count; i++) {
        if (isfinite(values[i]) && (!range->is_log || values[i] > margin)) {
            range->low = MIN(range->low, values[i] - margin);
            range->high = MAX(range->high, values[i] + margin);
        }
    }
}

static void include_series(Range *range, const CopSeries *series, CopChartDirection direction)
{
    gboolean is_bars = series->kind == COP_SERIES_BARS;
    if (direction == COP_CHART_X) {
        include(range, series->x, series->count, is_bars ? 0.5 : 0);
        return;
    }
    include(range, series->y, series->count, 0);
    include(range, series->low, series->count, 0);
    include(range, &(double){0}, is_bars, 0);
}

void cop_chart_get_range(const CopChart *chart, CopChartDirection direction, double *low,
                         double *high)
{
    const CopChartAxis *axis = &chart->axes[direction];
    Range range = {INFINITY, -INFINITY, axis->is_log};
    for (guint i = 0; i < chart->series->len && (isnan(axis->low) || isnan(axis->high)); i++)
        include_series(&range, chart->series->pdata[i], direction);
    if (range.low > range.high)
        range.low = range.high = 1;
    /* Within these bounds no difference or padding overflows. */
    *low = CLAMP(isnan(axis->low) ? range.low : axis->low, -DBL_MAX / 8, DBL_MAX / 8);
    *high = CLAMP(isnan(axis->high) ? range.high : axis->high, *low, DBL_MAX / 8);
    if (*high - *low > MAX(fabs(*low) * 1e-12, 1e-300))
        return;
    double margin = axis->is_log ? *low / 2 : MAX(fabs(*low) / 10, 1);
    *high += margin;
    if (isnan(axis->low))
        *low -= margin;
}

const CopSeries *cop_chart_find_nearest(const CopChart *chart, double x, gint64 *index)
{
    const CopSeries *nearest = NULL;
    for (guint s = 0; s < chart->series->len; s++) {
        const CopSeries *series = chart->series->pdata[s];
        for (gint64 i = 0; i < series->count; i++) {
            if (!nearest || fabs(series->x[i] - x) < fabs(nearest->x[*index] - x)) {
                nearest = series;
                *index = i;
            }
        }
    }
    return nearest;
}

GPtrArray *cop_chart_array_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)cop_chart_free);
}
