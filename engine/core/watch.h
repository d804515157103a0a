/* How a caller follows and stops work on a result that is not a job. */
#pragma once

#include <coppice/event.h>

/* Any member may be NULL, as may a pointer to the whole. */
typedef struct {
    CopEventFunc on_event;
    gpointer user_data;
    GCancellable *cancellable;
} CopWatch;
