/* Printing text that may come from a user's file, and so may hold terminal escapes. */
#pragma once

#include <glib.h>
#include <stdio.h>

/* Writes `text` with control characters and invalid bytes spelt out ("\x1b"), except for the ASCII
 * characters in `kept`. */
void cli_put_harmless(FILE *stream, const char *text, const char *kept);

/* One line on standard error that starts with "coppice: ". */
void cli_complain(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Makes a closed pipe or a file size limit a failed write, instead of the end of the process. */
void cli_survive_failed_writes(void);

/* Whether the reader of standard output stopped reading, as `head` does. That is no failure. */
gboolean cli_reader_has_left(void);

gboolean cli_flush_standard_output(GError **error);
