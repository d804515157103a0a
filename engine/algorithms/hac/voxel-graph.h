/* Which rows of an image touch. */
#pragma once

#include "data/volume.h"

#define COP_MOST_NEIGHBOURS 26

typedef struct {
    const CopVolume *volume;
    gint32 *rows; /* by position in the grid */
    int count;
    int steps[COP_MOST_NEIGHBOURS][3];
} CopVoxelGraph;

/* `neighbours` is 6 (by faces), 18 (and edges) or 26 (and corners). */
gboolean cop_voxel_graph_init(CopVoxelGraph *graph, const CopVolume *volume, int neighbours,
                              GError **error);
void cop_voxel_graph_clear(CopVoxelGraph *graph);

/* Lists the rows that touch `row`, and returns how many there are. */
int cop_voxel_graph_list(const CopVoxelGraph *graph, gint32 row, gint32 *touching);
