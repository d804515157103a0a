#include "app/session/neighbours.h"

#include "app/session/charts.h"
#include "app/session/describe.h"
#include <math.h>

#define MOST_BINS 60
#define NAMED_BINS 5    /* one in so many */
#define LONG_TAIL 8     /* times the mean */
#define BAND_FLOOR 0.01 /* of the selectivity, since a log axis has no zero */

static const CopInk accent = {COP_INK_ACCENT, 0};

static gint64 count_rows(const CopResult *result)
{
    return cop_matrix_get_rows(cop_result_get_matrix(result));
}

static const gint64 *get_counts(const CopResult *result)
{
    gint64 rows = 0, columns = 0;
    const gint64 *counts =
        cop_result_get_array(result, "neighbor_counts", COP_TYPE_I64, &rows, &columns);
    return rows == count_rows(result) && columns == 1 ? counts : NULL;
}

gboolean cop_result_has_neighbours(const CopResult *result)
{
    return get_counts(result) && cop_result_get_eps(result, &(double){0});
}

static char *describe_sample(gint64 sample, gint64 rows)
{
    g_autofree char *some = cop_describe_count(sample);
    g_autofree char *all = cop_describe_count(rows);
    return g_strdup_printf("from %s of %s rows", some, all);
}

CopChart *cop_chart_selectivity(const CopResult *result)
{
    CopEpsCurve curve = cop_eps_curve_of(result);
    CopChart *chart = cop_chart_new("Selectivity", "Distance ε", "Neighbours a row");
    CopSeries *band = curve.sample > 0 ? cop_chart_add_series(chart, COP_SERIES_BAND, "95% band",
                                                              accent, curve.count)
                                       : NULL;
    CopSeries *line = cop_chart_add_series(chart, COP_SERIES_LINE, NULL, accent, curve.count);
    line->has_markers = TRUE;
    for (gint64 i = 0; i < curve.count; i++) {
        line->x[i] = curve.points[i].eps;
        line->y[i] = curve.points[i].selectivity;
        if (band) {
            band->x[i] = line->x[i];
            band->y[i] = curve.points[i].high;
            band->low[i] = fmax(curve.points[i].low, BAND_FLOOR * band->y[i]);
        }
    }
    chart->axes[COP_CHART_X].is_log = line->x[curve.count - 1] > 0;
    chart->axes[COP_CHART_Y].is_log = line->y[curve.count - 1] > 0;
    chart->note = band ? describe_sample(curve.sample, curve.rows) : g_strdup("exact");
    return chart;
}

gint64 cop_usual_k(const CopResult *result)
{
    gint64 min_points = cop_job_get_int(cop_result_get_job(result), "min-points");
    return MAX((min_points > 0 ? min_points : COP_USUAL_MIN_POINTS) - 1, 1);
}

CopChart *cop_chart_k_distances(const CopResult *result, gint64 k, const CopWatch *watch,
                                GError **error)
{
    gint64 count = 0, rows = count_rows(result);
    if (rows < 2) {
        g_set_error(error, COP_ERROR, COP_ERROR_INPUT, "k-distances need at least 2 rows");
        return NULL;
    }
    k = CLAMP(k, 1, rows - 1);
    g_autofree double *distances = cop_find_k_distances(result, k, &count, watch, error);
    if (!distances)
        return NULL;
    g_autofree char *title = g_strdup_printf("%" G_GINT64_FORMAT "-distance", k);
    g_autofree char *y_title = g_strdup_printf("Distance to neighbour %" G_GINT64_FORMAT, k);
    CopChart *chart = cop_chart_new(title, "Rows, the loneliest first (%)", y_title);
    CopSeries *line = cop_chart_add_series(chart, COP_SERIES_LINE, NULL, accent, count);
    for (gint64 i = 0; i < count; i++) {
        line->x[i] = 100 * ((double)i + 0.5) / (double)count;
        line->y[i] = distances[i];
    }
    /* A few outliers would flatten the knee. */
    chart->axes[COP_CHART_Y].is_log =
        distances[0] > 10 * distances[count / 2] && distances[count / 2] > 0;
    if (!chart->axes[COP_CHART_Y].is_log)
        chart->axes[COP_CHART_Y].low = 0;
    chart->note = count < rows ? describe_sample(count, rows) : NULL;
    double eps;
    if (cop_result_get_eps(result, &eps))
        cop_chart_mark_eps(chart, COP_CHART_Y, eps);
    return chart;
}

void cop_chart_mark_eps(CopChart *chart, CopChartDirection direction, double eps)
{
    g_autofree char *value = cop_describe_real(eps);
    g_autofree char *text = g_strconcat("ε = ", value, NULL);
    g_array_set_size(chart->axes[direction].rules, 0);
    if (!isnan(eps))
        cop_chart_add_rule(chart, direction, eps, text);
}

static gint64 bin_of(CopCountBins bins, gint64 count)
{
    if (count <= 0)
        return 0;
    return bins.width > 0 ? count / bins.width : (gint64)g_bit_storage((gulong)count);
}

