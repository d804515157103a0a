/* The terminal interface. */
#pragma once

#include "app/session/samples.h"

/* Runs until the user quits, starting on a file, a sample or neither. Ctrl-C and the signals that
 * end a program fail with G_IO_ERROR_CANCELLED. */
gboolean tui_run(const char *path, const CopSample *sample, GError **error);
