/* Something that a pane has worked out on another thread, so that keys never wait for it. */
#pragma once

#include "ui/tui/app.h"

typedef struct {
    gpointer (*build)(gpointer request, GCancellable *cancellable, GError **error);
    GDestroyNotify free_request, free_value;
    void (*on_done)(TuiPane *owner); /* may be NULL */
} TuiWorkClass;

/* Zeroed at first. Once it is done, it has a value or an error, and the screen is drawn again. */
typedef struct {
    const TuiWorkClass *class; /* NULL until it is started */
    TuiPane *owner;
    GCancellable *cancellable;
    gpointer value;
    GError *error;
} TuiWork;

/* Drops what it held or was working on, and takes over `request`. */
void tui_work_start(TuiWork *work, const TuiWorkClass *class, TuiPane *owner, gpointer request);
void tui_work_clear(TuiWork *work);

/* Returns the value; or NULL, having written the error or `waiting` in `area`. */
gpointer tui_work_get(const TuiWork *work, TuiRect area, const char *waiting);
