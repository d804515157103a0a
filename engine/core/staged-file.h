/* A file that appears whole or not at all: written beside its destination, then renamed. */
#pragma once

#include "core/internal.h"
#include <stdio.h>

typedef struct CopStagedFile CopStagedFile;

/* Fails at once if `path` cannot be written. */
COP_INTERNAL CopStagedFile *cop_staged_file_new(const char *path, GError **error);

/* The destination, for messages and for its extension. */
COP_INTERNAL const char *cop_staged_file_get_path(const CopStagedFile *file);

/* Where to write. Errors on it are reported by cop_staged_file_finish(). */
COP_INTERNAL FILE *cop_staged_file_get_stream(CopStagedFile *file);

/* Where to write, for a library that wants a path. */
COP_INTERNAL const char *cop_staged_file_get_temporary_path(const CopStagedFile *file);

/* Flushes and closes. Finish all of a command's outputs before committing any. */
COP_INTERNAL gboolean cop_staged_file_finish(CopStagedFile *file, GError **error);

/* Finishes if need be, and puts the file in place. */
COP_INTERNAL gboolean cop_staged_file_commit(CopStagedFile *file, GError **error);

/* Discards the file unless it was committed. */
COP_INTERNAL void cop_staged_file_free(CopStagedFile *file);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CopStagedFile, cop_staged_file_free)
