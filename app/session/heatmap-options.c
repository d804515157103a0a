#include "app/session/heatmap-options.h"

#include "app/session/describe.h"
#include <float.h>
#include <json-glib/json-glib.h>

static const char *const colour_maps[] = {
    "auto",
    "blue-red",
    "purple-orange",
    "blue-black-yellow",
    "green-black-red",
    "violet-yellow",
    "black-yellow",
    "white-blue",
    "white-red",
    "white-black",
    NULL,
};
static const char *const row_scalings[] = {"none", "center", "z-score", "range", NULL};
static const char *const cell_values[] = {"auto", "yes", "no", NULL};

const CopParam cop_heatmap_params[] = {
    {"color-map", "Colour map", "The heatmap's colours; auto is blue-red around zero.",
     COP_PARAM_CHOICE, .fallback = "auto", .choices = colour_maps},
    {"color-min", "Lowest value", "The value that takes the first colour of the map.",
     COP_PARAM_REAL, .unset_title = "Auto", .placeholder = "X", .minimum = -DBL_MAX,
     .maximum = DBL_MAX},
    {"color-max", "Highest value", "The value that takes the last colour of the map.",
     COP_PARAM_REAL, .unset_title = "Auto", .placeholder = "X", .minimum = -DBL_MAX,
     .maximum = DBL_MAX},
    {"row-scaling", "Scale each row", "Rescale each row for its colours only.", COP_PARAM_CHOICE,
     .fallback = "none", .choices = row_scalings},
    {"cell-values", "Values in cells",
     "Write values in cells that have room; yes also widens a small figure for them.",
     COP_PARAM_CHOICE, .fallback = "auto", .choices = cell_values},
    {"sort-rows", "Sort rows by",
     "Sort rows by an annotation, a column, name, mean or cluster; :desc after it reverses.",
     COP_PARAM_TEXT, .unset_title = "As clustered", .placeholder = "KEY"},
    {"sort-columns", "Sort columns by",
     "Sort columns by an annotation, a row, name, mean or cluster; :desc after it reverses.",
     COP_PARAM_TEXT, .unset_title = "As clustered", .placeholder = "KEY"},
    {"split-rows", "Split rows by",
     "Part the rows into titled blocks, by an annotation or cluster.", COP_PARAM_TEXT,
     .unset_title = "Nothing", .placeholder = "KEY"},
    {"split-columns", "Split columns by",
     "Part the columns into titled blocks, by an annotation or cluster.", COP_PARAM_TEXT,
     .unset_title = "Nothing", .placeholder = "KEY"},
    {"name-rows", "Name rows by", "Show this annotation in place of the rows' names.",
     COP_PARAM_TEXT, .unset_title = "Their names", .placeholder = "ANNOTATION"},
    {"name-columns", "Name columns by", "Show this annotation in place of the columns' names.",
     COP_PARAM_TEXT, .unset_title = "Their names", .placeholder = "ANNOTATION"},
    {"row-tracks", "Row tracks", "The annotations to draw beside the rows, or none.",
     COP_PARAM_TEXT, .unset_title = "Auto", .placeholder = "A,B,…"},
    {"column-tracks", "Column tracks", "The annotations to draw above the columns, or none.",
     COP_PARAM_TEXT, .unset_title = "Auto", .placeholder = "A,B,…"},
    {"track-colors", "Track colours",
     "Colours such as class:AML=#d55e00, or age=#0072b2 for a track of numbers.", COP_PARAM_TEXT,
     .advanced = TRUE, .unset_title = "Auto", .placeholder = "KEY=#RRGGBB,…"},
    {"label-rows", "Label rows", "Rows to name with leader lines where not all names fit.",
     COP_PARAM_TEXT, .unset_title = "None", .placeholder = "NAME,…"},
    {"label-columns", "Label columns", "Columns to name with leader lines where not all names fit.",
     COP_PARAM_TEXT, .unset_title = "None", .placeholder = "NAME,…"},
    {"flip-rows", "Flipped row branches",
     "Branches of the row tree to mirror, counted from the root, which is 1, by falling height.",
     COP_PARAM_TEXT, .advanced = TRUE, .unset_title = "None", .placeholder = "N,…"},
    {"flip-columns", "Flipped column branches", "The same for the column tree.", COP_PARAM_TEXT,
     .advanced = TRUE, .unset_title = "None", .placeholder = "N,…"},
    {"row-range", "Rows", "Draw only these rows, counted from 1 in the order drawn.",
     COP_PARAM_TEXT, .unset_title = "All", .placeholder = "FIRST-LAST"},
    {"column-range", "Columns", "Draw only these columns, counted from 1 in the order drawn.",
     COP_PARAM_TEXT, .unset_title = "All", .placeholder = "FIRST-LAST"},
    {0},
};

const char *cop_axis_option_name(CopAxisOption option, CopAxis axis)
{
    static const char *const names[][2] = {
        [COP_OPTION_SORT] = {"sort-rows", "sort-columns"},
        [COP_OPTION_SPLIT] = {"split-rows", "split-columns"},
        [COP_OPTION_NAME] = {"name-rows", "name-columns"},
        [COP_OPTION_TRACKS] = {"row-tracks", "column-tracks"},
        [COP_OPTION_LABEL] = {"label-rows", "label-columns"},
        [COP_OPTION_FLIP] = {"flip-rows", "flip-columns"},
        [COP_OPTION_RANGE] = {"row-range", "column-range"},
    };
    return names[option][axis];
}

const CopParam *cop_heatmap_param_find(const char *name)
{
    for (const CopParam *param = cop_heatmap_params; param->name; param++)
        if (g_str_equal(param->name, name))
            return param;
    return NULL;
}

