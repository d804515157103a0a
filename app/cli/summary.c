#include "summary.h"

#include "terminal.h"
#include <string.h>

enum {
    LABEL_WIDTH = 20,
    LONGEST_LIST = 8,
};

void cli_print_json(FILE *stream, JsonObject *object)
{
    g_autoptr(JsonNode) node = json_node_init_object(json_node_alloc(), object);
    g_autofree char *json = json_to_string(node, FALSE);

    /* JSON may hold these controls unescaped, but some terminals act on them. */
    for (const guchar *byte = (const guchar *)json; *byte; byte++) {
        if (byte[0] == 0xc2 && byte[1] >= 0x80 && byte[1] <= 0x9f)
            fprintf(stream, "\\u%04x", *++byte);
        else if (*byte < ' ')
            fprintf(stream, "\\u%04x", *byte);
        else
            fputc(*byte, stream);
    }
    fputc('\n', stream);
}

static void append_node(GString *text, JsonNode *node, gboolean is_time);

static void append_array(GString *text, JsonArray *array)
{
    guint length = json_array_get_length(array);

    for (guint i = 0; i < MIN(length, LONGEST_LIST); i++) {
        if (i > 0)
            g_string_append(text, ", ");
        append_node(text, json_array_get_element(array, i), FALSE);
    }
    if (length > LONGEST_LIST)
        g_string_append_printf(text, " and %u more", length - LONGEST_LIST);
}

static void append_object(GString *text, JsonObject *object, gboolean is_time)
{
    g_autoptr(GList) keys = json_object_get_members(object);

    for (GList *key = keys; key; key = key->next) {
        g_string_append_printf(text, "%s%s ", key->prev ? ", " : "", (const char *)key->data);
        append_node(text, json_object_get_member(object, key->data), is_time);
    }
}

static void append_node(GString *text, JsonNode *node, gboolean is_time)
{
    GType type = json_node_get_value_type(node);

    if (JSON_NODE_HOLDS_OBJECT(node))
        append_object(text, json_node_get_object(node), is_time);
    else if (JSON_NODE_HOLDS_ARRAY(node))
        append_array(text, json_node_get_array(node));
    else if (type == G_TYPE_STRING)
        g_string_append(text, json_node_get_string(node));
    else if (type == G_TYPE_BOOLEAN)
        g_string_append(text, json_node_get_boolean(node) ? "yes" : "no");
    else if (type == G_TYPE_INT64)
        g_string_append_printf(text, "%" G_GINT64_FORMAT, json_node_get_int(node));
    else if (type == G_TYPE_DOUBLE)
        g_string_append_printf(text, is_time ? "%.3f" : "%.10g", json_node_get_double(node));
}

void cli_print_summary(FILE *stream, JsonObject *summary)
{
    g_autoptr(GList) keys = json_object_get_members(summary);

    for (GList *key = keys; key; key = key->next) {
        g_autofree char *label = g_strdelimit(g_strdup(key->data), "_", ' ');
        g_autoptr(GString) text = g_string_new(NULL);

        append_node(text, json_object_get_member(summary, key->data),
                    strcmp(key->data, "seconds") == 0);
        if (text->len > 0)
            cli_print_summary_line(stream, label, text->str);
    }
}

void cli_print_summary_line(FILE *stream, const char *label, const char *text)
{
    g_autofree char *line = g_strdup_printf("%-*s %s", LABEL_WIDTH, label, text);

    cli_put_harmless(stream, line, "");
    fputc('\n', stream);
}
