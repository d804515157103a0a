/* Silhouettes, the cophenetic correlation, and height and inertia against k, for a result file. */
#include "core/judge.h"
#include "core/memory.h"
#include "data/matrix.h"
#include "interrupt.h"
#include "judged.h"
#include "progress.h"
#include "summary.h"
#include <math.h>

#define GROUP "What to judge"

static const CopParam sample_param = {
    .name = "sample",
    .type = COP_PARAM_INT,
    .placeholder = "N",
    .minimum = 2,
    .maximum = G_MAXINT32,
    .help = "Measure at most this many rows; by default all, or as many as take about a second.",
};

static const CopParam most_param = {
    .name = "max-k",
    .type = COP_PARAM_INT,
    .placeholder = "K",
    .fallback = "12",
    .minimum = 1,
    .maximum = 10000,
    .help = "Give the merge height and the inertia for 1 to this many clusters.",
};

static const CopParam widths_param = {
    .name = "widths",
    .type = COP_PARAM_FLAG,
    .help = "Add each row's silhouette to the JSON summary.",
};

typedef struct {
    CliJudged judged;
    CopWatch watch;
    gint64 sample;
    JsonObject *summary;
} Judge;

static void add_flags(const CliCommand *command, CliFlags *flags)
{
    cli_judged_add_flags(flags, GROUP);
    cli_flags_add(flags, GROUP, &sample_param);
    cli_flags_add(flags, GROUP, &most_param);
    cli_flags_add(flags, CLI_GROUP_REPORTING, &widths_param);
    cli_flags_add(flags, CLI_GROUP_REPORTING, &cli_json_param);
    cli_flags_add(flags, CLI_GROUP_REPORTING, &cli_progress_param);
}

static gint64 get_count(const CliArguments *arguments, const CopParam *param)
{
    const char *given = cli_arguments_get(arguments, param);
    const char *text = given ? given : param->fallback;

    return text ? g_ascii_strtoll(text, NULL, 10) : COP_SAMPLE_AUTOMATIC;
}

/* JSON has neither NaN nor infinity. */
static JsonNode *new_number(double value)
{
    return isfinite(value) ? json_node_init_double(json_node_alloc(), value)
                           : json_node_new(JSON_NODE_NULL);
}

/* Returns the means by cluster, or the widths by row if `labels` is NULL. */
static JsonArray *list_widths(const CopSilhouettes *silhouettes, const gint64 *labels,
                              gint64 length, GError **error)
{
    g_autofree double *sums = cop_new(double, 2 * length, error);
    if (!sums)
        return NULL;

    JsonArray *means = json_array_new();
    for (gint64 i = 0; i < silhouettes->count; i++) {
        gint64 member = silhouettes->members[i], place = labels ? labels[member] - 1 : member;
        sums[place] += silhouettes->widths[i];
        sums[length + place]++;
    }
    for (gint64 place = 0; place < length; place++)
        json_array_add_element(means, new_number(sums[place] / sums[length + place]));
    return means;
}

static gboolean add_silhouettes(Judge *self, gboolean for_each_row, GError **error)
{
    const CopResult *result = self->judged.result;
    const gint64 *labels = cop_result_get_labels(result, self->judged.axis);
    gint64 length = cop_matrix_get_length(cop_result_get_matrix(result), self->judged.axis);
    gint64 clusters = 0;

    for (gint64 i = 0; labels && i < length; i++)
        clusters = MAX(clusters, labels[i]);
    if (clusters < 2)
        return !for_each_row ||
               cop_fail(error, COP_ERROR_USAGE, "--widths needs at least 2 clusters; add -k K");

    g_autoptr(CopSilhouettes) silhouettes =
        cop_judge_silhouettes(result, self->judged.axis, labels, self->sample, &self->watch, error);
    JsonArray *means = silhouettes ? list_widths(silhouettes, labels, clusters, error) : NULL;
    if (!means)
        return FALSE;
    json_object_set_int_member(self->summary, "clusters", clusters);
    json_object_set_double_member(self->summary, "silhouette", silhouettes->mean);
    if (silhouettes->is_sampled)
        json_object_set_int_member(self->summary, "silhouette_sample", silhouettes->count);
    json_object_set_array_member(self->summary, "cluster_silhouettes", means);

    JsonArray *widths = for_each_row ? list_widths(silhouettes, NULL, length, error) : NULL;
    if (widths)
        json_object_set_array_member(self->summary, "widths", widths);
    return widths || !for_each_row;
}