GHashTable *cop_heatmap_options_copy(GHashTable *options)
{
    GHashTable *copy = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (const CopParam *param = cop_heatmap_params; options && param->name; param++) {
        const char *value = g_hash_table_lookup(options, param->name);
        if (value)
            g_hash_table_insert(copy, g_strdup(param->name), g_strdup(value));
    }
    return copy;
}

gboolean cop_heatmap_options_put(GHashTable *options, const char *name, const char *value,
                                 GError **error)
{
    const CopParam *param = cop_heatmap_param_find(name);
    if (!param)
        return cop_fail(error, COP_ERROR_USAGE, "a heatmap has no option called %s", name);
    if (!value || !*value || g_strcmp0(value, param->fallback) == 0) {
        g_hash_table_remove(options, name);
        return TRUE;
    }
    g_autofree char *valid = g_utf8_make_valid(value, -1);
    char *canonical = cop_param_parse(param, valid, error);
    if (canonical)
        g_hash_table_insert(options, g_strdup(name), canonical);
    return canonical != NULL;
}

const char *cop_heatmap_option(GHashTable *options, const char *name)
{
    const char *value = options ? g_hash_table_lookup(options, name) : NULL;
    return value ? value : cop_heatmap_param_find(name)->fallback;
}

const char *cop_axis_option(GHashTable *options, CopAxisOption option, CopAxis axis)
{
    return cop_heatmap_option(options, cop_axis_option_name(option, axis));
}

const CopParam *cop_heatmap_options_find_difference(GHashTable *a, GHashTable *b)
{
    for (const CopParam *param = cop_heatmap_params; a != b && param->name; param++)
        if (g_strcmp0(cop_heatmap_option(a, param->name), cop_heatmap_option(b, param->name)) != 0)
            return param;
    return NULL;
}

char *cop_heatmap_options_to_json(GHashTable *options)
{
    g_autoptr(JsonObject) object = json_object_new();
    for (const CopParam *param = cop_heatmap_params; options && param->name; param++) {
        const char *value = g_hash_table_lookup(options, param->name);
        if (value)
            json_object_set_string_member(object, param->name, value);
    }
    g_autoptr(JsonNode) node = json_node_init_object(json_node_alloc(), object);
    return json_to_string(node, FALSE);
}

/* The parser recurses, so nesting must not reach it; an object of texts has none. */
static gboolean is_flat(const char *json)
{
    int openings = 0;
    gboolean is_quoted = FALSE;
    for (; *json; json++) {
        if (is_quoted && json[0] == '\\' && json[1])
            json++;
        else if (*json == '"')
            is_quoted = !is_quoted;
        else if (!is_quoted && strchr("'/#", *json))
            return FALSE;
        else if (!is_quoted && strchr("{[", *json))
            openings++;
    }
    return openings < 100;
}

GHashTable *cop_heatmap_options_from_json(const char *json)
{
    GHashTable *options = cop_heatmap_options_copy(NULL);
    g_autoptr(JsonNode) root = json && is_flat(json) ? json_from_string(json, NULL) : NULL;
    if (!root || !JSON_NODE_HOLDS_OBJECT(root))
        return options;
    for (const CopParam *param = cop_heatmap_params; param->name; param++) {
        JsonNode *value = json_object_get_member(json_node_get_object(root), param->name);
        if (value && json_node_get_value_type(value) == G_TYPE_STRING)
            cop_heatmap_options_put(options, param->name, json_node_get_string(value), NULL);
    }
    return options;
}

char *cop_heatmap_describe_problem(const char *message)
{
    g_autoptr(GString) text = g_string_new(message);
    for (const CopParam *param = cop_heatmap_params; param->name; param++) {
        g_autofree char *flag = cop_param_flag(param);
        g_autofree char *title = g_strdup_printf("“%s”", param->title);
        g_string_replace(text, flag, title, 0);
    }
    return cop_describe_message(text->str, NULL);
}

char *cop_sort_key_parse(const char *key, gboolean *descends)
{
    gboolean has_suffix = key && g_str_has_suffix(key, COP_DESCENDING_SUFFIX);
    if (descends)
        *descends = has_suffix;
    return has_suffix ? g_strndup(key, strlen(key) - strlen(COP_DESCENDING_SUFFIX)) : g_strdup(key);
}

char **cop_list_split(const char *text)
{
    g_autoptr(GStrvBuilder) items = g_strv_builder_new();
    g_autoptr(GString) item = g_string_new(NULL);
    for (; text; text = *text ? text + 1 : NULL) {
        if (text[0] == '\\' && text[1]) {
            g_string_append_c(item, *++text);
        } else if (*text && *text != ',') {
            g_string_append_c(item, *text);
        } else {
            if (*g_strstrip(item->str))
                g_strv_builder_add(items, item->str);
            g_string_truncate(item, 0);
        }
    }
    return g_strv_builder_end(items);
}

char *cop_list_join(const char *const *items)
{
    GString *text = g_string_new(NULL);
    for (; *items; items++) {
        if (text->len > 0)
            g_string_append_c(text, ',');
        for (const char *c = *items; *c; c++) {
            if (*c == ',' || *c == '\\')
                g_string_append_c(text, '\\');
            g_string_append_c(text, *c);
        }
    }
    return g_string_free(text, FALSE);
}

char *cop_list_toggle(const char *text, const char *item)
{
    g_auto(GStrv) items = cop_list_split(text);
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    for (char **other = items; *other; other++)
        if (!g_str_equal(*other, item))
            g_ptr_array_add(kept, *other);
    if (kept->len == g_strv_length(items))
        g_ptr_array_add(kept, (gpointer)item);
    g_ptr_array_add(kept, NULL);
    return cop_list_join((const char *const *)kept->pdata);
}
