#pragma once

#include "data/matrix.h"
#include "io/source.h"
#include <json-glib/json-glib.h>

/* Returns the values of a Matrix Market file, with no names. */
CopMatrix *cop_matrix_market_parse(CopSource *source, CopContext *context, JsonObject *summary,
                                   GError **error);
