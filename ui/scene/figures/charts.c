/* The figures that are made of charts. */
#include "ui/scene/figures/figures.h"

#include "app/session/charts.h"
#include "core/result.h"
#include "ui/scene/figures/options.h"
#include "ui/scene/judgement.h"
#include "ui/scene/palette.h"

static const CopParam axis_params[] = {COP_FIGURE_AXIS_PARAM, {0}};
static const CopParam profile_params[] = {COP_FIGURE_AXIS_PARAM, COP_FIGURE_HIGHLIGHT_PARAM, {0}};

static CopAxis find_usual_axis(const CopChartKind *kind, const CopResult *result)
{
    CopAxis axis = cop_usual_axis(result);
    return kind->applies(result, axis) ? axis : cop_axis_other(axis);
}

static gboolean has_chart(const char *name, const CopResult *result)
{
    const CopChartKind *kind = cop_chart_kind_find(name);
    return kind->applies(result, find_usual_axis(kind, result));
}

static gboolean has_heights(const CopResult *result)
{
    return has_chart("heights", result);
}

static gboolean has_silhouettes(const CopResult *result)
{
    return has_chart("silhouettes", result);
}

gboolean cop_result_has_objective(const CopResult *result)
{
    return has_chart("objective", result);
}

static gboolean refuse_axis(const CopFigure *figure, CopAxis axis, GError **error)
{
    return cop_fail(error, COP_ERROR_USAGE, "--figure %s needs %s, which the %s lack", figure->name,
                    figure->needs, cop_axis_choices[axis]);
}

/* The figure has the name of its kind of chart. */
static CopDisplayList *draw_chart(const CopFigureRequest *request, CopResult *result,
                                  double resolution, GCancellable *cancellable, GError **error)
{
    const CopChartKind *kind = cop_chart_kind_find(request->figure->name);
    CopAxis axis = cop_figure_get_axis(request, find_usual_axis(kind, result));
    if (!kind->applies(result, axis)) {
        refuse_axis(request->figure, axis, error);
        return NULL;
    }
    g_autoptr(GPtrArray) charts =
        kind->make(result, axis, &(CopWatch){.cancellable = cancellable}, error);
    g_autoptr(GArray) palette = charts ? cop_cluster_palette(result, axis, error) : NULL;
    if (!palette)
        return NULL;
    CopDisplayList *list = cop_figure_request_new_list(request, 520, 340, resolution);
    cop_chart_draw(charts->pdata[0], list, cop_display_list_get_room(list), palette);
    return list;
}

static CopDisplayList *draw_profiles(const CopFigureRequest *request, CopResult *result,
                                     double resolution, GCancellable *cancellable, GError **error)
{
    CopAxis axis = cop_figure_get_axis(request, cop_usual_axis(result));
    g_autoptr(CopIndexSet) chosen = NULL;
    if (!cop_figure_dup_highlight(request, cop_result_get_matrix(result), axis, &chosen, error))
        return NULL;
    g_autoptr(GPtrArray) charts =
        cop_chart_profiles(result, axis, chosen, &(CopWatch){.cancellable = cancellable}, error);
    g_autoptr(GArray) palette = charts ? cop_cluster_palette(result, axis, error) : NULL;
    if (!palette)
        return NULL;
    double width = charts->len > 16 ? 1240 : 860;
    CopDisplayList *list = cop_figure_request_new_list(
        request, width, MAX(cop_chart_grid_natural_height(charts, width), 420), resolution);
    g_array_unref(cop_chart_draw_grid(charts, list, cop_display_list_get_room(list), palette));
    return list;
}

static gboolean judge(CopJudgement *judgement, CopResult *result, CopAxis axis,
                      const CopWatch *watch, GError **error)
{
    judgement->curves = cop_chart_curves(result, axis, watch, error);
    if (!judgement->curves)
        return FALSE;
    if (cop_has_tree(result, axis)) {
        judgement->cophenetic = cop_describe_cophenetic(result, axis, watch, error);
        if (!judgement->cophenetic)
            return FALSE;
    }
    if (cop_count_clusters(result, axis) < 2)
        return TRUE;
    judgement->silhouettes = cop_chart_kind_find("silhouettes")->make(result, axis, watch, error);
    judgement->palette = judgement->silhouettes ? cop_cluster_palette(result, axis, error) : NULL;
    return judgement->palette != NULL;
}

static CopDisplayList *draw_judgement(const CopFigureRequest *request, CopResult *result,
                                      double resolution, GCancellable *cancellable, GError **error)
{
    CopAxis axis = cop_figure_get_axis(request, cop_usual_axis(result));
    g_auto(CopJudgement) judgement = {0};
    if (!cop_is_clustered(result, axis)) {
        refuse_axis(request->figure, axis, error);
        return NULL;
    }
    if (!judge(&judgement, result, axis, &(CopWatch){.cancellable = cancellable}, error))
        return NULL;
    CopDisplayList *list =
        cop_figure_request_new_list(request, 760, judgement.silhouettes ? 580 : 340, resolution);
    g_array_unref(cop_judgement_draw(&judgement, list));
    return list;
}

const CopFigure cop_profiles_figure = {"profiles", "Profiles", .params = profile_params,
                                       .draw = draw_profiles};
const CopFigure cop_judge_figure = {"judge",
                                    "Judging",
                                    "a tree or clusters",
                                    axis_params,
                                    cop_result_is_clustered,
                                    .draw = draw_judgement};
const CopFigure cop_silhouettes_figure = {"silhouettes", "Silhouettes",   "clusters (-k)",
                                          axis_params,   has_silhouettes, .draw = draw_chart};
const CopFigure cop_heights_figure = {"heights",   "Merge heights", "a tree",
                                      axis_params, has_heights,     .draw = draw_chart};
const CopFigure cop_inertia_figure = {
    "inertia",         "Inertia", "a tree or clusters", axis_params, cop_result_is_clustered,
    .draw = draw_chart};
const CopFigure cop_objective_figure = {
    "objective",       "Objective", "a result of kmeans", NULL, cop_result_has_objective,
    .draw = draw_chart};
