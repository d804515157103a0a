#pragma once

#include <coppice/event.h>

struct CopEvent {
    CopEventKind kind;
    char *phase;
    double fraction;
    double seconds_left;
    guint64 bytes;
    char *message;
    CopResult *result;
};

/* Returns a counted copy of `fields`. */
CopEvent *cop_event_new(const CopEvent *fields);
