#include "core/memory.h"
#include "fmri/mask.h"

enum {
    INSIDE = 1,
    VISITED = 2
};

typedef struct {
    gint64 step[3];
    gint64 offset;
} Neighbour;

static int list_neighbours(const CopSpace *space, int neighbours, Neighbour list[26])
{
    const int most_axes = neighbours == 6 ? 1 : neighbours == 18 ? 2 : 3;
    int count = 0;
    for (int code = 0; code < 27; code++) {
        Neighbour next = {.step = {code % 3 - 1, code / 3 % 3 - 1, code / 9 - 1}};
        const gint64 axes = ABS(next.step[0]) + ABS(next.step[1]) + ABS(next.step[2]);
        next.offset = cop_space_position(space, next.step);
        if (axes >= 1 && axes <= most_axes)
            list[count++] = next;
    }
    return count;
}

static gboolean stays_in_grid(const CopSpace *space, const gint64 index[3], const gint64 step[3])
{
    for (int axis = 0; axis < 3; axis++)
        if ((guint64)(index[axis] + step[axis]) >= (guint64)space->shape[axis])
            return FALSE;
    return TRUE;
}

/* Visits the island of `start`, lists it in `members`, and returns its size. */
static gint64 flood(guint8 *mask, const CopSpace *space, const Neighbour *list, int neighbours,
                    gint64 start, gint32 *members)
{
    gint64 size = 1;
    members[0] = (gint32)start;
    mask[start] = VISITED;
    for (gint64 next = 0; next < size; next++) {
        gint64 index[3];
        cop_space_index(space, members[next], index);
        for (int i = 0; i < neighbours; i++) {
            const gint64 position = members[next] + list[i].offset;
            if (stays_in_grid(space, index, list[i].step) && mask[position] == INSIDE) {
                mask[position] = VISITED;
                members[size++] = (gint32)position;
            }
        }
    }
    return size;
}

gboolean cop_mask_drop_islands(guint8 *mask, const CopSpace *space, int neighbours, gint64 least,
                               CopIslands *islands, GError **error)
{
    const gint64 count = cop_space_count(space);
    g_autofree gint32 *members = cop_new(gint32, count, error);
    if (!members)
        return FALSE;
    Neighbour list[26];
    neighbours = list_neighbours(space, neighbours, list);

    *islands = (CopIslands){0};
    for (gint64 start = 0; start < count; start++) {
        if (mask[start] != INSIDE)
            continue;
        const gint64 size = flood(mask, space, list, neighbours, start, members);
        if (size >= least) {
            islands->largest = MAX(islands->largest, size);
            islands->smallest = islands->count++ > 0 ? MIN(islands->smallest, size) : size;
            continue;
        }
        islands->dropped++;
        islands->dropped_voxels += size;
        for (gint64 i = 0; i < size; i++)
            mask[members[i]] = 0;
    }
    for (gint64 i = 0; i < count; i++)
        mask[i] = mask[i] != 0;
    return TRUE;
}
