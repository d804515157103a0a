/* The clusters that `judge` and `compare` look at: an axis of a result file, perhaps cut anew. */
#pragma once

#include "arguments.h"
#include "core/result.h"

typedef struct {
    CopResult *result;
    CopAxis axis;
} CliJudged;

void cli_judged_add_flags(CliFlags *flags, const char *group);

gboolean cli_judged_load(CliJudged *judged, const char *path, const CliArguments *arguments,
                         GCancellable *cancellable, GError **error);
void cli_judged_clear(CliJudged *judged);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CliJudged, cli_judged_clear)

/* Returns a summary that holds the result's size and the axis. */
JsonObject *cli_judged_start_summary(const CliJudged *judged);
