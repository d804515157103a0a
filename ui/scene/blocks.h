/* The part of an axis that is in view, as blocks with gaps between them. An axis that is not split
 * has one block. */
#pragma once

#include "ui/scene/heatmap.h"

typedef struct {
    guint count;
    guint first_group; /* the group of the first block */
    double cell_size;
    CopRuler rulers[COP_MAX_GROUPS]; /* each lies on whole points; a thin one may have no length */
} CopBlocks;

/* Shares `whole`'s points among the groups in its positions. */
void cop_blocks_arrange(CopBlocks *blocks, const CopGroups *groups, CopRuler whole);

/* The points that the gaps take from `room`. */
double cop_blocks_measure_gaps(const CopGroups *groups, CopSpan visible, double room);

/* Positions out of view give points beyond the ends, and the other way round. A point in a gap
 * gives the position where the next block starts. */
double cop_blocks_to_point(const CopBlocks *blocks, double position);
double cop_blocks_to_position(const CopBlocks *blocks, double point);

/* The points of the positions from `from` up to `to`, without a gap at either end, cut to the view.
 * The length is negative if they are out of view. */
CopSpan cop_blocks_to_points(const CopBlocks *blocks, double from, double to);
