/* The job file. */
#include "core/json.h"
#include "core/operation.h"

#define FORMAT_NAME "coppice-job"
#define FORMAT_VERSION 1

static const char *const section_keys[] = {
    [COP_SECTION_INPUT] = "input",
    [COP_SECTION_PREPARE] = "prepare",
    [COP_SECTION_OPERATION] = "parameters",
    [COP_SECTION_RUN] = "run",
    [COP_N_SECTIONS] = NULL,
};

static JsonArray *list_paths(const CopJob *job, const char *name)
{
    g_auto(GStrv) paths = cop_job_dup_paths(job, name);
    JsonArray *list = json_array_new();
    for (char **path = paths; *path != NULL; path++) {
        g_autofree char *valid = g_utf8_make_valid(*path, -1);
        json_array_add_string_element(list, valid);
    }
    return list;
}

static void write_value(const CopJob *job, const CopParam *param, JsonObject *section)
{
    const char *name = param->name;
    if (param->type == COP_PARAM_FLAG)
        json_object_set_boolean_member(section, name, cop_job_get_flag(job, name));
    else if (param->type == COP_PARAM_INT)
        json_object_set_int_member(section, name, cop_job_get_int(job, name));
    else if (param->type == COP_PARAM_REAL)
        json_object_set_double_member(section, name, cop_job_get_real(job, name));
    else if (param->repeats)
        json_object_set_array_member(section, name, list_paths(job, name));
    else
        cop_json_set_text(section, name, cop_job_get(job, name));
}

char *cop_job_to_json(const CopJob *job)
{
    g_autoptr(JsonObject) root = json_object_new();
    json_object_set_string_member(root, "format", FORMAT_NAME);
    json_object_set_int_member(root, "version", FORMAT_VERSION);
    json_object_set_string_member(root, "operation", cop_job_get_operation(job)->name);
    for (CopSection section = 0; section < COP_N_SECTIONS; section++) {
        JsonObject *values = json_object_new();
        for (const CopParam *param = cop_job_get_params(job, section); param->name; param++)
            if (cop_job_get(job, param->name) != NULL && cop_job_param_applies(job, param))
                write_value(job, param, values);
        json_object_set_object_member(root, section_keys[section], values);
    }
    return cop_json_to_text(root, TRUE);
}

/* Returns a string, number or boolean as text, and NULL for anything else. */
static char *scalar_text(JsonNode *node)
{
    if (node == NULL || !JSON_NODE_HOLDS_VALUE(node))
        return NULL;
    if (json_node_get_value_type(node) == G_TYPE_STRING)
        return json_node_dup_string(node);
    if (json_node_get_value_type(node) != G_TYPE_DOUBLE)
        return json_to_string(node, FALSE);
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return g_strdup(g_ascii_dtostr(text, sizeof text, json_node_get_double(node)));
}

/* Returns the texts one a line, or NULL if there are none or one is not a single value. */
static char *list_text(JsonArray *list)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    for (guint i = 0; i < json_array_get_length(list); i++) {
        g_autofree char *text = scalar_text(json_array_get_element(list, i));
        if (text == NULL)
            return NULL;
        g_string_append_printf(lines, "%s%s", i > 0 ? "\n" : "", text);
    }
    return lines->len > 0 ? g_strdup(lines->str) : NULL;
}

static gboolean read_section(CopJob *job, const char *key, JsonNode *node, GError **error)
{
    if (!JSON_NODE_HOLDS_OBJECT(node))
        return cop_fail(error, COP_ERROR_INPUT, "\"%s\" must be an object", key);
    JsonObjectIter iterator;
    const char *name = NULL;
    JsonNode *value = NULL;
    json_object_iter_init(&iterator, json_node_get_object(node));
    while (json_object_iter_next(&iterator, &name, &value)) {
        const CopParam *param = cop_job_find_param(job, name);
        g_autofree char *text = param != NULL && param->repeats && JSON_NODE_HOLDS_ARRAY(value)
                                    ? list_text(json_node_get_array(value))
                                    : scalar_text(value);
        if (text == NULL && !JSON_NODE_HOLDS_NULL(value))
            return cop_fail(error, COP_ERROR_INPUT, "\"%s\" must be a single value", name);
        if (!cop_job_set(job, name, text, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean read_sections(CopJob *job, JsonObject *root, GError **error)
{
    static const char *const heading_keys[] = {"format", "version", "operation", NULL};
    JsonObjectIter iterator;
    const char *key = NULL;
    JsonNode *node = NULL;
    json_object_iter_init(&iterator, root);
    while (json_object_iter_next(&iterator, &key, &node)) {
        if (g_strv_contains(heading_keys, key))
            continue;
        if (!g_strv_contains(section_keys, key))
            return cop_fail(error, COP_ERROR_INPUT, "a job has no section \"%s\"", key);
        if (!read_section(job, key, node, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean check_heading(JsonObject *root, GError **error)
{
    g_autofree char *format = root ? scalar_text(json_object_get_member(root, "format")) : NULL;
    if (g_strcmp0(format, FORMAT_NAME) != 0)
        return cop_fail(error, COP_ERROR_INPUT, "not a job: it lacks \"format\": \"%s\"",
                        FORMAT_NAME);
    g_autofree char *text = scalar_text(json_object_get_member(root, "version"));
    gint64 version = 0;
    if (text == NULL || !g_ascii_string_to_signed(text, 10, 1, G_MAXINT, &version, NULL))
        return cop_fail(error, COP_ERROR_INPUT, "the job has no valid \"version\"");
    if (version > FORMAT_VERSION)
        return cop_fail(error, COP_ERROR_INPUT,
                        "the job is in format %s, from a newer Coppice; this one reads up to %d",
                        text, FORMAT_VERSION);
    return TRUE;
}

static CopJob *read_job(const char *json, GError **error)
{
    if (!cop_json_is_shallow(json)) {
        g_set_error(error, COP_ERROR, COP_ERROR_INPUT, "not a job: it is nested too deeply");
        return NULL;
    }
    g_autoptr(JsonParser) parser = json_parser_new();
    g_autofree char *mended = cop_json_mend_exponents(g_strdup(json));
    if (!json_parser_load_from_data(parser, mended, -1, error)) {
        g_prefix_error(error, "not valid JSON: ");
        return NULL;
    }
    JsonNode *node = json_parser_get_root(parser);
    JsonObject *root = node && JSON_NODE_HOLDS_OBJECT(node) ? json_node_get_object(node) : NULL;
    if (!check_heading(root, error))
        return NULL;
    g_autofree char *operation = scalar_text(json_object_get_member(root, "operation"));
    g_autoptr(CopJob) job = cop_job_new(operation != NULL ? operation : "", error);
    if (job == NULL || !read_sections(job, root, error))
        return NULL;
    return g_steal_pointer(&job);
}

CopJob *cop_job_from_json(const char *json, GError **error)
{
    g_autoptr(GError) cause = NULL;
    CopJob *job = read_job(json, &cause);
    /* Whatever the cause, the fault lies in the file and not in how it was asked for. */
    if (job == NULL)
        g_set_error_literal(error, COP_ERROR, COP_ERROR_INPUT, cause->message);
    return job;
}
