#include "fmri/smooth.h"

#include "core/memory.h"
#include <math.h>

#define FWHM_IN_DEVIATIONS 2.3548200450309493

enum {
    LARGEST_RADIUS = 1000
};

typedef struct {
    gint64 radius;
    double *weights;        /* from the centre outwards */
    gint64 length;          /* of the grid */
    gint64 first, count;    /* the range that holds the voxels */
    gint64 reach, reaching; /* the start and length of the range that they draw on */
} Axis;

struct CopSmoother {
    CopSpace space;
    Axis axes[3];
    const gint64 *voxels;
    gint64 count;
};

static gboolean make_kernel(Axis *axis, double deviation, GError **error)
{
    if (4 * deviation > LARGEST_RADIUS)
        return cop_fail(error, COP_ERROR_USAGE,
                        "--smooth would reach over more than %d voxels; it is in millimetres",
                        LARGEST_RADIUS);
    axis->radius = (gint64)(4 * deviation + 0.5);
    axis->weights = g_new(double, axis->radius + 1);
    double sum = axis->weights[0] = 1;
    for (gint64 i = 1; i <= axis->radius; i++) {
        axis->weights[i] = exp(-0.5 * (double)(i * i) / (deviation * deviation));
        sum += 2 * axis->weights[i];
    }
    for (gint64 i = 0; i <= axis->radius; i++)
        axis->weights[i] /= sum;
    return TRUE;
}

static void find_ranges(CopSmoother *smoother)
{
    gint64 low[3] = {G_MAXINT64, G_MAXINT64, G_MAXINT64}, high[3] = {0}, index[3];
    for (gint64 row = 0; row < smoother->count; row++) {
        cop_space_index(&smoother->space, smoother->voxels[row], index);
        for (int i = 0; i < 3; i++) {
            low[i] = MIN(low[i], index[i]);
            high[i] = MAX(high[i], index[i]);
        }
    }
    for (int i = 0; i < 3; i++) {
        Axis *axis = &smoother->axes[i];
        axis->length = smoother->space.shape[i];
        axis->first = low[i];
        axis->count = high[i] + 1 - low[i];
        axis->reach = MAX(low[i] - axis->radius, 0);
        axis->reaching = MIN(high[i] + 1 + axis->radius, axis->length) - axis->reach;
    }
}

CopSmoother *cop_smoother_new(const CopSpace *space, double fwhm, const gint64 *voxels,
                              gint64 count, GError **error)
{
    g_autoptr(CopSmoother) smoother = g_new(CopSmoother, 1);
    *smoother = (CopSmoother){.space = *space, .voxels = voxels, .count = count};
    for (int i = 0; i < 3; i++)
        if (!make_kernel(&smoother->axes[i],
                         fwhm / FWHM_IN_DEVIATIONS / cop_space_voxel_size(space, i), error))
            return NULL;
    find_ranges(smoother);
    return g_steal_pointer(&smoother);
}

void cop_smoother_free(CopSmoother *smoother)
{
    for (int i = 0; i < 3; i++)
        g_free(smoother->axes[i].weights);
    g_free(smoother);
}

static gint64 count_line(const Axis *x)
{
    return x->length + 2 * x->radius;
}

gint64 cop_smoother_count_scratch(const CopSmoother *smoother)
{
    const Axis *x = smoother->axes, *y = x + 1, *z = x + 2;
    return count_line(x) + x->count * (y->reaching + y->count * z->reaching);
}

static gint64 mirror(gint64 index, gint64 length)
{
    while (index < 0 || index >= length)
        index = index < 0 ? -1 - index : 2 * length - 1 - index;
    return index;
}

static void start_sum(double *restrict sums, const double *values, double weight, gint64 count)
{
    for (gint64 i = 0; i < count; i++)
        sums[i] = weight * values[i];
}

static void add_pair(double *restrict sums, const double *before, const double *after,
                     double weight, gint64 count)
{
    for (gint64 i = 0; i < count; i++)
        sums[i] += weight * (before[i] + after[i]);
}

/* Smooths at `index` across lines that lie `stride` apart, starting with the axis's reach. */
static void blend_lines(const Axis *axis, gint64 index, const double *lines, gint64 stride,
                        gint64 count, double *sums)
{
    start_sum(sums, lines + (index - axis->reach) * stride, axis->weights[0], count);
    for (gint64 i = 1; i <= axis->radius; i++)
        add_pair(sums, lines + (mirror(index - i, axis->length) - axis->reach) * stride,
                 lines + (mirror(index + i, axis->length) - axis->reach) * stride, axis->weights[i],
                 count);
}

static void smooth_line(const Axis *x, const CopNiftiHeader *header, const char *stored,
                        double *padded, double *sums)
{
    double *line = padded + x->radius;
    cop_nifti_decode(header, stored, x->length, line);
    for (gint64 i = 0; i < x->length; i++)
        line[i] = line[i] - line[i] == 0 ? line[i] : 0; /* isfinite(), but it vectorises */
    for (gint64 i = 0; i < x->radius; i++) {
        line[-1 - i] = line[mirror(-1 - i, x->length)];
        line[x->length + i] = line[mirror(x->length + i, x->length)];
    }
    start_sum(sums, line + x->first, x->weights[0], x->count);
    for (gint64 i = 1; i <= x->radius; i++)
        add_pair(sums, line + x->first - i, line + x->first + i, x->weights[i], x->count);
}

/* The last axis, for the voxels only: a stretch of neighbours at a time. */
static void smooth_voxels(const CopSmoother *smoother, const CopNiftiHeader *header,
                          const char *stored, const double *planes, double *line, double *values)
{
    const Axis *x = smoother->axes, *y = x + 1, *z = x + 2;
    const gint64 *voxels = smoother->voxels;
    for (gint64 row = 0, count = 1; row < smoother->count; row += count, count = 1) {
        gint64 index[3];
        cop_space_index(&smoother->space, voxels[row], index);
        while (row + count < smoother->count && index[0] + count < x->length &&
               voxels[row + count] == voxels[row] + count)
            count++;
        blend_lines(z, index[2], planes + (index[1] - y->first) * x->count + index[0] - x->first,
                    x->count * y->count, count, values + row);
        cop_nifti_decode(header, stored + voxels[row] * header->type->size, count, line);
        for (gint64 i = 0; i < count; i++)
            values[row + i] = line[i] - line[i] == 0 ? values[row + i] : line[i];
    }
}

void cop_smoother_apply(const CopSmoother *smoother, const CopNiftiHeader *header,
                        const char *stored, double *scratch, double *values)
{
    const Axis *x = smoother->axes, *y = x + 1, *z = x + 2;
    double *lines = scratch + count_line(x), *planes = lines + x->count * y->reaching;
    for (gint64 k = 0; k < z->reaching; k++) {
        for (gint64 j = 0; j < y->reaching; j++) {
            const gint64 start = ((z->reach + k) * y->length + y->reach + j) * x->length;
            smooth_line(x, header, stored + start * header->type->size, scratch,
                        lines + j * x->count);
        }
        for (gint64 j = 0; j < y->count; j++)
            blend_lines(y, y->first + j, lines, x->count, x->count,
                        planes + (k * y->count + j) * x->count);
    }
    smooth_voxels(smoother, header, stored, planes, scratch, values);
}
