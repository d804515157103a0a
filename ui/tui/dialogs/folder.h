/* Listing a folder for the file picker. */
#pragma once

#include <gio/gio.h>

typedef struct {
    gboolean is_folder;
    goffset size;
    char name[];
} TuiFile;

/* Returns an array of TuiFile: the folders, then the files, each by name. It may take long. */
GPtrArray *tui_list_folder(const char *path, GCancellable *cancellable, GError **error);
