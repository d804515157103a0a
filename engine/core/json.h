#pragma once

#include <json-glib/json-glib.h>

char *cop_json_to_text(JsonObject *object, gboolean pretty);

/* Returns a copy that shares nothing with `object`. */
JsonObject *cop_json_copy(JsonObject *object);

/* Sets a string member, mending text that is not UTF-8, as a file's name may be. */
void cop_json_set_text(JsonObject *object, const char *name, const char *text);

/* Whether `text` is safe to parse: the parser recurses, so deep nesting would overflow the stack.
 */
gboolean cop_json_is_shallow(const char *text);
