#include "data/space.h"

#include <math.h>

enum {
    UNIT_METRE = 1,
    UNIT_MICRON = 3
};

static double millimetres_in_unit(const CopSpace *space)
{
    return space->unit_code == UNIT_METRE ? 1e3 : space->unit_code == UNIT_MICRON ? 1e-3 : 1;
}

static double cofactor(const CopSpace *space, int row, int column)
{
    const double *below = space->affine[(row + 1) % 3], *last = space->affine[(row + 2) % 3];
    const int next = (column + 1) % 3, after = (column + 2) % 3;
    return below[next] * last[after] - below[after] * last[next];
}

static double determinant(const CopSpace *space)
{
    double sum = 0;
    for (int column = 0; column < 3; column++)
        sum += space->affine[0][column] * cofactor(space, 0, column);
    return sum;
}

gboolean cop_space_is_valid(const CopSpace *space)
{
    double count = 1;
    for (int axis = 0; axis < 3; axis++) {
        count *= (double)space->shape[axis];
        if (space->shape[axis] < 1 || !isfinite(space->affine[axis][3]) ||
            !isnormal(cop_space_voxel_size(space, axis)))
            return FALSE;
    }
    return count <= COP_SPACE_MOST_VOXELS && isnormal(determinant(space));
}

void cop_space_to_world(const CopSpace *space, const double index[3], double world[3])
{
    for (int axis = 0; axis < 3; axis++) {
        const double *row = space->affine[axis];
        world[axis] = (row[0] * index[0] + row[1] * index[1] + row[2] * index[2] + row[3]) *
                      millimetres_in_unit(space);
    }
}

void cop_space_from_world(const CopSpace *space, const double world[3], double index[3])
{
    for (int axis = 0; axis < 3; axis++) {
        double sum = 0;
        for (int row = 0; row < 3; row++)
            sum += cofactor(space, row, axis) *
                   (world[row] / millimetres_in_unit(space) - space->affine[row][3]);
        index[axis] = sum / determinant(space);
    }
}

double cop_space_voxel_size(const CopSpace *space, int axis)
{
    return hypot(hypot(space->affine[0][axis], space->affine[1][axis]), space->affine[2][axis]) *
           millimetres_in_unit(space);
}

CopOrientation cop_space_orient(const CopSpace *space)
{
    static const int orders[6][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2},
                                     {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    CopOrientation best = {{0, 1, 2}, {0}};
    double best_fit = -1;
    for (gsize i = 0; i < G_N_ELEMENTS(orders); i++) {
        CopOrientation tried;
        double fit = 0;
        for (int world = 0; world < 3; world++) {
            const int axis = tried.axis[world] = orders[i][world];
            tried.reversed[world] = space->affine[world][axis] < 0;
            fit += fabs(space->affine[world][axis]) / cop_space_voxel_size(space, axis);
        }
        if (fit > best_fit) {
            best_fit = fit;
            best = tried;
        }
    }
    return best;
}

gboolean cop_space_equal(const CopSpace *a, const CopSpace *b)
{
    if (memcmp(a->shape, b->shape, sizeof a->shape) != 0)
        return FALSE;
    for (int corner = 0; corner < 8; corner++) {
        double index[3], world[3], other[3];
        for (int axis = 0; axis < 3; axis++)
            index[axis] = corner >> axis & 1 ? (double)a->shape[axis] - 0.5 : -0.5;
        cop_space_to_world(a, index, world);
        cop_space_from_world(b, world, other);
        for (int axis = 0; axis < 3; axis++)
            if (!(fabs(index[axis] - other[axis]) <= 0.01))
                return FALSE;
    }
    return TRUE;
}

void cop_space_name_axes(const CopSpace *space, char letters[4])
{
    const CopOrientation orientation = cop_space_orient(space);
    for (int world = 0; world < 3; world++)
        letters[orientation.axis[world]] = (orientation.reversed[world] ? "LPI" : "RAS")[world];
    letters[3] = '\0';
}

static void append_triple(GString *text, const double values[3], const char *between)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    for (int axis = 0; axis < 3; axis++)
        g_string_append_printf(text, "%s%s", axis > 0 ? between : "",
                               g_ascii_formatd(digits, sizeof digits, "%.6g", values[axis] + 0.0));
}

/* The angle between the grid and the world's axes, in degrees. */
static double tilt(const CopSpace *space)
{
    const CopOrientation orientation = cop_space_orient(space);
    double cosine = 1;
    for (int world = 0; world < 3; world++) {
        const int axis = orientation.axis[world];
        cosine = fmin(cosine, fabs(space->affine[world][axis]) * millimetres_in_unit(space) /
                                  cop_space_voxel_size(space, axis));
    }
    return acos(cosine) * 180 / G_PI;
}

char *cop_space_describe(const CopSpace *space)
{
    double shape[3], sizes[3], origin[3];
    char letters[4], digits[G_ASCII_DTOSTR_BUF_SIZE];
    for (int axis = 0; axis < 3; axis++) {
        shape[axis] = (double)space->shape[axis];
        sizes[axis] = cop_space_voxel_size(space, axis);
    }
    cop_space_to_world(space, (double[3]){0}, origin);
    cop_space_name_axes(space, letters);

    GString *text = g_string_new(NULL);
    append_triple(text, shape, " x ");
    g_string_append(text, " voxels of ");
    append_triple(text, sizes, " x ");
    g_string_append_printf(text, " mm, %s, ", letters);
    if (tilt(space) >= 0.01)
        g_string_append_printf(text, "tilted by %s degrees, ",
                               g_ascii_formatd(digits, sizeof digits, "%.2f", tilt(space)));
    g_string_append(text, "starting at (");
    append_triple(text, origin, ", ");
    return g_string_free(g_string_append_c(text, ')'), FALSE);
}