static gboolean add_cophenetic(Judge *self, GError **error)
{
    CopTree tree;
    CopCophenetic cophenetic;

    if (!cop_result_get_tree(self->judged.result, self->judged.axis, &tree))
        return TRUE;
    if (!cop_judge_cophenetic(self->judged.result, self->judged.axis, self->sample, &cophenetic,
                              &self->watch, error))
        return FALSE;
    json_object_set_member(self->summary, "cophenetic", new_number(cophenetic.correlation));
    if (cophenetic.is_sampled)
        json_object_set_int_member(self->summary, "cophenetic_sample", cophenetic.count);
    return TRUE;
}

static void print_json(JsonObject *summary, const CopCurves *curves)
{
    JsonArray *points = json_array_new();

    for (gint64 k = 1; k <= curves->count; k++) {
        JsonObject *point = json_object_new();
        json_object_set_int_member(point, "k", k);
        if (curves->heights)
            json_object_set_double_member(point, "height", curves->heights[k - 1]);
        json_object_set_member(point, "inertia", new_number(curves->inertias[k - 1]));
        json_array_add_object_element(points, point);
    }
    json_object_set_array_member(summary, "curve", points);
    json_object_set_boolean_member(summary, "curve_is_sampled", curves->is_sampled);
    cli_print_json(stdout, summary);
}

static void print_text(JsonObject *summary, const CopCurves *curves)
{
    cli_print_summary(stdout, summary);
    printf("\n%8s%s %14s%s\n", "clusters", curves->heights ? "   merge height" : "", "inertia",
           curves->is_sampled ? " (from a sample)" : "");
    for (gint64 k = 1; k <= curves->count; k++) {
        printf("%8" G_GINT64_FORMAT, k);
        if (curves->heights)
            printf(" %14.7g", curves->heights[k - 1]);
        printf(" %14.7g\n", curves->inertias[k - 1]);
    }
}

static gboolean judge(const CliCommand *command, const CliArguments *arguments, GError **error)
{
    GCancellable *cancellable = cli_interrupt_watch();
    g_auto(CliJudged) judged = {0};
    if (!cli_judged_load(&judged, arguments->operand, arguments, cancellable, error))
        return FALSE;

    g_autoptr(CliProgress) progress =
        cli_progress_new(cli_arguments_get(arguments, &cli_progress_param));
    g_autoptr(JsonObject) summary = cli_judged_start_summary(&judged);
    Judge self = {judged,
                  {cli_progress_show, progress, cancellable},
                  get_count(arguments, &sample_param),
                  summary};
    g_autoptr(CopCurves) curves = NULL;
    if (add_silhouettes(&self, cli_arguments_is_on(arguments, &widths_param), error) &&
        add_cophenetic(&self, error))
        curves = cop_judge_curves(judged.result, judged.axis, get_count(arguments, &most_param),
                                  &self.watch, error);
    if (!curves) {
        g_prefix_error(error, "%s: ", arguments->operand);
        return FALSE;
    }
    cli_progress_finish(progress);
    (cli_arguments_is_on(arguments, &cli_json_param) ? print_json : print_text)(summary, curves);
    return TRUE;
}

const CliCommand cli_judge_command = {
    .name = "judge",
    .operand = "RESULT.h5",
    .help =
        "Give a result's silhouettes, cophenetic correlation, and height and inertia against k.",
    .add_flags = add_flags,
    .run = judge,
};
