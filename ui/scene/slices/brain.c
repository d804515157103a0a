#include "ui/scene/slices/brain.h"

#include "core/memory.h"
#include "core/result.h"
#include <math.h>

#define MARGIN_SHARE 0.08 /* of the mask's extent, shown around it */

enum {
    BLOCK = 256, /* places between running sums */
    GREY_SAMPLES = 20000,
};

static gint64 count_columns(const CopBrain *brain)
{
    return cop_matrix_get_columns(cop_result_get_matrix(brain->result));
}

static gboolean arrange(CopBrain *brain, GError **error)
{
    const gint64 count = brain->volume->count;
    const gint64 *labels = cop_result_get_labels(brain->result, COP_AXIS_ROWS);
    CopTree tree;
    if (cop_result_get_tree(brain->result, COP_AXIS_ROWS, &tree)) {
        if (!(brain->dendrogram = cop_dendrogram_new(&tree, error)))
            return FALSE;
        for (gint64 row = 0; row < count; row++)
            brain->places[row] = brain->dendrogram->nodes[row].first;
    } else if (labels) {
        if (!(brain->fixed_cut = cop_cut_new_for_labels(labels, count, brain->places, error)))
            return FALSE;
    } else {
        for (gint64 row = 0; row < count; row++)
            brain->places[row] = row;
    }
    brain->own_clusters = 1;
    for (gint64 row = 0; row < count; row++) {
        brain->order[brain->places[row]] = row;
        brain->own_clusters = MAX(brain->own_clusters, labels ? labels[row] : 1);
    }
    const gint64 parts = cop_result_count_parts(brain->result, COP_AXIS_ROWS);
    brain->fewest_clusters = CLAMP(parts, 1, count);
    return TRUE;
}

static void find_bounds(CopBrain *brain)
{
    const CopVolume *volume = brain->volume;
    gint64 low[3] = {G_MAXINT64, G_MAXINT64, G_MAXINT64}, high[3] = {0}, index[3];
    for (gint64 row = 0; row < volume->count; row++) {
        cop_space_index(&volume->space, volume->voxels[row], index);
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = MIN(low[axis], index[axis]);
            high[axis] = MAX(high[axis], index[axis] + 1);
        }
    }
    /* A small region is shown in the whole image, or nobody would know where it lies. */
    gboolean is_small = FALSE;
    for (int axis = 0; axis < 3; axis++)
        is_small |= 2 * (high[axis] - low[axis]) < volume->space.shape[axis];
    for (int axis = 0; axis < 3; axis++) {
        const gint64 margin = is_small
                                  ? volume->space.shape[axis]
                                  : (gint64)ceil(MARGIN_SHARE * (double)(high[axis] - low[axis]));
        brain->low[axis] = MAX(low[axis] - margin, 0);
        brain->high[axis] = MIN(high[axis] + margin, volume->space.shape[axis]);
    }
}

