/* A result's clusters against an annotation, or against another result's. */
#include "core/contingency.h"
#include "interrupt.h"
#include "judged.h"
#include "summary.h"
#include "terminal.h"

#define GROUP "What to compare"

enum {
    LEAST_CELL_WIDTH = 8,
};

static const CopParam other_param = {
    .name = "with",
    .type = COP_PARAM_PATH,
    .placeholder = "OTHER.h5",
    .help = "Compare with the clusters of this result, matched by name.",
};

static const CopParam annotation_param = {
    .name = "annotation",
    .type = COP_PARAM_TEXT,
    .placeholder = "NAME",
    .help = "Compare with the groups of this annotation.",
};

static void add_flags(const CliCommand *command, CliFlags *flags)
{
    cli_flags_add(flags, GROUP, &other_param);
    cli_flags_add(flags, GROUP, &annotation_param);
    cli_judged_add_flags(flags, GROUP);
    cli_flags_add(flags, CLI_GROUP_REPORTING, &cli_json_param);
    cli_flags_add(flags, CLI_GROUP_REPORTING, &cli_progress_param);
}

static void print_json(JsonObject *summary, const CopContingency *table)
{
    JsonArray *groups = json_array_new(), *rows = json_array_new();

    for (gint64 j = 0; j < table->lengths[1]; j++)
        json_array_add_string_element(groups, table->titles[1][j]);
    for (gint64 i = 0; i < table->lengths[0]; i++) {
        JsonArray *row = json_array_new();
        for (gint64 j = 0; j < table->lengths[1]; j++)
            json_array_add_int_element(row, table->counts[i * table->lengths[1] + j]);
        json_array_add_array_element(rows, row);
    }
    json_object_set_array_member(summary, "groups", groups);
    json_object_set_array_member(summary, "table", rows);
    cli_print_json(stdout, summary);
}

static int title_length(const CopContingency *table, gint64 group)
{
    return (int)g_utf8_strlen(table->titles[1][group], -1);
}

static void print_text(JsonObject *summary, const CopContingency *table)
{
    cli_print_summary(stdout, summary);
    printf("\ncluster");
    for (gint64 j = 0; j < table->lengths[1]; j++) {
        printf("  %*s", MAX(LEAST_CELL_WIDTH - title_length(table, j), 0), "");
        cli_put_harmless(stdout, table->titles[1][j], "");
    }
    for (gint64 i = 0; i < table->lengths[0]; i++) {
        printf("\n%7s", table->titles[0][i]);
        for (gint64 j = 0; j < table->lengths[1]; j++)
            printf("  %*" G_GINT64_FORMAT, MAX(LEAST_CELL_WIDTH, title_length(table, j)),
                   table->counts[i * table->lengths[1] + j]);
    }
    printf("\n");
}

static gboolean load_clusters(CliJudged *judged, const char *path, const CliArguments *arguments,
                              GCancellable *cancellable, GError **error)
{
    return cli_judged_load(judged, path, arguments, cancellable, error) &&
           (cop_result_get_labels(judged->result, judged->axis) ||
            cop_fail(error, COP_ERROR_INPUT, "%s: its tree is not cut into clusters; add -k K",
                     path));
}

static gboolean compare(const CliCommand *command, const CliArguments *arguments, GError **error)
{
    const char *other_path = cli_arguments_get(arguments, &other_param);
    const char *annotation = cli_arguments_get(arguments, &annotation_param);
    if (!other_path == !annotation)
        return cop_fail(error, COP_ERROR_USAGE, "give either --with OTHER.h5 or --annotation NAME");

    GCancellable *cancellable = cli_interrupt_watch();
    g_auto(CliJudged) first = {0};
    g_auto(CliJudged) other = {0};
    if (!load_clusters(&first, arguments->operand, arguments, cancellable, error) ||
        (other_path && !load_clusters(&other, other_path, arguments, cancellable, error)))
        return FALSE;

    const CliJudged *second = other_path ? &other : &first;
    g_autoptr(CopContingency) table =
        cop_contingency_new((CopGrouping){first.result, first.axis, NULL},
                            (CopGrouping){second->result, second->axis, annotation}, error);
    if (!table) {
        g_prefix_error(error, "%s: ", arguments->operand);
        return FALSE;
    }
    g_autoptr(JsonObject) summary = cli_judged_start_summary(&first);
    json_object_set_int_member(summary, "compared", table->compared);
    json_object_set_int_member(summary, "left_out", table->left_out);
    json_object_set_double_member(summary, "adjusted_rand", table->adjusted_rand);
    (cli_arguments_is_on(arguments, &cli_json_param) ? print_json : print_text)(summary, table);
    return TRUE;
}

const CliCommand cli_compare_command = {
    .name = "compare",
    .operand = "RESULT.h5",
    .help = "Set a result's clusters against an annotation or another result.",
    .add_flags = add_flags,
    .run = compare,
};
