/* The dendrogram of a replay as lines, of which those of the merges so far have grown. */
#pragma once

#include "ui/scene/pop/replay.h"

typedef struct {
    CopPoint from, to; /* x is a position among the leaves, and y a height */
    gboolean has_grown;
} CopTreeLine;

/* The heights to show. They are positive, for a logarithmic axis: on a linear one, nine merges in
 * ten would lie on the floor. */
CopSpan cop_growth_get_heights(const CopReplay *replay);

/* Returns an array of CopTreeLine, whose length follows `columns`, the width in pixels or dots. No
 * line goes below `floor`. */
GArray *cop_growth_trace(const CopReplay *replay, double columns, double floor);
