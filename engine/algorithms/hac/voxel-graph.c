#include "algorithms/hac/voxel-graph.h"

#include <stdlib.h>
#include <string.h>

gboolean cop_voxel_graph_init(CopVoxelGraph *graph, const CopVolume *volume, int neighbours,
                              GError **error)
{
    int most_axes = neighbours == 6 ? 1 : neighbours == 18 ? 2 : 3;
    *graph = (CopVoxelGraph){volume, .rows = cop_volume_map_rows(volume, error)};
    for (int i = 0; i < 27; i++) {
        int step[3] = {i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
        int axes = abs(step[0]) + abs(step[1]) + abs(step[2]);
        if (axes > 0 && axes <= most_axes)
            memcpy(graph->steps[graph->count++], step, sizeof step);
    }
    return graph->rows != NULL;
}

void cop_voxel_graph_clear(CopVoxelGraph *graph)
{
    g_clear_pointer(&graph->rows, g_free);
}

int cop_voxel_graph_list(const CopVoxelGraph *graph, gint32 row, gint32 *touching)
{
    const CopSpace *space = &graph->volume->space;
    gint64 index[3];
    cop_space_index(space, graph->volume->voxels[row], index);
    int found = 0;
    for (int i = 0; i < graph->count; i++) {
        gint64 next[3];
        gboolean is_inside = TRUE;
        for (int axis = 0; axis < 3; axis++) {
            next[axis] = index[axis] + graph->steps[i][axis];
            is_inside &= next[axis] >= 0 && next[axis] < space->shape[axis];
        }
        if (is_inside && graph->rows[cop_space_position(space, next)] >= 0)
            touching[found++] = graph->rows[cop_space_position(space, next)];
    }
    return found;
}
