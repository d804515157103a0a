/* How each kind of output is checked and written. */
#pragma once

#include "arguments.h"

typedef struct CliOutputKind CliOutputKind;

typedef struct {
    const CliOutputKind *kind;
    const CliFlag *flag;
    const CliArguments *arguments;
    const char *path;
    CopStagedFile *file; /* NULL for standard output */
    GPtrArray *left_out; /* see CopDestination */
} CliOutput;

struct CliOutputKind {
    gboolean is_text; /* and so may go to standard output */
    gboolean (*check)(const CliOutput *output, const CopJob *job, GError **error);
    gboolean (*write)(const CliOutput *output, CopResult *result, FILE *stream,
                      GCancellable *cancellable, GError **error);
};

/* Returns NULL if the flag names no output. */
const CliOutputKind *cli_output_kind_of(const CliFlag *flag);
