/* A file that appears whole or not at all: written in its destination's folder, then named. */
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

/* Returns `path` with another extension. */
COP_INTERNAL char *cop_companion_path(const char *path, const char *extension);

/* Returns the stream of a file with that extension, which is finished, committed or discarded with
 * `file`. */
COP_INTERNAL FILE *cop_staged_file_add_companion(CopStagedFile *file, const char *extension,
                                                 GError **error);

/* Of CopStagedFile. */
COP_INTERNAL const GSList *cop_staged_file_get_companions(const CopStagedFile *file);

/* Where to write, for a library that wants a path. It may be in COP_DESCRIPTOR_FOLDER, and then
 * opens but cannot be resolved. */
#define COP_DESCRIPTOR_FOLDER "/proc/self/fd/"
COP_INTERNAL const char *cop_staged_file_get_temporary_path(const CopStagedFile *file);

/* Flushes and closes. Finish all of a command's outputs before committing any. */
COP_INTERNAL gboolean cop_staged_file_finish(CopStagedFile *file, GError **error);

/* Finishes if need be, and puts the file in place. */
COP_INTERNAL gboolean cop_staged_file_commit(CopStagedFile *file, GError **error);

/* Discards the file unless it was committed. */
COP_INTERNAL void cop_staged_file_free(CopStagedFile *file);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CopStagedFile, cop_staged_file_free)
