/* The part of the loader that serves to read one of Coppice's own files as data. */
#pragma once

#include "data/names.h"
#include "io/h5.h"

/* Returns the names of an axis of `length`. `name` is the file's, for messages. Refuses a file of a
 * later version. Needs a session. */
CopNames *cop_result_file_read_names(hid_t file, const char *name, CopAxis axis, gint64 length,
                                     GCancellable *cancellable, GError **error);
