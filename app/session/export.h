/* Writing an entry's result to files, off the main thread, with the cuts that the user chose. */
#pragma once

#include "app/session/entry.h"
#include "core/staged-file.h"

/* Writes one kind of file. `name` is the one given to cop_export_async(). */
typedef gboolean (*CopExportFunc)(CopResult *result, const char *name, CopStagedFile *file,
                                  GError **error);

gboolean cop_export_result_file(CopResult *result, const char *name, CopStagedFile *file,
                                GError **error);
gboolean cop_export_recipe(CopResult *result, const char *name, CopStagedFile *file,
                           GError **error);

/* `name` is that of an output in core/output.h. */
gboolean cop_export_output(CopResult *result, const char *name, CopStagedFile *file,
                           GError **error);

/* Whether an entry's result, under its present cuts, has that output. */
gboolean cop_export_has_output(CopEntry *entry, const char *name);

/* The file appears whole or not at all. `entry` must be done. Finishing gives the path. */
void cop_export_async(CopEntry *entry, CopExportFunc write, const char *name, const char *path,
                      GAsyncReadyCallback callback, gpointer data);
char *cop_export_finish(GAsyncResult *result, GError **error);

/* Returns sentences on what the finished file's format could not hold, or NULL. */
char *cop_export_describe_omissions(GAsyncResult *result);

/* Whether any export is yet to be finished. Those that are cancelled in time leave no file, and
 * fail with G_IO_ERROR_CANCELLED. */
gboolean cop_export_is_running(void);
void cop_export_cancel_all(void);

/* Writes a file that takes more than a name to describe, such as a figure with its options. */
typedef struct {
    gboolean (*write)(CopResult *result, gpointer data, CopStagedFile *file, GError **error);
    gpointer data;
    GDestroyNotify free_data;
    gboolean saves_result; /* finishing then marks the entry as saved */
} CopExportWriter;

CopExportWriter cop_export_writer_for(CopExportFunc write, const char *name);

/* Takes over the writer's data. */
void cop_export_with_async(CopEntry *entry, CopExportWriter writer, const char *path,
                           GAsyncReadyCallback callback, gpointer data);
