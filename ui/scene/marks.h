/* What is marked along one axis, in the order drawn: the selection, and names with leader lines. */
#pragma once

#include "ui/scene/layout.h"

typedef struct {
    CopIndexSet *selected; /* positions; may be NULL */
    GArray *runs;          /* CopSpan: the same, from first to last */
    gint64 branch;         /* the node of the tree drawn whose leaves are just those, or -1 */
    GArray *named;         /* gint64: the positions that get leader lines, in order */
} CopMarks;

typedef struct {
    gint64 position; /* -1 for the label that counts those left out */
    double point;    /* of the label, along the axis */
} CopLeader;

typedef enum {
    COP_NAMING_LABELS,    /* only the heatmap's own labels get leader lines */
    COP_NAMING_SELECTION, /* and so does a small selection */
    COP_NAMING_KEEP,      /* whatever had them before */
} CopNaming;

/* `selection`, which may be NULL, holds indices. `marks` starts as zeros. O(selected + n / 64). */
void cop_marks_update(CopMarks *marks, const CopHeatmapAxis *side, const CopIndexSet *selection,
                      CopNaming naming);
void cop_marks_clear(CopMarks *marks);

/* Returns the first run that ends after `position`, or the number of runs. O(log runs). */
guint cop_marks_find_run(const CopMarks *marks, double position);

/* Returns an array of CopLeader for the names in view, and counts those that have no room. */
GArray *cop_marks_place_leaders(const CopMarks *marks, const CopLayout *layout, CopAxis axis,
                                guint *left_out);

/* Moves labels, which are in order, as little as it can in the sense of least squares, so that they
 * are `spacing` apart and inside `room`. It pools adjacent violators. O(count). */
void cop_spread_labels(CopLeader *labels, guint count, double spacing, CopSpan room);
