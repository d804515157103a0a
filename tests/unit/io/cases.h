/* Tables of texts, each with the matrix or the message that reading it gives. */
#pragma once

#include "reading.h"

typedef struct {
    const char *name;
    const char *text;
    const char *expected; /* a matrix, or part of a message */
    const char *settings;
    const char *warning;
    const char *columns; /* their annotations, as "kind=p,q age=1,2" */
} Case;

void add_accepted(const char *topic, const Case *cases, gsize count);
void add_refused(const char *topic, const Case *cases, gsize count);

void assert_accepted(const Case *test, const Reading *reading);
