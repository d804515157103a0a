#include "app/session/charts.h"

#include "app/session/describe.h"
#include "app/session/neighbours.h"
#include "app/session/pop.h"
#include "core/judge.h"
#include "core/operation.h"
#include "data/matrix.h"
#include <math.h>

#define FEWEST_CURVE_POINTS 20
#define MOST_CURVE_POINTS 150
#define MOST_RERUNS 30 /* without a tree, each k is a run of its own */

gboolean cop_has_tree(const CopResult *result, CopAxis axis)
{
    CopTree tree;
    return cop_result_get_tree(result, axis, &tree);
}

gint64 cop_count_clusters(const CopResult *result, CopAxis axis)
{
    const gint64 *labels = cop_result_get_labels(result, axis);
    gint64 length = labels ? cop_matrix_get_length(cop_result_get_matrix(result), axis) : 0;
    gint64 count = 0;
    for (gint64 i = 0; i < length; i++)
        count = MAX(count, labels[i]);
    return count;
}

gboolean cop_is_clustered(const CopResult *result, CopAxis axis)
{
    return cop_has_tree(result, axis) || cop_result_get_labels(result, axis);
}

CopAxis cop_usual_axis(const CopResult *result)
{
    return cop_is_clustered(result, COP_AXIS_COLUMNS) && !cop_is_clustered(result, COP_AXIS_ROWS)
               ? COP_AXIS_COLUMNS
               : COP_AXIS_ROWS;
}

char *cop_describe_member(const CopMatrix *matrix, CopAxis axis, gint64 index)
{
    const char *name = cop_matrix_get_name(matrix, axis, index);
    return name ? g_strdup(name)
                : g_strdup_printf("%s %" G_GINT64_FORMAT, axis == COP_AXIS_ROWS ? "Row" : "Column",
                                  index + 1);
}

const char *cop_value_title(const CopResult *result)
{
    const CopJob *job = cop_result_get_job(result);
    if (cop_job_get_operation(job)->second_file)
        return "Value"; /* a product of z-scores is not one */
    if (cop_job_get_flag(job, "normalize"))
        return "Normalised";
    if (cop_job_get(job, "scale") || cop_job_get_flag(job, "standardize"))
        return "z-score";
    if (cop_job_get(job, "center"))
        return "Centred";
    return cop_job_get_flag(job, "log2") ? "log2(x + 1)" : "Value";
}

CopIndexSet *cop_cluster_members(const CopResult *result, CopAxis axis, gint64 label)
{
    const gint64 *labels = cop_result_get_labels(result, axis);
    CopIndexSet *members =
        cop_index_set_new(cop_matrix_get_length(cop_result_get_matrix(result), axis));
    for (gint64 i = 0; labels && i < members->length; i++)
        cop_index_set_put(members, i, labels[i] == label);
    return members;
}

static char *describe_sample(const char *figure, gboolean is_sampled, gint64 count,
                             const CopResult *result, CopAxis axis)
{
    if (!is_sampled)
        return g_strdup(figure);
    g_autofree char *some = cop_describe_count(count);
    g_autofree char *all =
        cop_describe_count(cop_matrix_get_length(cop_result_get_matrix(result), axis));
    return g_strdup_printf("%s (sampled: %s of %s)", figure, some, all);
}

static GPtrArray *array_of(CopChart *chart)
{
    GPtrArray *charts = cop_chart_array_new();
    g_ptr_array_add(charts, chart);
    return charts;
}

static CopChart *create_curve(const char *title, const char *x_title, const char *y_title,
                              const double *values, gint64 count)
{
    CopChart *chart = cop_chart_new(title, x_title, y_title);
    CopSeries *series =
        cop_chart_add_series(chart, COP_SERIES_LINE, NULL, (CopInk){COP_INK_ACCENT, 0}, count);
    for (gint64 i = 0; i < count; i++)
        series->y[i] = values[i];
    series->has_markers = TRUE;
    chart->axes[COP_CHART_X].is_integer = TRUE;
    return chart;
}

void cop_chart_mark_cut(CopChart *chart, gint64 k)
{
    g_autofree char *text = g_strdup_printf("k = %" G_GINT64_FORMAT, k);
    g_array_set_size(chart->axes[COP_CHART_X].rules, 0);
    if (k > 0)
        cop_chart_add_rule(chart, COP_CHART_X, (double)k, text);
}

