/* Where each part of a heatmap's legend goes, for drawing it and for finding what was clicked. */
#pragma once

#include "ui/scene/heatmap.h"

#define COP_LEGEND_COLUMN_GAP 14

typedef enum {
    COP_LEGEND_HEADING,
    COP_LEGEND_BAR,
    COP_LEGEND_SWATCH,
    COP_LEGEND_MORE, /* stands for the categories from `code` on, which have no room */
} CopLegendKind;

typedef struct {
    CopLegendKind kind;
    CopRect rect;
    const CopTrack *track; /* NULL for the cells' colours */
    CopAxis axis;
    guint code;
} CopLegendEntry;

/* Returns an array of CopLegendEntry that runs down `column`, and on through at most `max_columns`
 * like it. Sets `columns`, which may be NULL, to how many it takes. */
GArray *cop_legend_plan(const CopHeatmap *heatmap, CopRect column, int max_columns, int *columns);
