#include "app/session/describe.h"

#include "app/session/describe-remote.h"
#include "app/session/draft.h"
#include "app/session/learning.h"
#include "core/json.h"
#include "core/operation.h"
#include "core/result.h"
#include "data/matrix.h"
#include <math.h>

char *cop_describe_count(gint64 count)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%" G_GINT64_FORMAT, count);
    for (gssize at = (gssize)text->len - 3; at > 0; at -= 3)
        g_string_insert_c(text, at, ',');
    return g_string_free(text, FALSE);
}

char *cop_describe_shape(gint64 rows, gint64 columns)
{
    g_autofree char *height = cop_describe_count(rows);
    g_autofree char *width = cop_describe_count(columns);
    return g_strdup_printf("%s row%s × %s column%s", height, rows == 1 ? "" : "s", width,
                           columns == 1 ? "" : "s");
}

char *cop_describe_label(gint64 label)
{
    return label > 0 ? g_strdup_printf("Cluster %" G_GINT64_FORMAT, label) : g_strdup("Noise");
}

char *cop_describe_real(double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (value >= 1000 && value < 1e15)
        return cop_describe_count(llround(value));
    return g_strdup(g_ascii_formatd(text, sizeof text, "%.4g", value));
}

static char *capitalise(char *text)
{
    text[0] = g_ascii_toupper(text[0]);
    return text;
}

static void append_distance(GString *text, const CopJob *job)
{
    gboolean has_eps = cop_job_is_set(job, "eps");
    g_autofree char *value =
        cop_describe_real(cop_job_get_real(job, has_eps ? "eps" : "selectivity"));
    g_string_append_printf(text, has_eps ? ", ε = %s" : ", selectivity %s", value);
}

/* A linkage says by itself that the operation is hierarchical clustering. */
static char *describe_method(const CopJob *job)
{
    if (cop_job_get(job, "scheme"))
        return g_strconcat("product, ", cop_job_get(job, "scheme"), NULL);
    const char *linkage = cop_job_get(job, "linkage"), *metric = cop_job_get(job, "metric");
    GString *text = g_string_new(linkage ? linkage : cop_job_get_operation(job)->title);
    const CopParam *method = cop_job_find_param(job, "method");
    if (method && g_strcmp0(cop_job_get(job, "method"), method->fallback) != 0)
        g_string_append_printf(text, ", %s", cop_job_get(job, "method"));
    if (cop_job_get_flag(job, "precomputed"))
        g_string_append(text, ", given distances");
    else if (cop_job_get(job, "neighbors"))
        g_string_append_printf(text, ", %s neighbours", cop_job_get(job, "neighbors"));
    else if (metric)
        g_string_append_printf(text, ", %s", metric);
    if (cop_job_find_param(job, "selectivity"))
        append_distance(text, job);
    if (!linkage && cop_job_get(job, "k"))
        g_string_append_printf(text, ", k = %s", cop_job_get(job, "k"));
    return g_string_free(text, FALSE);
}

char *cop_describe_method(const CopJob *job)
{
    return capitalise(describe_method(job));
}

static gint64 get_count(const CopResult *result, const char *key)
{
    JsonNode *node = json_object_get_member(cop_result_get_summary(result), key);
    return node && json_node_get_value_type(node) == G_TYPE_INT64 ? json_node_get_int(node) : -1;
}

/* What a join, DBSCAN or `dimension` has found; NULL for any other result. */
static char *describe_finding(const CopResult *result)
{
    static const struct {
        const char *key, *noun;
    } findings[] = {
        {"intrinsic_dimension", "dimension"}, {"clusters", "cluster"}, {"pairs", "pair"}};
    if (get_count(result, "candidates") < 0 && get_count(result, "intrinsic_dimension") < 0)
        return NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(findings); i++) {
        gint64 count = get_count(result, findings[i].key), noise = get_count(result, "noise");
        if (count < 0)
            continue;
        g_autofree char *number = cop_describe_count(count);
        g_autofree char *left = cop_describe_count(noise);
        return g_strconcat(number, " ", findings[i].noun, count == 1 ? "" : "s",
                           noise > 0 ? ", " : NULL, left, " noise", NULL);
    }
    return NULL;
}

static char *describe_result(const CopResult *result)
{
    if (cop_result_is_of_learning(result))
        return cop_describe_learning(result);
    char *finding = describe_finding(result);
    if (finding)
        return finding;
    const CopMatrix *matrix = cop_result_get_matrix(result);
    g_autofree char *rows = cop_describe_count(cop_matrix_get_rows(matrix));
    g_autofree char *columns = cop_describe_count(cop_matrix_get_columns(matrix));
    CopTree tree;
    gboolean by_rows = cop_result_get_tree(result, COP_AXIS_ROWS, &tree);
    gboolean by_columns = cop_result_get_tree(result, COP_AXIS_COLUMNS, &tree);
    const char *clustered = by_columns ? ", by columns" : "";
    if (by_rows)
        clustered = by_columns ? ", both axes" : ", by rows";
    return g_strdup_printf("%s × %s%s", rows, columns, clustered);
}

