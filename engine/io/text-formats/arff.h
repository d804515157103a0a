/* Weka's ARFF: the attributes that its header declares. */
#pragma once

#include "io/text-formats/lines.h"

typedef enum {
    COP_ARFF_NUMERIC,
    COP_ARFF_NOMINAL,
    COP_ARFF_STRING,
    COP_ARFF_DATE,
} CopArffType;

typedef struct {
    char *name;
    CopArffType type;
    GHashTable *levels;   /* the values of a nominal attribute, or NULL */
    const char *left_out; /* what a sparse row means by leaving it out */
} CopArffAttribute;

/* Returns the attributes, and gives the line that says @data. */
GArray *cop_arff_read_header(const CopGrid *grid, CopRow *data, GError **error);

/* Puts in `token` a text in quotes, or else a bare one up to any of `stops` or the line's end, and
 * moves past it and the blanks after it. Fails if a quote is not closed. */
gboolean cop_arff_take_token(const CopGrid *grid, gint64 line, char **place, const char *stops,
                             GString *token, GError **error);
