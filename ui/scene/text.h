/* Measuring and shaping plain text. Names are never read as markup. Safe on any thread. */
#pragma once

#include <pango/pango.h>

#define COP_FONT_FAMILY "Cantarell, Helvetica, Arial, sans-serif"

typedef struct {
    double size; /* in points of the canvas */
    gboolean bold;
} CopFont;

/* Returns this thread's layout, set to `text`. It is good until the next call of this file. */
PangoLayout *cop_text_shape(const char *text, CopFont font);

double cop_text_measure(const char *text, CopFont font);

/* Returns `text` on one line, with control characters made visible, and cut short with an ellipsis
 * if it has more than `max_characters`. Free it with g_free(). */
char *cop_text_make_printable(const char *text, glong max_characters);

/* Returns printable text that is no wider than `max_width`, and gives its width. */
char *cop_text_fit(const char *text, CopFont font, double max_width, double *width);
