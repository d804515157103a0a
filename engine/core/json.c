#include "core/json.h"

char *cop_json_to_text(JsonObject *object, gboolean pretty)
{
    g_autoptr(JsonNode) root = json_node_init_object(json_node_alloc(), object);
    return json_to_string(root, pretty);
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
    /* Counting openings, quoted or not, bounds the depth without a second parser. */
    int openings = 0;
    for (; *text != '\0'; text++)
        if ((*text == '[' || *text == '{') && ++openings > 1000)
            return FALSE;
    return TRUE;
}
