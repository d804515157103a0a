#include "core/memory.h"
#include "fmri/mask.h"

enum {
    INSIDE = 1,
    VISITED = 2
};

/* Visits the island of `start`, lists it in `members`, and returns its size. */
static gint64 flood(guint8 *mask, const CopSpace *space, gint64 start, gint32 *members)
{
    const gint64 strides[3] = {1, space->shape[0], space->shape[0] * space->shape[1]};
    gint64 size = 1;
    members[0] = (gint32)start;
    mask[start] = VISITED;
    for (gint64 next = 0; next < size; next++) {
        gint64 index[3];
        cop_space_index(space, members[next], index);
        for (int face = 0; face < 6; face++) {
            const int axis = face / 2, step = face % 2 ? 1 : -1;
            const gint64 position = members[next] + step * strides[axis];
            if (index[axis] + step >= 0 && index[axis] + step < space->shape[axis] &&
                mask[position] == INSIDE) {
                mask[position] = VISITED;
                members[size++] = (gint32)position;
            }
        }
    }
    return size;
}

gboolean cop_mask_drop_islands(guint8 *mask, const CopSpace *space, gint64 least,
                               CopIslands *islands, GError **error)
{
    const gint64 count = cop_space_count(space);
    g_autofree gint32 *members = cop_new(gint32, count, error);
    if (!members)
        return FALSE;

    *islands = (CopIslands){0};
    for (gint64 start = 0; start < count; start++) {
        if (mask[start] != INSIDE)
            continue;
        const gint64 size = flood(mask, space, start, members);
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