static gint64 least_of(CopCountBins bins, gint64 bin)
{
    return bins.width > 0 ? bin * bins.width : ((gint64)1 << bin) / 2;
}

static CopCountBins choose_bins(const gint64 *counts, gint64 rows, double *mean)
{
    gint64 most = 0;
    double sum = 0;
    for (gint64 row = 0; row < rows; row++) {
        most = MAX(most, MIN(counts[row], rows));
        sum += (double)counts[row];
    }
    *mean = sum / (double)rows;
    CopCountBins bins = {.width = 1};
    for (int i = 0; most / bins.width >= MOST_BINS; i++)
        bins.width = i % 3 == 1 ? bins.width * 5 / 2 : bins.width * 2; /* 1, 2, 5, 10, ... */
    if (bins.width > 2 && (double)most > LONG_TAIL * *mean)
        bins.width = 0;
    bins.count = bin_of(bins, most) + 1;
    return bins;
}

char *cop_count_bins_describe(CopCountBins bins, gint64 bin)
{
    gint64 least = least_of(bins, bin), most = least_of(bins, bin + 1) - 1;
    g_autofree char *from = cop_describe_count(least);
    g_autofree char *to = cop_describe_count(most);
    return g_strconcat(from, most > least ? "–" : NULL, to, NULL);
}

static void name_bins(CopChart *chart, CopCountBins bins)
{
    for (gint64 bin = 0; bins.width != 1 && bin < bins.count; bin += bins.width ? NAMED_BINS : 1) {
        g_autofree char *name = bins.width ? cop_describe_count(least_of(bins, bin))
                                           : cop_count_bins_describe(bins, bin);
        cop_chart_add_name(chart, COP_CHART_X, (double)bin - (bins.width ? 0.5 : 0), name);
    }
}

CopChart *cop_chart_neighbour_counts(const CopResult *result, CopCountBins *bins)
{
    const gint64 *counts = get_counts(result), rows = count_rows(result);
    double mean, eps;
    CopCountBins chosen = choose_bins(counts, rows, &mean);
    cop_result_get_eps(result, &eps);
    g_autofree char *distance = cop_describe_real(eps);
    g_autofree char *x_title = g_strconcat("Neighbours within ε = ", distance, NULL);
    CopChart *chart = cop_chart_new("Neighbour counts", x_title, "Rows");
    CopSeries *bars = cop_chart_add_series(chart, COP_SERIES_BARS, NULL, accent, chosen.count);
    gint64 lonely = 0;
    for (gint64 bin = 0; bin < chosen.count; bin++)
        bars->x[bin] = (double)bin;
    for (gint64 row = 0; row < rows; row++) {
        bars->y[bin_of(chosen, MIN(counts[row], rows))]++;
        lonely += counts[row] == 0;
    }
    name_bins(chart, chosen);
    chart->axes[COP_CHART_X].is_integer = chart->axes[COP_CHART_Y].is_integer = TRUE;
    chart->axes[COP_CHART_Y].low = 0;
    g_autofree char *average = cop_describe_real(mean);
    g_autofree char *none = cop_describe_count(lonely);
    chart->note = g_strdup_printf("mean %s; %s with none", average, none);
    if (bins)
        *bins = chosen;
    return chart;
}

CopIndexSet *cop_count_bins_find_rows(CopCountBins bins, const CopResult *result, gint64 bin)
{
    const gint64 *counts = get_counts(result);
    CopIndexSet *rows = cop_index_set_new(count_rows(result));
    for (gint64 row = 0; row < rows->length; row++)
        cop_index_set_put(rows, row, bin_of(bins, counts[row]) == bin);
    return rows;
}

gboolean cop_neighbourhood_applies(const CopResult *result, CopAxis axis, const CopIndexSet *chosen)
{
    return axis == COP_AXIS_ROWS && cop_index_set_count(chosen) == 1 &&
           cop_result_has_neighbours(result);
}

CopNeighbourhood *cop_neighbourhood_new(const CopResult *result, gint64 row, const CopWatch *watch,
                                        GError **error)
{
    double eps;
    gint64 count = 0;
    cop_result_get_eps(result, &eps);
    g_autofree gint64 *found = cop_find_neighbours(result, row, eps, &count, watch, error);
    if (!found)
        return NULL;
    g_autofree char *name = cop_describe_member(cop_result_get_matrix(result), COP_AXIS_ROWS, row);
    g_autofree char *number = cop_describe_count(count);
    g_autofree char *distance = cop_describe_real(eps);
    CopNeighbourhood *self = g_new(CopNeighbourhood, 1);
    *self = (CopNeighbourhood){row, cop_index_set_new(count_rows(result)),
                               g_strdup_printf("%s has %s neighbour%s within ε = %s", name, number,
                                               count == 1 ? "" : "s", distance)};
    cop_index_set_put(self->members, row, TRUE);
    for (gint64 i = 0; i < count; i++)
        cop_index_set_put(self->members, found[i], TRUE);
    return self;
}

void cop_neighbourhood_free(CopNeighbourhood *self)
{
    cop_index_set_unref(self->members);
    g_free(self->caption);
    g_free(self);
}
