/* A hash set of rows, in which equal rows count as one. */
#pragma once

#include "data/points.h"

typedef struct {
    const CopRows *rows;
    gint64 size;
    gint32 *slots; /* rows, counted from 1 */
} CopRowSet;

/* It has room for `most` different rows. */
gboolean cop_row_set_init(CopRowSet *set, const CopRows *rows, gint64 most, GError **error);
void cop_row_set_clear(CopRowSet *set);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CopRowSet, cop_row_set_clear)

/* Returns the equal row that was added before, or else `row`. */
gint32 cop_row_set_add(CopRowSet *set, gint32 row);
