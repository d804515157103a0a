/* A table of counts with a name for each row and column, which scrolls. */
#pragma once

#include "ui/tui/term/draw.h"

typedef struct {
    gint64 lengths[2]; /* down, and across */
    char *const *names[2];
    const gint64 *counts;  /* row by row */
    gboolean is_confusion; /* its diagonal is right and the rest wrong; or else each row's greatest
                              stands out */
    const char *heading;   /* of the rows' names; may be NULL */
} TuiCounts;

/* `first` is the first row and column to show, which this brings within the table. */
void tui_counts_draw(const TuiCounts *table, gint64 first[2], TuiRect area);
