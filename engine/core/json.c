#include "core/json.h"

#include <string.h>

char *cop_json_mend_exponents(char *text)
{
    gboolean in_string = FALSE;
    for (char *at = text; *at != '\0'; at++) {
        if (in_string && *at == '\\' && at[1] != '\0') {
            at++;
        } else if (*at == '"') {
            in_string = !in_string;
        } else if (!in_string && *at == 'e') {
            gsize length = 1 + strspn(at + 1, "+-0123456789");
            if (length > 1 && g_str_has_prefix(at + length, ".0")) {
                memmove(at + 2, at, length);
                at[0] = '.';
                at[1] = '0';
            }
        }
    }
    return text;
}

char *cop_json_to_text(JsonObject *object, gboolean pretty)
{
    g_autoptr(JsonNode) root = json_node_init_object(json_node_alloc(), object);
    return cop_json_mend_exponents(json_to_string(root, pretty));
}

JsonObject *cop_json_copy(JsonObject *object)
{
    g_autofree char *text = cop_json_to_text(object, FALSE);
    g_autoptr(JsonNode) root = json_from_string(text, NULL);
    return root != NULL ? json_node_dup_object(root) : json_object_new();
}

void cop_json_set_text(JsonObject *object, const char *name, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    json_object_set_string_member(object, name, valid);
}

gboolean cop_json_is_shallow(const char *text)
{
    /* JSON-GLib also takes comments and single quotes. After one, every opening counts. */
    int depth = 0;
    gboolean is_quoted = FALSE, is_plain = TRUE;
    for (; *text != '\0'; text++) {
        if (is_plain && (is_quoted || *text == '"')) {
            is_quoted ^= *text == '"';
            text += *text == '\\' && text[1] != '\0';
            continue;
        }
        is_plain &= strchr("'#/", *text) == NULL;
        depth -= is_plain && depth > 0 && (*text == ']' || *text == '}');
        if ((*text == '[' || *text == '{') && ++depth > 1000)
            return FALSE;
    }
    return TRUE;
}

JsonObject *cop_json_parse_object(const char *text)
{
    g_autoptr(JsonNode) node = cop_json_is_shallow(text) ? json_from_string(text, NULL) : NULL;
    return node != NULL && JSON_NODE_HOLDS_OBJECT(node) ? json_node_dup_object(node) : NULL;
}

const char *cop_json_get_text(JsonObject *object, const char *name, const char *fallback)
{
    JsonNode *node = json_object_get_member(object, name);
    return node != NULL && json_node_get_value_type(node) == G_TYPE_STRING
               ? json_node_get_string(node)
               : fallback;
}
