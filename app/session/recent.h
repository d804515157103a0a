/* The files opened lately, kept in $XDG_STATE_HOME/coppice/recent.ini. All of it is done off the
 * main thread. */
#pragma once

#include <gio/gio.h>

/* Puts an absolute path first in the list. */
void cop_recent_add(const char *path);

/* Gives the paths that still exist, newest first. It fails only if cancelled. */
void cop_recent_list_async(GCancellable *cancellable, GAsyncReadyCallback callback, gpointer data);
GStrv cop_recent_list_finish(GAsyncResult *result, GError **error);