static CopChart *add_curve(GPtrArray *charts, const char *title, const char *y_title,
                           const double *values, gint64 count, gint64 k)
{
    CopChart *chart = create_curve(title, "Clusters (k)", y_title, values, count);
    chart->axes[COP_CHART_Y].low = 0;
    chart->x_counts_clusters = TRUE;
    cop_chart_mark_cut(chart, k);
    g_ptr_array_add(charts, chart);
    return chart;
}

gint64 cop_count_curve_points(const CopResult *result, CopAxis axis, gint64 k)
{
    gint64 count = FEWEST_CURVE_POINTS;
    if (!cop_has_tree(result, axis))
        return CLAMP(k + 5, 10, MOST_RERUNS);
    while (count < k)
        count *= 2;
    return MIN(count, MOST_CURVE_POINTS);
}

GPtrArray *cop_chart_curves(const CopResult *result, CopAxis axis, const CopWatch *watch,
                            GError **error)
{
    gint64 k = cop_count_clusters(result, axis);
    g_autoptr(CopCurves) curves =
        cop_judge_curves(result, axis, cop_count_curve_points(result, axis, k), watch, error);
    if (!curves)
        return NULL;
    GPtrArray *charts = cop_chart_array_new();
    if (curves->heights)
        add_curve(charts, "Merge height", "Height", curves->heights, curves->count, k);
    CopChart *inertia =
        add_curve(charts, "Inertia", "Sum of squares", curves->inertias, curves->count, k);
    if (curves->is_sampled)
        inertia->note = g_strdup("estimated from a sample");
    return charts;
}

char *cop_describe_cophenetic(const CopResult *result, CopAxis axis, const CopWatch *watch,
                              GError **error)
{
    CopCophenetic cophenetic;
    char value[G_ASCII_DTOSTR_BUF_SIZE];
    if (!cop_judge_cophenetic(result, axis, COP_SAMPLE_AUTOMATIC, &cophenetic, watch, error))
        return NULL;
    if (isnan(cophenetic.correlation))
        return g_strdup("undefined, as all distances or all heights are equal");
    g_ascii_formatd(value, sizeof value, "%.3f", cophenetic.correlation);
    return describe_sample(value, cophenetic.is_sampled, cophenetic.count, result, axis);
}

static GPtrArray *make_heights(const CopResult *result, CopAxis axis, const CopWatch *watch,
                               GError **error)
{
    GPtrArray *charts = cop_chart_curves(result, axis, watch, error);
    if (charts)
        g_ptr_array_set_size(charts, 1);
    return charts;
}

static GPtrArray *make_inertia(const CopResult *result, CopAxis axis, const CopWatch *watch,
                               GError **error)
{
    GPtrArray *charts = cop_chart_curves(result, axis, watch, error);
    if (charts)
        g_ptr_array_remove_range(charts, 0, charts->len - 1);
    return charts;
}

static gboolean has_objective(const CopResult *result, CopAxis axis)
{
    return axis == COP_AXIS_ROWS &&
           cop_result_get_array(result, "objective", COP_TYPE_F64, NULL, NULL);
}

CopChart *cop_chart_objective(const CopResult *result)
{
    gint64 steps = 0;
    const double *values = cop_result_get_array(result, "objective", COP_TYPE_F64, &steps, NULL);
    CopChart *chart = create_curve("Objective", "Step", "Objective", values, steps);
    char last[G_ASCII_DTOSTR_BUF_SIZE];
    if (steps > 0)
        chart->note = g_strdup_printf("%s after %" G_GINT64_FORMAT " step%s",
                                      g_ascii_formatd(last, sizeof last, "%.7g", values[steps - 1]),
                                      steps, steps == 1 ? "" : "s");
    return chart;
}

static GPtrArray *make_objective(const CopResult *result, CopAxis axis, const CopWatch *watch,
                                 GError **error)
{
    return array_of(cop_chart_objective(result));
}

static gboolean has_labels(const CopResult *result, CopAxis axis)
{
    return cop_result_get_labels(result, axis) != NULL;
}