char *cop_describe_state(CopEntry *entry)
{
    if (cop_entry_get_remote(entry) && cop_entry_get_state(entry) == COP_ENTRY_RUNNING)
        return cop_describe_remote_state(cop_entry_get_remote(entry));
    switch (cop_entry_get_state(entry)) {
    case COP_ENTRY_WAITING:
        return g_strdup("Waiting");
    case COP_ENTRY_RUNNING:
        return g_strdup(cop_entry_is_stopping(entry) ? "Stopping" : "Running");
    case COP_ENTRY_DONE:
        return describe_result(cop_entry_get_result(entry));
    case COP_ENTRY_FAILED:
        return g_strdup("Failed");
    case COP_ENTRY_CANCELLED:
        break;
    }
    return g_strdup("Cancelled");
}

static void append_methods(GString *text, const CopJob *job)
{
    const char *linkage = cop_job_get(job, "linkage"), *metric = cop_job_get(job, "metric");
    const char *column_linkage = cop_job_get(job, "column-linkage");
    const char *column_metric = cop_job_get(job, "column-metric");
    g_autofree char *method = describe_method(job);
    g_string_append_printf(text, " · %s", method);
    if (column_linkage || column_metric)
        g_string_append_printf(text, " · columns: %s, %s",
                               column_linkage ? column_linkage : linkage,
                               column_metric ? column_metric : metric);
}

static void append_traffic(GString *text, const CopResult *result)
{
    const gint64 messages = get_count(result, "messages");
    if (messages < 1 || !cop_job_get(cop_result_get_job(result), "scheme"))
        return;
    g_autofree char *words = cop_describe_count(get_count(result, "words"));
    g_autofree char *count = cop_describe_count(messages);
    g_string_append_printf(text, " · %s words in %s messages", words, count);
}

char *cop_describe_outcome(CopEntry *entry)
{
    const CopResult *result = cop_entry_get_result(entry);
    const CopMatrix *matrix = cop_result_get_matrix(result);
    g_autofree char *shape =
        cop_describe_shape(cop_matrix_get_rows(matrix), cop_matrix_get_columns(matrix));
    g_autofree char *missing = cop_describe_count(cop_matrix_get_stats(matrix)->missing);
    GString *text = g_string_new(shape);
    if (cop_matrix_get_stats(matrix)->missing > 0)
        g_string_append_printf(text, ", %s missing", missing);

    const CopJob *job = cop_result_get_job(result);
    if (!cop_job_only_reads(job))
        append_methods(text, job);
    else if (cop_entry_get_subset(entry))
        g_string_append(text, " · a subset, not yet clustered");
    else
        g_string_append(text, " · in the file’s order, not yet clustered");
    append_traffic(text, result);
    return g_string_free(text, FALSE);
}

char *cop_describe_join_advice(const CopResult *result)
{
    const char *method = cop_json_get_text(cop_result_get_summary(result), "recommended", NULL);
    gint64 k = get_count(result, "indexed_dimensions");
    if (!method || k < 1)
        return NULL;
    return g_strdup_printf(g_str_equal(method, "coss")
                               ? "For a join, the advice is COSS, or else GDS-Join with k = %d."
                               : "For a join, the advice is GDS-Join with k = %d.",
                           (int)k);
}

