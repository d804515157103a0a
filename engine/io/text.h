/* Text files in whatever encoding they were saved. */
#pragma once

#include "io/source.h"

/* Valid UTF-8 in which every line, the last too, ends with one "\n". A NUL follows it. */
typedef struct {
    char *bytes; /* to be freed with g_free() */
    gint64 length;
    const char *encoding; /* of the file */
    gboolean lacked_line_end;
    gboolean is_partial; /* a preview: only the first lines */
} CopText;

/* Whether the first bytes of a file could be text, in any encoding that is read. */
gboolean cop_text_is_plausible(const char *head, gsize length);

/* Returns the first text of the file, to tell its format by; it may be cut or invalid. */
char *cop_text_peek(const CopSource *source);

gboolean cop_text_read(CopSource *source, CopText *text, GError **error);

/* For messages: the text in quotes, shortened, and without control characters. */
char *cop_text_quote(const char *text, gssize length);