static void add_silhouettes(CopChart *chart, const CopSilhouettes *silhouettes,
                            const gint64 *labels)
{
    double gap = MAX(0.5, (double)silhouettes->count / 200), x = 0;
    for (gint64 first = 0, end = 0; first < silhouettes->count; first = end) {
        gint64 label = labels[silhouettes->members[first]];
        while (end < silhouettes->count && labels[silhouettes->members[end]] == label)
            end++;
        CopSeries *bars = cop_chart_add_series(chart, COP_SERIES_BARS, NULL,
                                               (CopInk){COP_INK_CLUSTER, label}, end - first);
        for (gint64 i = 0; i < bars->count; i++) {
            bars->x[i] += x;
            bars->y[i] = silhouettes->widths[first + i];
        }
        g_autofree char *name = g_strdup_printf("%" G_GINT64_FORMAT, label);
        cop_chart_add_name(chart, COP_CHART_X, x + (double)(bars->count + 1) / 2, name);
        x += (double)bars->count + gap;
    }
}

static GPtrArray *make_silhouettes(const CopResult *result, CopAxis axis, const CopWatch *watch,
                                   GError **error)
{
    const gint64 *labels = cop_result_get_labels(result, axis);
    g_autoptr(CopSilhouettes) silhouettes =
        cop_judge_silhouettes(result, axis, labels, COP_SAMPLE_AUTOMATIC, watch, error);
    if (!silhouettes)
        return NULL;
    CopChart *chart = cop_chart_new("Silhouettes", "Cluster", "Silhouette width");
    char mean[G_ASCII_DTOSTR_BUF_SIZE] = "mean ";
    g_ascii_formatd(mean + strlen(mean), (int)(sizeof mean - strlen(mean)), "%.3f",
                    silhouettes->mean);
    chart->note = describe_sample(mean, silhouettes->is_sampled, silhouettes->count, result, axis);
    add_silhouettes(chart, silhouettes, labels);
    cop_chart_add_rule(chart, COP_CHART_Y, silhouettes->mean, "mean");
    return array_of(chart);
}

static GPtrArray *make_profiles(const CopResult *result, CopAxis axis, const CopWatch *watch,
                                GError **error)
{
    return cop_chart_profiles(result, axis, NULL, watch, error);
}

static gboolean has_counts(const CopResult *result, CopAxis axis)
{
    return axis == COP_AXIS_ROWS && cop_result_has_neighbours(result);
}

static GPtrArray *make_counts(const CopResult *result, CopAxis axis, const CopWatch *watch,
                              GError **error)
{
    return array_of(cop_chart_neighbour_counts(result, NULL));
}

static gboolean has_k_distances(const CopResult *result, CopAxis axis)
{
    return axis == COP_AXIS_ROWS &&
           (cop_result_has_neighbours(result) || cop_result_has_curve(result));
}

static GPtrArray *make_k_distances(const CopResult *result, CopAxis axis, const CopWatch *watch,
                                   GError **error)
{
    CopChart *chart = cop_chart_k_distances(result, cop_usual_k(result), watch, error);
    return chart ? array_of(chart) : NULL;
}

static gboolean has_merges(const CopResult *result, CopAxis axis)
{
    CopPopRecord record;
    return cop_result_get_pop_record(result, &record) && record.axis == axis;
}

static GPtrArray *make_merges(const CopResult *result, CopAxis axis, const CopWatch *watch,
                              GError **error)
{
    CopPopRecord record;
    return cop_result_get_pop_record(result, &record) ? array_of(cop_chart_merges(&record))
                                                      : cop_chart_array_new();
}

static const CopChartKind kinds[] = {
    {"neighbor-counts", "Neighbours", has_counts, make_counts},
    {"k-distances", "k-distances", has_k_distances, make_k_distances},
    {"heights", "Merge height", cop_has_tree, make_heights},
    {"merges", "90-10 rule", has_merges, make_merges},
    {"inertia", "Inertia", cop_is_clustered, make_inertia},
    {"objective", "Objective", has_objective, make_objective},
    {"silhouettes", "Silhouettes", has_labels, make_silhouettes},
    {"profiles", "Profiles", has_labels, make_profiles},
    {0},
};

const CopChartKind *cop_chart_kinds(void)
{
    return kinds;
}

const CopChartKind *cop_chart_kind_find(const char *name)
{
    for (const CopChartKind *kind = kinds; kind->name; kind++)
        if (g_str_equal(kind->name, name))
            return kind;
    return NULL;
}
