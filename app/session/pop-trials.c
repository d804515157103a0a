#include "app/session/pop.h"

#include "app/session/describe.h"
#include "app/session/draft.h"
#include "core/memory.h"
#include <math.h>

#define FEWEST_CELLS 25
#define MEBIBYTE 1048576.0

gint64 cop_pop_trial_get_cells(int index)
{
    return (gint64)FEWEST_CELLS << index;
}

double cop_traditional_bytes(const CopResult *result)
{
    CopPopRecord record;
    double count = cop_result_get_pop_record(result, &record) ? (double)record.point_count : 0;
    return 4 * count * (count - 1);
}

/* The result's own method, on its prepared matrix, for the tree of one axis and nothing more. */
static CopJob *create_job(const CopResult *result, CopAxis axis, int index)
{
    static const char *const extras[] = {"k", NULL, "height", NULL, "order", NULL, NULL};
    gboolean is_pop = index != COP_TRADITIONAL_TRIAL;
    g_autofree char *cells = g_strdup_printf("%" G_GINT64_FORMAT, cop_pop_trial_get_cells(index));
    g_autoptr(CopDraft) draft = cop_draft_new("hac");
    cop_draft_load(draft, COP_SECTION_OPERATION, cop_result_get_job(result));
    cop_draft_load(draft, COP_SECTION_RUN, cop_result_get_job(result));
    cop_draft_set(draft, "axis", axis == COP_AXIS_ROWS ? "rows" : "columns", NULL);
    cop_draft_set(draft, "algorithm", is_pop ? "pop" : "matrix", NULL);
    cop_draft_set(draft, "cells", cells, NULL);
    CopJob *job = cop_draft_dup_job(draft);
    cop_job_apply_settings(job, extras);
    cop_job_set_matrix(job, cop_result_get_matrix(result));
    return job;
}

gboolean cop_pop_trial_run(const CopResult *result, int index, CopPopTrial *trial,
                           const CopWatch *watch, GError **error)
{
    CopPopRecord record;
    if (!cop_result_get_pop_record(result, &record))
        return cop_fail(error, COP_ERROR_USAGE, "this result has no cells");
    g_autoptr(CopJob) job = create_job(result, record.axis, index);
    g_autoptr(GError) failure = NULL;
    g_autoptr(CopResult) run =
        cop_job_run(job, watch->on_event, watch->user_data, watch->cancellable, &failure);
    if (!run && !g_error_matches(failure, COP_ERROR, COP_ERROR_MEMORY)) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return FALSE;
    }
    *trial = (CopPopTrial){TRUE, NAN,
                           index == COP_TRADITIONAL_TRIAL ? cop_traditional_bytes(result) : NAN,
                           cop_pop_trial_get_cells(index)};
    if (!run)
        return TRUE;
    JsonObject *summary = cop_result_get_summary(run);
    trial->seconds =
        json_object_get_double_member(json_object_get_object_member(summary, "seconds"), "compute");
    trial->cells = json_object_get_int_member_with_default(summary, "cells", trial->cells);
    trial->bytes =
        json_object_get_double_member_with_default(summary, "working_bytes", trial->bytes);
    return TRUE;
}

char *cop_pop_trial_describe(const CopPopTrial *trial, int index)
{
    g_autofree char *cells = cop_describe_count(trial->cells);
    g_autofree char *name = index == COP_TRADITIONAL_TRIAL ? g_strdup("The traditional method")
                                                           : g_strconcat(cells, " cells", NULL);
    if (isnan(trial->bytes))
        return g_strconcat(name, " do not fit in memory", NULL);
    g_autofree char *bytes = cop_format_bytes(trial->bytes);
    if (isnan(trial->seconds))
        return g_strconcat(name, " does not fit in memory: it would need ", bytes, NULL);
    char seconds[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(seconds, sizeof seconds, trial->seconds < 100 ? "%.3g" : "%.0f",
                    trial->seconds);
    return g_strconcat(name, ": ", seconds, " s, ", bytes, NULL);
}

static double get_cost(const CopPopTrial *trial, gboolean is_time)
{
    if (!trial->is_done)
        return NAN;
    return is_time ? trial->seconds : trial->bytes / MEBIBYTE;
}

static char *compare_best(const CopPopTrial *trials, gboolean is_time)
{
    const CopPopTrial *traditional = &trials[COP_TRADITIONAL_TRIAL];
    if (is_time && traditional->is_done && isnan(traditional->seconds))
        return cop_pop_trial_describe(traditional, COP_TRADITIONAL_TRIAL);
    double least = NAN;
    for (int i = 0; i < COP_TRADITIONAL_TRIAL; i++)
        least = fmin(least, get_cost(&trials[i], is_time));
    double ratio = get_cost(traditional, is_time) / least;
    if (!isfinite(ratio))
        return NULL;
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, ratio < 10 ? "%.2g" : "%.0f", ratio);
    return g_strconcat("the traditional method takes ", text, " times PoP’s least", NULL);
}

static CopChart *chart_cost(const CopPopTrial *trials, gboolean is_time)
{
    CopChart *chart = cop_chart_new(is_time ? "Time" : "Working memory", "Cells at the start (p)",
                                    is_time ? "Seconds" : "MiB");
    chart->note = compare_best(trials, is_time);
    chart->axes[COP_CHART_X].is_log = chart->axes[COP_CHART_Y].is_log = TRUE;
    CopSeries *pop = cop_chart_add_series(chart, COP_SERIES_LINE, "PoP",
                                          (CopInk){.role = COP_INK_ACCENT}, COP_TRADITIONAL_TRIAL);
    double level = get_cost(&trials[COP_TRADITIONAL_TRIAL], is_time);
    CopSeries *traditional =
        cop_chart_add_series(chart, COP_SERIES_LINE, isnan(level) ? NULL : "Traditional",
                             (CopInk){.role = COP_INK_TEXT}, COP_TRADITIONAL_TRIAL);
    pop->has_markers = traditional->is_dashed = TRUE;
    for (int i = 0; i < COP_TRADITIONAL_TRIAL; i++) {
        g_autofree char *name = cop_describe_count(cop_pop_trial_get_cells(i));
        traditional->x[i] = (double)cop_pop_trial_get_cells(i);
        pop->x[i] = trials[i].is_done ? (double)trials[i].cells : traditional->x[i];
        pop->y[i] = get_cost(&trials[i], is_time);
        traditional->y[i] = level;
        cop_chart_add_name(chart, COP_CHART_X, traditional->x[i], name);
    }
    /* Room around the values, lest a difference of a few per cent fill the chart. */
    double low, high;
    cop_chart_get_range(chart, COP_CHART_Y, &low, &high);
    chart->axes[COP_CHART_Y].low = low / 2;
    chart->axes[COP_CHART_Y].high = high * 2;
    return chart;
}

GPtrArray *cop_chart_pop_trials(const CopPopTrial trials[COP_N_POP_TRIALS])
{
    GPtrArray *charts = cop_chart_array_new();
    g_ptr_array_add(charts, chart_cost(trials, TRUE));
    g_ptr_array_add(charts, chart_cost(trials, FALSE));
    return charts;
}
