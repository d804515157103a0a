#include "ui/scene/figures/figures.h"

#include "app/session/charts.h"
#include "ui/scene/figures/options.h"
#include "ui/scene/scatter-plot.h"

#define MOST_DISCS 20000 /* beyond this, a file is slow to open and to edit */

static const CopParam params[] = {
    COP_FIGURE_AXIS_PARAM,
    {"scatter-x", "Across", "A column, or a principal component such as PC1.", COP_PARAM_TEXT,
     .placeholder = "NAME"},
    {"scatter-y", "Up", "The same for the other axis of the scatter plot.", COP_PARAM_TEXT,
     .placeholder = "NAME"},
    COP_FIGURE_RANGE_PARAMS,
    {"color-by", "Colour by", "What colours the points: cluster, an annotation, or none.",
     COP_PARAM_TEXT, .placeholder = "NAME"},
    {"track-colors", "Track colours", "The colours of annotations, as in class:AML=#d55e00.",
     COP_PARAM_TEXT, .placeholder = "LIST"},
    {"row-tracks", "Row tracks", "The heatmap's row tracks, whose colours the points share.",
     COP_PARAM_TEXT, .placeholder = "LIST"},
    {"column-tracks", "Column tracks", "The same for its column tracks.", COP_PARAM_TEXT,
     .placeholder = "LIST"},
    COP_FIGURE_HIGHLIGHT_PARAM,
    {0},
};

static gboolean read_range(const CopFigureRequest *request, const char *name,
                           const CopScatterSide *side, CopSpan *visible, GError **error)
{
    CopSpan values = {0};
    *visible = COP_SCATTER_WHOLE;
    if (!cop_figure_read_range(request, name, &values, error))
        return FALSE;
    if (cop_span_length(values) == 0)
        return TRUE;
    *visible = (CopSpan){cop_scatter_side_to_place(side, values.from),
                         cop_scatter_side_to_place(side, values.to)};
    return (isfinite(cop_span_length(*visible)) && visible->from < visible->to) ||
           cop_fail(error, COP_ERROR_USAGE, "--%s is too narrow or too wide for these data", name);
}

static CopDisplayList *draw_plot(const CopFigureRequest *request, CopResult *result,
                                 const CopScatterPlot *plot, double resolution, GError **error)
{
    gboolean has_curve = request->figure == &cop_convergence_figure;
    g_autoptr(CopDisplayList) list = cop_figure_request_new_list(request, has_curve ? 960 : 660,
                                                                 has_curve ? 460 : 520, resolution);
    CopScatterLayout layout;
    gboolean is_drawn =
        has_curve
            ? cop_convergence_draw(plot, result, list, &layout, error)
            : cop_scatter_plot_draw(plot, list, cop_display_list_get_room(list), &layout, error);
    return is_drawn ? g_steal_pointer(&list) : NULL;
}

static CopDisplayList *draw(const CopFigureRequest *request, CopResult *result, double resolution,
                            GCancellable *cancellable, GError **error)
{
    CopMatrix *matrix = cop_result_get_matrix(result);
    CopAxis axis = cop_figure_get_axis(request, cop_usual_axis(result));
    const char *by = cop_figure_request_get(request, "color-by");
    g_autoptr(CopIndexSet) selected = NULL;
    g_autoptr(CopColouring) colouring = cop_colouring_new(
        result, axis, by ? by : cop_colouring_get_usual(result, axis), request->options, error);
    if (!colouring || !cop_figure_dup_highlight(request, matrix, axis, &selected, error))
        return NULL;
    g_autoptr(CopScatter) scatter =
        cop_scatter_new(matrix, axis, cop_figure_request_get(request, "scatter-x"),
                        cop_figure_request_get(request, "scatter-y"), NULL,
                        &(CopWatch){.cancellable = cancellable}, error);
    if (!scatter)
        return NULL;

    g_autoptr(CopNeighbourhood) neighbourhood = NULL;
    if (cop_neighbourhood_applies(result, axis, selected) &&
        !(neighbourhood = cop_neighbourhood_new(result, cop_index_set_next(selected, 0),
                                                &(CopWatch){.cancellable = cancellable}, error)))
        return NULL;

    g_autoptr(GArray) centres = cop_scatter_place_centres(scatter, result);
    CopScatterPlot plot = {scatter,
                           colouring,
                           selected,
                           .centres = centres,
                           .most_discs = MOST_DISCS,
                           .neighbourhood = neighbourhood};
    if (!read_range(request, "x-range", &scatter->sides[0], &plot.visible[0], error) ||
        !read_range(request, "y-range", &scatter->sides[1], &plot.visible[1], error))
        return NULL;
    return draw_plot(request, result, &plot, resolution, error);
}

const CopFigure cop_scatter_figure = {
    .name = "scatter",
    .title = "Scatter plot",
    .params = params,
    .prefers = cop_result_is_of_dbscan,
    .draw = draw,
};

const CopFigure cop_convergence_figure = {
    .name = "convergence",
    .title = "Convergence",
    .needs = "a result of kmeans",
    .params = params,
    .applies = cop_result_has_objective,
    .draw = draw,
};
