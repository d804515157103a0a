#include "ui/scene/chart.h"

#define BAND_OPACITY 0.25
#define MARKER_RADIUS 2.8
#define LEAST_MARKER_SPACING 7
#define LEAST_BAR_WIDTH 5

static CopPoint place(const CopPlotFrame *frame, double x, double y)
{
    return (CopPoint){cop_plot_frame_to_point(frame, COP_CHART_X, x),
                      cop_plot_frame_to_point(frame, COP_CHART_Y, y)};
}

static gboolean is_present(CopPoint point)
{
    return isfinite(point.x) && isfinite(point.y);
}

/* Returns the end of the run from `first` that falls in one column of half a point, and gives the
 * extent of its values, which are NaN if none is present. */
static gint64 take_column(const CopSeries *series, const CopPlotFrame *frame, gint64 first,
                          double *least, double *most)
{
    double start = cop_plot_frame_to_point(frame, COP_CHART_X, series->x[first]);
    double limit = cop_plot_frame_to_value(frame, COP_CHART_X, start + 0.5);
    const double *low = series->low ? series->low : series->y;
    gint64 end = first;
    *least = *most = NAN;
    do {
        *least = fmin(*least, low[end]);
        *most = fmax(*most, series->y[end]);
    } while (++end < series->count && series->x[end] < limit && series->x[end] >= series->x[first]);
    return end;
}

static void draw_markers(const CopSeries *series, const CopPlotFrame *frame, CopDisplayList *list,
                         CopColour colour)
{
    for (gint64 i = 0; i < series->count; i++) {
        CopPoint point = place(frame, series->x[i], series->y[i]);
        if (is_present(point))
            cop_display_list_add_disc(list, (CopDisc){point, colour},
                                      (CopDiscStyle){.radius = MARKER_RADIUS, .opacity = 1});
    }
}

static void draw_line(const CopSeries *series, const CopPlotFrame *frame, CopDisplayList *list,
                      CopColour colour)
{
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(CopPoint));
    for (gint64 first = 0, end; first < series->count; first = end) {
        double least, most;
        end = take_column(series, frame, first, &least, &most);
        gboolean falls = series->y[first] > series->y[end - 1];
        CopPoint ends[] = {place(frame, series->x[first], falls ? most : least),
                           place(frame, series->x[end - 1], falls ? least : most)};
        g_array_append_vals(points, ends, end - first > 1 ? 2 : 1);
    }
    gboolean is_dense = (double)series->count > frame->area.width / 2;
    CopPen pen = {colour, series->is_thin ? 0.7 : is_dense ? 1 : 1.7, series->is_dashed};
    cop_display_list_add_polyline(list, (CopPoint *)points->data, points->len, pen);
    if (series->has_markers && (double)series->count * LEAST_MARKER_SPACING <= frame->area.width)
        draw_markers(series, frame, list, colour);
}

/* Draws the shape between two edges that both run from left to right, and empties them. */
static void fill_between(GArray *upper, GArray *lower, CopDisplayList *list, CopColour colour,
                         double opacity)
{
    for (guint i = lower->len; i > 0; i--)
        g_array_append_val(upper, g_array_index(lower, CopPoint, i - 1));
    cop_display_list_add_polygon(list, (CopPoint *)upper->data, upper->len, colour, opacity);
    g_array_set_size(upper, 0);
    g_array_set_size(lower, 0);
}

static void draw_band(const CopSeries *series, const CopPlotFrame *frame, CopDisplayList *list,
                      CopColour colour)
{
    g_autoptr(GArray) upper = g_array_new(FALSE, FALSE, sizeof(CopPoint));
    g_autoptr(GArray) lower = g_array_new(FALSE, FALSE, sizeof(CopPoint));
    for (gint64 first = 0, end; first < series->count; first = end) {
        double least, most;
        end = take_column(series, frame, first, &least, &most);
        CopPoint top = place(frame, series->x[first], most);
        CopPoint bottom = place(frame, series->x[first], least);
        if (is_present(top) && is_present(bottom)) {
            g_array_append_val(upper, top);
            g_array_append_val(lower, bottom);
        } else {
            fill_between(upper, lower, list, colour, BAND_OPACITY);
        }
    }
    fill_between(upper, lower, list, colour, BAND_OPACITY);
}

/* Bars too thin to tell apart make one shape, which has no seams. */
static void draw_bars(const CopSeries *series, const CopPlotFrame *frame, CopDisplayList *list,
                      CopColour colour)
{
    const CopPlotAxis *y_axis = &frame->axes[COP_CHART_Y];
    double base = y_axis->style == COP_TICKS_LOG ? y_axis->values.from : 0;
    double unit = frame->area.width / cop_span_length(frame->axes[COP_CHART_X].values);
    double half = unit >= LEAST_BAR_WIDTH ? 0.41 : 0.5;
    g_autoptr(GArray) upper = g_array_new(FALSE, FALSE, sizeof(CopPoint));
    g_autoptr(GArray) lower = g_array_new(FALSE, FALSE, sizeof(CopPoint));
    for (gint64 first = 0, end; first < series->count; first = end) {
        double least, most;
        end = take_column(series, frame, first, &least, &most);
        for (int side = 0; side < 2; side++) {
            double x = side == 0 ? series->x[first] - half : series->x[end - 1] + half;
            CopPoint top = place(frame, x, fmax(most, base));
            CopPoint bottom = place(frame, x, fmin(least, base));
            g_array_append_val(upper, top);
            g_array_append_val(lower, bottom);
        }
        if (half < 0.5 || end == series->count || series->x[end] - series->x[end - 1] > 1.001)
            fill_between(upper, lower, list, colour, 1);
    }
}

void cop_draw_series(const CopSeries *series, const CopPlotFrame *frame, CopDisplayList *list,
                     CopColour colour)
{
    static void (*const draw[])(const CopSeries *, const CopPlotFrame *, CopDisplayList *,
                                CopColour) = {
        [COP_SERIES_LINE] = draw_line,
        [COP_SERIES_BAND] = draw_band,
        [COP_SERIES_BARS] = draw_bars,
        [COP_SERIES_POINTS] = draw_markers,
    };
    draw[series->kind](series, frame, list, colour);
}
