/* The flags that choose the figure of --plot, its size and its options. */
#pragma once

#include "arguments.h"

/* Adds the flags that go with --plot. */
void cli_flags_add_figure(CliFlags *flags);

/* Refuses what can be refused before the result is there. */
gboolean cli_figure_check(const CliArguments *arguments, GError **error);

gboolean cli_figure_write(const CliArguments *arguments, CopResult *result, FILE *stream,
                          GCancellable *cancellable, GError **error);
