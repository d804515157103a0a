/* A grid of voxels and its place in the world. World coordinates grow to the subject's right, to
 * the front and upwards. A voxel's position counts through the grid, x fastest. */
#pragma once

#include "core/internal.h"

typedef struct {
    gint64 shape[3];
    double affine[3][4]; /* from a voxel's indices to the world */

    /* The rest of NIfTI's geometry, kept so that an image can be written back as it came. */
    double qform[7]; /* the quaternion's b, c and d; the offset; the sign of the third axis */
    double spacing[3];
    gint64 qform_code, sform_code, unit_code;
} CopSpace;

/* The most voxels in a grid, so that a position or a row fits 32 bits. */
#define COP_SPACE_MOST_VOXELS G_MAXINT32

static inline gint64 cop_space_count(const CopSpace *space)
{
    return space->shape[0] * space->shape[1] * space->shape[2];
}

static inline gint64 cop_space_position(const CopSpace *space, const gint64 index[3])
{
    return index[0] + space->shape[0] * (index[1] + space->shape[1] * index[2]);
}

static inline void cop_space_index(const CopSpace *space, gint64 position, gint64 index[3])
{
    index[0] = position % space->shape[0];
    index[1] = position / space->shape[0] % space->shape[1];
    index[2] = position / space->shape[0] / space->shape[1];
}

/* FALSE if the file did not say where the grid lies, so that even left and right are a guess. */
static inline gboolean cop_space_is_placed(const CopSpace *space)
{
    return space->qform_code > 0 || space->sform_code > 0;
}

/* Whether the shape is within the limits, and the affine is finite and can be inverted. */
gboolean cop_space_is_valid(const CopSpace *space);

/* In millimetres. */
COP_INTERNAL void cop_space_to_world(const CopSpace *space, const double index[3], double world[3]);
COP_INTERNAL void cop_space_from_world(const CopSpace *space, const double world[3],
                                       double index[3]);
COP_INTERNAL double cop_space_voxel_size(const CopSpace *space, int axis);

/* For each axis of the world, the grid's axis that lies nearest to it. */
typedef struct {
    int axis[3];
    gboolean reversed[3];
} CopOrientation;

COP_INTERNAL CopOrientation cop_space_orient(const CopSpace *space);

/* Whether the shapes are equal and each voxel lies in the same place, to a hundredth of its size.
 */
gboolean cop_space_equal(const CopSpace *a, const CopSpace *b);

/* For messages: "64 x 64 x 21 voxels of 4 x 4 x 6 mm, LAS, starting at (0, 0, 0)". */
char *cop_space_describe(const CopSpace *space);

/* The directions in which the grid's axes run, such as "LAS". */
void cop_space_name_axes(const CopSpace *space, char letters[4]);
