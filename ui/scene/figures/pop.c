/* The figures of a PoP run. */
#include "ui/scene/figures/figures.h"

#include "app/session/pop.h"
#include "ui/scene/figures/options.h"
#include "ui/scene/pop/plot.h"

#define MOST_DISCS 20000
#define PREVIEW_KEY "cells-preview"
#define NEEDS "a result of hac --algorithm pop"

static const CopParam params[] = {
    {"phase", "Phase", "The phase of PoP whose start is drawn; by default the first.",
     COP_PARAM_INT, .placeholder = "N", .minimum = 1, .maximum = 1e15},
    {"step", "Step", "The number of merges that PoP has made, in place of a phase.", COP_PARAM_INT,
     .placeholder = "N", .minimum = 0, .maximum = 1e15},
    COP_FIGURE_RANGE_PARAMS,
    {0},
};

static gboolean seek(const CopFigureRequest *request, CopReplay *replay, GError **error)
{
    const char *phase = cop_figure_request_get(request, "phase");
    const char *step = cop_figure_request_get(request, "step");
    if (phase && step)
        return cop_fail(error, COP_ERROR_USAGE, "--phase and --step cannot be given together");
    if (!phase && !step)
        return TRUE;
    gint64 wanted = g_ascii_strtoll(phase ? phase : step, NULL, 10);
    gint64 last = phase ? replay->record.phase_count : replay->record.merge_count;
    if (wanted > last)
        return cop_fail(error, COP_ERROR_USAGE,
                        "--%s cannot be %s: this run's last is %" G_GINT64_FORMAT,
                        phase ? "phase" : "step", phase ? phase : step, last);
    if (phase)
        cop_replay_seek_phase(replay, wanted - 1);
    else
        cop_replay_seek(replay, wanted);
    return TRUE;
}

static CopDisplayList *draw_cells(const CopFigureRequest *request, CopResult *result,
                                  double resolution, GCancellable *cancellable, GError **error)
{
    CopResult *preview = cop_figure_get_extra(request, PREVIEW_KEY);
    g_autoptr(CopReplay) replay = cop_replay_new(preview ? preview : result, error);
    if (!replay || !seek(request, replay, error))
        return NULL;
    g_autoptr(CopChart) merges = preview ? NULL : cop_chart_merges(&replay->record);
    CopPopPlot plot = {replay, merges, preview ? "Preview" : NULL, .most_discs = MOST_DISCS};
    if (!cop_figure_read_range(request, "x-range", &plot.visible[0], error) ||
        !cop_figure_read_range(request, "y-range", &plot.visible[1], error))
        return NULL;
    g_autoptr(CopDisplayList) list = cop_figure_request_new_list(request, 1040, 720, resolution);
    return cop_pop_plot_draw(&plot, list, &(CopPlotFrame){0}, error) ? g_steal_pointer(&list)
                                                                     : NULL;
}

static CopDisplayList *draw_costs(const CopFigureRequest *request, CopResult *result,
                                  double resolution, GCancellable *cancellable, GError **error)
{
    const CopPopTrial *measured = cop_figure_get_extra(request, COP_COSTS_TRIALS);
    CopPopTrial trials[COP_N_POP_TRIALS];
    for (int i = 0; !measured && i < COP_N_POP_TRIALS; i++)
        if (!cop_pop_trial_run(result, i, &trials[i], &(CopWatch){.cancellable = cancellable},
                               error))
            return NULL;
    g_autoptr(GPtrArray) charts = cop_chart_pop_trials(measured ? measured : trials);
    CopDisplayList *list = cop_figure_request_new_list(request, 1040, 400, resolution);
    g_array_unref(cop_pop_costs_draw(charts, list));
    return list;
}

const CopFigure cop_cells_figure = {
    .name = "cells",
    .title = "PoP cells",
    .needs = NEEDS,
    .params = params,
    .applies = cop_result_has_cells,
    .is_preferred = TRUE,
    .draw = draw_cells,
};

void cop_figure_set_cell_preview(CopFigureRequest *request, CopResult *preview)
{
    static const CopFigure for_any_result = {
        .name = "cells", .title = "PoP cells", .params = params, .draw = draw_cells};
    request->figure = &for_any_result;
    g_datalist_set_data_full(&request->extras, PREVIEW_KEY, cop_result_ref(preview),
                             (GDestroyNotify)cop_result_unref);
}

const CopFigure cop_costs_figure = {
    .name = "costs",
    .title = "PoP costs",
    .needs = NEEDS,
    .applies = cop_result_has_cells,
    .draw = draw_costs,
};