static int compare_floats(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static void find_greys(CopBrain *brain)
{
    const CopVolume *volume = brain->volume;
    const gint64 tried = MIN(volume->count, GREY_SAMPLES);
    g_autofree float *sample = g_new0(float, tried);
    gint64 count = 0;
    for (gint64 i = 0; i < tried; i++) {
        const float value = volume->mean[volume->voxels[i * volume->count / tried]];
        if (isfinite(value))
            sample[count++] = value;
    }
    qsort(sample, count, sizeof *sample, compare_floats);
    brain->black = MIN(sample[count / 200], 0);
    brain->white = sample[count * 199 / 200];
    if (!(brain->white > brain->black))
        brain->white = brain->black + 1;
}

static void add_places(const CopBrain *brain, gint64 from, gint64 to, double *sums, double *counts)
{
    const gint64 columns = count_columns(brain);
    g_autofree double *row = g_new(double, columns);
    for (gint64 place = from; place < to; place++) {
        cop_matrix_read_row(cop_result_get_matrix(brain->result), brain->order[place], row);
        for (gint64 i = 0; i < columns; i++) {
            sums[i] += isnan(row[i]) ? 0 : row[i];
            counts[i] += isnan(row[i]) ? 0 : 1;
        }
    }
}

static gboolean accumulate(CopBrain *brain, GCancellable *cancellable, GError **error)
{
    const gint64 columns = count_columns(brain), blocks = brain->volume->count / BLOCK;
    double *sums = brain->running_sums = cop_new(double, (blocks + 1) * columns, error);
    double *counts = brain->running_counts = cop_new(double, (blocks + 1) * columns, error);
    if (!sums || !counts)
        return FALSE;
    for (gint64 block = 0; block < blocks; block++) {
        if (g_cancellable_set_error_if_cancelled(cancellable, error))
            return FALSE;
        sums = memcpy(sums + columns, sums, columns * sizeof *sums);
        counts = memcpy(counts + columns, counts, columns * sizeof *counts);
        add_places(brain, block * BLOCK, (block + 1) * BLOCK, sums, counts);
    }
    return TRUE;
}

CopBrain *cop_brain_new(CopResult *result, GCancellable *cancellable, GError **error)
{
    g_autoptr(CopBrain) brain = g_new0(CopBrain, 1);
    brain->result = cop_result_ref(result);
    brain->volume = cop_result_get_volume(result);
    brain->orientation = cop_space_orient(&brain->volume->space);
    brain->rows = cop_volume_map_rows(brain->volume, error);
    brain->order = cop_new(gint64, brain->volume->count, error);
    brain->places = cop_new(gint64, brain->volume->count, error);
    if (!brain->rows || !brain->order || !brain->places || !arrange(brain, error) ||
        !accumulate(brain, cancellable, error))
        return NULL;
    find_bounds(brain);
    find_greys(brain);
    return g_steal_pointer(&brain);
}

void cop_brain_free(CopBrain *brain)
{
    g_clear_pointer(&brain->dendrogram, cop_dendrogram_free);
    g_free(brain->fixed_cut);
    g_free(brain->rows);
    g_free(brain->order);
    g_free(brain->places);
    g_free(brain->running_sums);
    g_free(brain->running_counts);
    cop_result_unref(brain->result);
    g_free(brain);
}

void cop_brain_average(const CopBrain *brain, gint64 first, gint64 size, double *means)
{
    const gint64 columns = count_columns(brain), end = first + size;
    const gint64 from = (first + BLOCK - 1) / BLOCK, to = end / BLOCK;
    g_autofree double *counts = g_new0(double, columns);
    memset(means, 0, columns * sizeof *means);
    if (from < to) {
        for (gint64 i = 0; i < columns; i++) {
            means[i] =
                brain->running_sums[to * columns + i] - brain->running_sums[from * columns + i];
            counts[i] =
                brain->running_counts[to * columns + i] - brain->running_counts[from * columns + i];
        }
        add_places(brain, first, from * BLOCK, means, counts);
    }
    add_places(brain, from < to ? to * BLOCK : first, end, means, counts);
    for (gint64 i = 0; i < columns; i++)
        means[i] = counts[i] > 0 ? means[i] / counts[i] : NAN;
}

gint64 cop_brain_find_central(const CopBrain *brain, const gint64 *rows, gint64 count)
{
    const CopVolume *volume = brain->volume;
    double middle[3] = {0}, least = INFINITY;
    gint64 index[3], central = 0;
    for (gint64 i = 0; i < count; i++) {
        cop_space_index(&volume->space, volume->voxels[rows ? rows[i] : i], index);
        for (int axis = 0; axis < 3; axis++)
            middle[axis] += (double)index[axis] / (double)count;
    }
    for (gint64 i = 0; i < count; i++) {
        double squares = 0;
        cop_space_index(&volume->space, volume->voxels[rows ? rows[i] : i], index);
        for (int axis = 0; axis < 3; axis++)
            squares += ((double)index[axis] - middle[axis]) * ((double)index[axis] - middle[axis]);
        if (squares < least) {
            least = squares;
            central = i;
        }
    }
    return rows ? rows[central] : central;
}
