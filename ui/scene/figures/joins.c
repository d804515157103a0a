/* The figures of `selectivity`, `join`, `dbscan` and `dimension`. */
#include "ui/scene/figures/figures.h"

#include "app/session/neighbours.h"
#include "app/session/trials.h"
#include "ui/scene/figures/options.h"
#include "ui/scene/join-plots.h"

static const CopParam params[] = {
    {"figure-eps", "Marked distance", "The distance to mark on a curve.", COP_PARAM_REAL,
     .placeholder = "E", .maximum = INFINITY},
    {"figure-k", "Neighbour", "The k of the k-distance plot, which this adds to a curve.",
     COP_PARAM_INT, .placeholder = "K", .minimum = 1, .maximum = G_MAXINT32},
    {0},
};

static double get_eps(const CopFigureRequest *request)
{
    const char *text = cop_figure_request_get(request, "figure-eps");
    return text ? g_ascii_strtod(text, NULL) : NAN;
}

static CopChart *chart_k_distances(const CopFigureRequest *request, const CopResult *result,
                                   GCancellable *cancellable, GError **error)
{
    const char *k = cop_figure_request_get(request, "figure-k");
    CopChart *chart =
        cop_chart_k_distances(result, k ? g_ascii_strtoll(k, NULL, 10) : cop_usual_k(result),
                              &(CopWatch){.cancellable = cancellable}, error);
    if (chart && !isnan(get_eps(request)))
        cop_chart_mark_eps(chart, COP_CHART_Y, get_eps(request));
    return chart;
}

static CopDisplayList *draw_pair(const CopFigureRequest *request, CopChart *first, CopChart *second,
                                 double resolution, CopPlotFrame frames[2])
{
    CopDisplayList *list =
        cop_figure_request_new_list(request, second ? 900 : 560, 400, resolution);
    cop_chart_pair_draw((CopChart *[]){first, second}, NULL, list, cop_display_list_get_room(list),
                        frames);
    return list;
}

static CopDisplayList *draw_curve(const CopFigureRequest *request, CopResult *result,
                                  double resolution, GCancellable *cancellable, GError **error)
{
    g_autoptr(CopChart) curve = cop_chart_selectivity(result);
    g_autoptr(CopChart) distances = NULL;
    if (cop_figure_request_get(request, "figure-k") &&
        !(distances = chart_k_distances(request, result, cancellable, error)))
        return NULL;
    CopPlotFrame frames[2];
    cop_chart_mark_eps(curve, COP_CHART_X, get_eps(request));
    CopDisplayList *list = draw_pair(request, curve, distances, resolution, frames);
    cop_curve_handle_draw(result, get_eps(request), &frames[0], list);
    return list;
}

static CopDisplayList *draw_distances(const CopFigureRequest *request, CopResult *result,
                                      double resolution, GCancellable *cancellable, GError **error)
{
    CopPlotFrame frames[2];
    g_autoptr(CopChart) distances = chart_k_distances(request, result, cancellable, error);
    return distances ? draw_pair(request, distances, NULL, resolution, frames) : NULL;
}

static CopDisplayList *draw_counts(const CopFigureRequest *request, CopResult *result,
                                   double resolution, GCancellable *cancellable, GError **error)
{
    CopPlotFrame frames[2];
    g_autoptr(CopChart) counts = cop_chart_neighbour_counts(result, NULL);
    g_autoptr(CopChart) distances = NULL;
    if (cop_figure_request_get(request, "figure-k") &&
        !(distances = chart_k_distances(request, result, cancellable, error)))
        return NULL;
    return draw_pair(request, counts, distances, resolution, frames);
}

static CopDisplayList *draw_methods(const CopFigureRequest *request, CopResult *result,
                                    double resolution, GCancellable *cancellable, GError **error)
{
    GArray *given = cop_figure_get_extra(request, COP_FIGURE_TRIALS);
    g_autoptr(GArray) trials = given ? g_array_ref(given) : cop_trials_new(result);
    for (guint i = 0; !given && i < trials->len; i++)
        if (!cop_trial_run(&g_array_index(trials, CopTrial, i), result,
                           cop_trials_get_patience(trials), cancellable, error))
            return NULL;
    CopDisplayList *list = cop_figure_request_new_list(request, 760, 460, resolution);
    cop_trials_draw(trials, result, list);
    return list;
}

static CopDisplayList *draw_dimension(const CopFigureRequest *request, CopResult *result,
                                      double resolution, GCancellable *cancellable, GError **error)
{
    CopDisplayList *list = cop_figure_request_new_list(request, 560, 170, resolution);
    cop_dimension_draw(result, list);
    return list;
}

static gboolean is_about_distances(const CopResult *result)
{
    return cop_result_has_curve(result) || cop_result_has_neighbours(result);
}

gboolean cop_result_is_of_join(const CopResult *result)
{
    return cop_result_has_neighbours(result) && !cop_result_is_clustered(result);
}

gboolean cop_result_is_of_dbscan(const CopResult *result)
{
    return cop_result_has_neighbours(result) && cop_result_is_clustered(result);
}

const CopFigure cop_selectivity_figure = {
    "selectivity",        "Selectivity curve",  "a result of selectivity", params,
    cop_result_has_curve, .is_preferred = TRUE, .draw = draw_curve};
const CopFigure cop_k_distances_figure = {
    "k-distances", "k-distances",      "a result of selectivity, join or dbscan",
    params,        is_about_distances, .draw = draw_distances};
const CopFigure cop_neighbour_counts_figure = {
    "neighbor-counts",  "Neighbour counts",        "a result of join or dbscan",
    params + 1,         cop_result_has_neighbours, .prefers = cop_result_is_of_join,
    .draw = draw_counts};
const CopFigure cop_methods_figure = {"methods", "Join methods", "a result of join or dbscan",
                                      .applies = cop_result_has_neighbours, .draw = draw_methods};
const CopFigure cop_dimension_figure = {"dimension",
                                        "Intrinsic dimension",
                                        "a result of dimension",
                                        .applies = cop_result_has_dimension,
                                        .is_preferred = TRUE,
                                        .draw = draw_dimension};
