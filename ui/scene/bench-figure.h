/* The figure of `coppice bench`: speed against each block size, and time, speed-up and efficiency
 * against the threads. */
#pragma once

#include "core/bench.h"
#include <stdio.h>

/* Writes to `stream` in the format that the extension of `path` names. */
gboolean cop_bench_figure_write(const CopBench *bench, const char *path, FILE *stream,
                                GError **error);
