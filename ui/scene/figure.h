/* A result's figure as a PNG, SVG or PDF file. It needs no display. */
#pragma once

#include <coppice/result.h>
#include <stdio.h>

/* Fails with COP_ERROR_USAGE unless `path` ends in .png, .svg or .pdf. */
gboolean cop_figure_check_path(const char *path, GError **error);

/* Writes the whole heatmap, with the result's trees and cuts, to `stream` in the format that the
 * extension of `path` names. `cancellable` may be NULL. Safe on any thread. */
gboolean cop_figure_write(CopResult *result, const char *path, FILE *stream,
                          GCancellable *cancellable, GError **error);
