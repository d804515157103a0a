#pragma once

#include <coppice/base.h>

/* Exported for Coppice's own programs only: no installed header declares it, and it may change. */
#define COP_INTERNAL COP_PUBLIC

/* For `return cop_fail(error, COP_ERROR_INPUT, "...", ...);` in a function that returns gboolean.
 */
#define cop_fail(error, code, ...) (g_set_error(error, COP_ERROR, code, __VA_ARGS__), FALSE)

/* Appends the way out to a failure's message. Either argument may be NULL. */
void cop_error_add_advice(GError **error, const char *advice);
