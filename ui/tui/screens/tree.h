/* The dendrogram, with the mean of each line beside it as a heatmap. tree.c has its keys, and
 * tree-draw.c its picture. */
#pragma once

#include "ui/tui/picture.h"
#include "ui/tui/widgets/branches.h"
#include "ui/tui/widgets/list.h"

/* Each axis is as it was left. */
typedef struct {
    TuiOutline *outline;
    TuiList list;
    gint64 position; /* of a leaf on the cursor's line, which the cursor follows through folds */
    gint64 across;   /* the cursor's position along the other axis */
    gint64 opened_cut;
} TuiTreeSide;

typedef struct {
    TuiPane pane;
    const CopHeatmap *heatmap;
    CopAxis axis;
    TuiTreeSide sides[COP_N_AXES];
    TuiBranches branches;
    TuiRect strips;
    gboolean holds_cut; /* the mouse does */
} TuiTree;

gboolean tui_tree_draw(TuiPane *pane, TuiRect area);

static inline TuiTreeSide *tui_tree_get_side(TuiPane *pane)
{
    return &((TuiTree *)pane)->sides[((TuiTree *)pane)->axis];
}

static inline gint64 tui_tree_get_tip(TuiPane *pane)
{
    const TuiTreeSide *side = tui_tree_get_side(pane);
    return side->outline->tips[side->list.cursor];
}
