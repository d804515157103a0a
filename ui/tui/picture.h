/* What the screens of one entry share: its orders, trees and colours, and its present clusters. */
#pragma once

#include "ui/scene/cut.h"
#include "ui/scene/heatmap.h"
#include "ui/tui/app.h"

/* The clusters of an axis, whether from a cut or not. Label 0 is for what is in none. */
typedef struct {
    gint64 count;
    const gint64 *labels;
    gint64 *members;          /* by label, and within one as they are drawn */
    gint64 *starts;           /* label c has the members from starts[c] to starts[c + 1] */
    const CopColour *colours; /* by label */
} TuiClusters;

/* The entry of `screen` must be done. Returns NULL, having said why in `area`, until it is made. */
const CopHeatmap *tui_picture_get(TuiPane *screen, TuiRect area);

/* These need the picture to have been made, and are valid until the cut changes. The first is NULL
 * without a tree, and the second without clusters. */
const CopCut *tui_picture_get_cut(TuiPane *screen, CopAxis axis);
const TuiClusters *tui_picture_get_clusters(TuiPane *screen, CopAxis axis);

gboolean tui_entry_has_tree(CopEntry *entry, CopAxis axis);

/* Returns the name of a row or column, or else its number from 1. */
char *tui_dup_name(const CopMatrix *matrix, CopAxis axis, gint64 index);

/* Writes the name, and as many of its annotations as fit. */
void tui_write_name(TuiRect *line, TuiStyle style, const CopMatrix *matrix, CopAxis axis,
                    gint64 index);

/* "3,051 rows", "1 column" */
char *tui_describe_size(CopAxis axis, gint64 count);

/* "cluster 3", "no cluster" */
char *tui_describe_label(gint64 label);
