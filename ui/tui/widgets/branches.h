/* The lines of an outline's dendrogram, with the root at the left and height 0 at the right. */
#pragma once

#include "ui/scene/cut.h"
#include "ui/tui/outline.h"
#include "ui/tui/term/draw.h"

typedef struct {
    const TuiOutline *outline;
    const CopCut *cut;
    TuiRect area;
    gint64 top;         /* the line at the top of the area */
    gboolean is_spread; /* by the square root of the height, which gives low merges room */
} TuiBranches;

/* Draws the cut too, and the tip on line `cursor` in bold. O(lines of the outline). */
void tui_branches_draw(const TuiBranches *branches, gint64 cursor);

/* Draws the heights, and the cut's handle, on a line above the area. */
void tui_branches_draw_axis(const TuiBranches *branches, int y);

/* The height at a column of the screen; infinite left of the root. */
double tui_branches_get_height(const TuiBranches *branches, int x);

/* The column of the screen that has the cut. */
int tui_branches_find_cut(const TuiBranches *branches);

/* The open merge that is drawn at or just beside a cell of the screen, or -1. */
gint64 tui_branches_find_merge(const TuiBranches *branches, int x, int y);

/* The cluster that holds the whole of a node, or NULL. */
const CopCluster *tui_branches_find_cluster(const TuiBranches *branches, gint64 node);
