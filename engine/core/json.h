#pragma once

#include "core/internal.h"
#include <json-glib/json-glib.h>

COP_INTERNAL char *cop_json_to_text(JsonObject *object, gboolean pretty);

/* JSON-GLib 1.6 writes 1e-08 as "1e-08.0", which is no JSON, and which stored files may hold. Makes
 * that "1.0e-08" in place, and returns `text`. */
char *cop_json_mend_exponents(char *text);

/* Returns a copy that shares nothing with `object`. */
JsonObject *cop_json_copy(JsonObject *object);

/* Sets a string member, mending text that is not UTF-8, as a file's name may be. */
void cop_json_set_text(JsonObject *object, const char *name, const char *text);

/* Returns a string member, or `fallback` if it is missing or of another type. */
COP_INTERNAL const char *cop_json_get_text(JsonObject *object, const char *name,
                                           const char *fallback);

/* Returns NULL unless `text` is one object. */
JsonObject *cop_json_parse_object(const char *text);

/* Whether `text` is safe to parse: the parser recurses, so deep nesting would overflow the stack.
 */
COP_INTERNAL gboolean cop_json_is_shallow(const char *text);