static GString *spell_format(const char *format)
{
    static const char *const spellings[][2] = {
        {"table", "text"},
        {"nifti1", "NIfTI-1"},
        {"nifti2", "NIfTI-2"},
        {"cluster3", "Cluster 3.0"},
        {"featurecounts", "featureCounts"},
        {"htseq", "HTSeq"},
        {"series-matrix", "GEO series matrix"},
        {"mtx", "Matrix Market"},
        {"10x", "10x"},
        {"10x-hdf5", "10x HDF5"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(spellings); i++)
        if (g_str_equal(format, spellings[i][0]))
            return g_string_new(spellings[i][1]);
    return g_string_ascii_up(g_string_new(format));
}

char *cop_describe_detected(JsonObject *summary)
{
    static const struct {
        const char *key, *usual, *before, *after;
    } facts[] = {
        {"sheet", NULL, "sheet “", "”"},       {"dataset", NULL, "data set “", "”"},
        {"delimiter", NULL, "", "-separated"}, {"decimal", "point", "decimal ", ""},
        {"encoding", "utf-8", "", ""},
    };
    const char *format = cop_json_get_text(summary, "format", NULL);
    if (!format)
        return g_strdup("");
    GString *text = spell_format(format);
    for (gsize i = 0; i < G_N_ELEMENTS(facts); i++) {
        const char *value = cop_json_get_text(summary, facts[i].key, NULL);
        if (value && !(facts[i].usual && g_ascii_strcasecmp(value, facts[i].usual) == 0))
            g_string_append_printf(text, ", %s%s%s", facts[i].before, value, facts[i].after);
    }
    if (json_object_has_member(summary, "header"))
        g_string_append(text, json_object_get_boolean_member(summary, "header")
                                  ? ", with a header"
                                  : ", with no header");
    return g_string_free(text, FALSE);
}

char *cop_describe_reading(CopEntry *data)
{
    CopResult *result = cop_entry_get_result(data);
    if (cop_entry_get_subset(data))
        return g_strdup("A subset, already prepared as its whole was");
    if (!result)
        return g_strdup(cop_entry_get_state(data) == COP_ENTRY_RUNNING ? "Reading…" : "Not read");
    if (cop_entry_is_from_result_file(data))
        return g_strdup(cop_entry_has_source_file(data)
                            ? "A saved result; runs start from its data file"
                            : "A saved result; runs start from its prepared values");
    g_autofree char *detected = cop_describe_detected(cop_result_get_summary(result));
    return g_strconcat("Read as ", detected, NULL);
}

char *cop_describe_loss(GPtrArray *work)
{
    guint unsaved = 0;
    for (guint i = 0; i < work->len; i++)
        unsaved += cop_entry_is_unsaved(work->pdata[i]);
    guint running = work->len - unsaved;
    if (work->len == 1)
        return g_strdup_printf("“%s” has not %s.", cop_entry_get_title(work->pdata[0]),
                               unsaved ? "been saved" : "finished");
    GString *text = g_string_new(NULL);
    if (unsaved > 0)
        g_string_printf(text, "%u result%s not been saved. ", unsaved,
                        unsaved == 1 ? " has" : "s have");
    if (running > 0)
        g_string_append_printf(text, "%u run%s not finished.", running,
                               running == 1 ? " has" : "s have");
    return g_strchomp(g_string_free(text, FALSE));
}

char *cop_describe_progress(CopEntry *entry)
{
    const CopEvent *event = cop_entry_get_progress(entry);
    return event && !cop_entry_is_stopping(entry) ? cop_describe_event(event)
                                                  : cop_describe_state(entry);
}

char *cop_describe_event(const CopEvent *event)
{
    GString *text = g_string_new(cop_event_get_phase(event));
    g_string_append_printf(text, ": %d%%", (int)(100 * cop_event_get_fraction(event)));
    double seconds = cop_event_get_seconds_left(event);
    if (seconds >= 90)
        g_string_append_printf(text, ", about %ld min left", lround(seconds / 60));
    else if (seconds >= 1)
        g_string_append_printf(text, ", about %ld s left", lround(seconds));
    return capitalise(g_string_free(text, FALSE));
}

/* Whether a word after the flag is its value, and not the rest of the sentence. */
static gboolean is_value(const CopParam *param, const char *word)
{
    if (param->type == COP_PARAM_CHOICE)
        return g_strv_contains(param->choices, word);
    return param->type != COP_PARAM_FLAG && g_ascii_isdigit(word[0]);
}

/* "add --impute mean" becomes "set “Fill in missing values” to Mean". */
static gboolean replace_flag(const GMatchInfo *match, GString *text, gpointer job)
{
    g_autofree char *whole = g_match_info_fetch(match, 0);
    g_autofree char *verb = g_match_info_fetch(match, 1);
    g_autofree char *name = g_match_info_fetch(match, 2);
    g_autofree char *rest = g_match_info_fetch(match, 3);
    const CopParam *param = cop_job_find_param(job, name);
    if (!param) {
        g_string_append(text, whole);
        return FALSE;
    }
    gboolean has_value = *rest && is_value(param, rest + 1);
    if (has_value)
        capitalise(rest + 1);
    if (*verb && param->type == COP_PARAM_FLAG)
        g_string_append_printf(text, "turn on “%s”%s", param->title, rest);
    else if (*verb && *rest)
        g_string_append_printf(text, "set “%s” to%s", param->title, rest);
    else if (has_value)
        g_string_append_printf(text, "“%s:%s”", param->title, rest);
    else
        g_string_append_printf(text, "%s“%s”%s", verb, param->title, rest);
    return FALSE;
}

char *cop_describe_message(const char *message, const CopJob *job)
{
    g_autoptr(GString) shortened = g_string_new(message);
    const char *path = job ? cop_job_get(job, "file") : NULL;
    g_autofree char *name = path ? g_path_get_basename(path) : NULL;
    if (path && *path)
        g_string_replace(shortened, path, name, 0);
    g_autofree char *valid = g_utf8_make_valid(shortened->str, -1);
    g_autoptr(GRegex) flag =
        g_regex_new("(?<=^|[ (])(add |)--?([a-z][a-z0-9-]*)( (?!add )\\w[\\w-]*|)", 0, 0, NULL);
    g_autofree char *text =
        job ? g_regex_replace_eval(flag, valid, -1, 0, 0, replace_flag, (gpointer)job, NULL)
            : g_strdup(valid);
    /* A message may start with a file's name, which must stay as it is. */
    if (!(path && g_str_has_prefix(message, path)) &&
        text[strspn(text, "abcdefghijklmnopqrstuvwxyz")] == ' ')
        capitalise(text);
    return g_strconcat(text, g_str_has_suffix(text, ".") ? "" : ".", NULL);
}
