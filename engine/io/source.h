/* The bytes of an input file, unpacked if it is gzipped. It is read once, so a pipe will do. */
#pragma once

#include "core/context.h"
#include "core/preview.h"

typedef struct CopSource CopSource;

/* Refuses an empty file. A folder has an empty head, and fails when it is read. Reads report
 * progress to `context` and stop when it is cancelled. */
CopSource *cop_source_open(const char *path, CopContext *context, GError **error);
void cop_source_free(CopSource *source);

/* The path in UTF-8, for messages. */
const char *cop_source_get_name(const CopSource *source);

/* The path as given, for a reader that finds the file's companions or has a library open it. */
const char *cop_source_get_path(const CopSource *source);
CopContext *cop_source_get_context(const CopSource *source);
gboolean cop_source_is_folder(const CopSource *source);

/* Whether it is a regular file that is not gzipped, so that its path gives the same bytes. */
gboolean cop_source_is_plain_file(const CopSource *source);

/* Returns the first bytes, followed by a NUL, without consuming them. */
const char *cop_source_get_head(const CopSource *source, gsize *length);

/* The number of bytes in all, or -1 if that is not known before they are read. */
gint64 cop_source_get_size(const CopSource *source);

/* A bound on the number of bytes in all; infinite for a pipe. */
double cop_source_get_size_bound(const CopSource *source);

/* Returns the number of bytes read, which is below `length` only at the end, or -1. */
gint64 cop_source_read(CopSource *source, void *buffer, gint64 length, GError **error);

/* The last read. Returns the rest of the bytes, with COP_SOURCE_SPARE more allocated after them.
 * Free with g_free(). */
char *cop_source_read_all(CopSource *source, gint64 *length, GError **error);
#define COP_SOURCE_SPARE 2

/* Likewise, but no more than `limit` bytes. */
char *cop_source_read_up_to(CopSource *source, gint64 limit, gint64 *length, GError **error);

/* cop_context_check_memory() for reading this file. */
gboolean cop_source_check_memory(const CopSource *source, double bytes, GError **error);

gboolean cop_source_check_limits(const CopSource *source, gint64 rows, gint64 columns,
                                 GError **error);

/* For a reader to call as soon as it knows the shape: refuses one that is past the limits, or that
 * at `value_bytes` for each value is past the memory budget. */
gboolean cop_source_check_shape(const CopSource *source, gint64 rows, gint64 columns,
                                double value_bytes, GError **error);

/* Makes this a reading for `preview`, in which text ends after about `text_limit` bytes. */
void cop_source_set_preview(CopSource *source, CopPreview *preview, gint64 text_limit);
CopPreview *cop_source_get_preview(const CopSource *source);
gint64 cop_source_get_text_limit(const CopSource *source);

/* Sets COP_ERROR_INPUT, with the file's name before the message. */
void cop_source_set_error(const CopSource *source, GError **error, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
#define cop_source_fail(...) (cop_source_set_error(__VA_ARGS__), FALSE)

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CopSource, cop_source_free)
