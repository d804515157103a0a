#include "fmri/parcels.h"

#include "core/fmri.h"
#include "core/memory.h"
#include "core/output.h"
#include "core/result.h"
#include "fmri/mask.h"
#include <math.h>

enum {
    LARGEST_LABEL = 1 << 24,
    LABEL_BYTES = 12
};

static double *load_result(const char *path, const char *name, CopSpace *space, CopContext *context,
                           GError **error)
{
    g_autoptr(CopResult) result = cop_result_load(path, context->cancellable, error);
    if (!result)
        return NULL;
    const CopVolume *volume = cop_result_get_volume(result);
    const gint64 *labels = cop_result_get_labels(result, COP_AXIS_ROWS);
    if (!volume || !labels) {
        g_set_error(error, COP_ERROR, COP_ERROR_INPUT, "%s holds no parcels: %s", name,
                    volume ? "it was not cut; `coppice cut` with -k and --labels does that"
                           : "its rows are not voxels");
        return NULL;
    }
    *space = volume->space;
    double *values = cop_new(double, cop_space_count(space), error);
    for (gint64 row = 0; values && row < volume->count; row++)
        values[volume->voxels[row]] = (double)labels[row];
    return values;
}

gint32 *cop_parcels_read(const CopJob *job, const CopImage *image, CopContext *context,
                         GError **error)
{
    const char *path = cop_job_get(job, "parcels");
    const gint64 count = cop_space_count(&image->header.space);
    g_autofree char *name = g_filename_display_name(path);
    g_autofree char *title = g_strconcat("the parcellation ", name, NULL);
    CopSpace space;
    g_autofree double *values = cop_is_result_file(path)
                                    ? load_result(path, name, &space, context, error)
                                    : cop_map_read(path, "a parcellation", &space, context, error);
    if (!values || !cop_map_fit(&values, &space, title, FALSE, job, image, context, error))
        return NULL;

    g_autofree gint32 *labels = cop_new(gint32, count, error);
    for (gint64 i = 0; labels && i < count; i++) {
        /* Scaled images hold whole numbers only nearly. */
        const double value = isnan(values[i]) ? 0 : values[i], label = round(value);
        if (label < 0 || label > LARGEST_LABEL || fabs(value - label) > 0.01) {
            char digits[G_ASCII_DTOSTR_BUF_SIZE];
            g_set_error(error, COP_ERROR, COP_ERROR_INPUT,
                        "%s holds %s, but labels are whole numbers from 0 to %d", title,
                        g_ascii_formatd(digits, sizeof digits, "%g", value), LARGEST_LABEL);
            return NULL;
        }
        labels[i] = (gint32)label;
    }
    return g_steal_pointer(&labels);
}

/* Returns each label's rank from 1 among those that occur, and gives their names. */
static gint32 *rank_labels(const gint32 *parcels, gint64 positions, gint64 *count, CopNames **names,
                           GError **error)
{
    gint32 largest = 0;
    for (gint64 i = 0; i < positions; i++)
        largest = MAX(largest, parcels[i]);
    g_autofree gint32 *ranks = cop_new(gint32, largest + 1, error);
    g_autofree char *digits = cop_alloc(MIN(largest, positions), LABEL_BYTES, error);
    g_autofree const char **texts = cop_new(const char *, MIN(largest, positions), error);
    if (!ranks || !digits || !texts)
        return NULL;
    for (gint64 i = 0; i < positions; i++)
        ranks[parcels[i]] = 1;

    *count = 0;
    for (gint32 label = 1; label <= largest; label++) {
        if (!ranks[label])
            continue;
        texts[*count] = digits + *count * LABEL_BYTES;
        g_snprintf(digits + *count * LABEL_BYTES, LABEL_BYTES, "%d", label);
        ranks[label] = (gint32)++ * count;
    }
    *names = cop_names_new(*count);
    return cop_names_set_names(*names, "cluster_id", texts, error) ? g_steal_pointer(&ranks) : NULL;
}

CopMatrix *cop_parcels_average(const CopMatrix *voxels, const gint32 *parcels, CopContext *context,
                               GError **error)
{
    const CopVolume *volume = cop_names_get_volume(cop_matrix_get_names(voxels, COP_AXIS_ROWS));
    const gint64 columns = cop_matrix_get_columns(voxels);
    g_autoptr(CopNames) names = NULL;
    gint64 count = 0, empty = 0;
    g_autofree gint32 *ranks =
        rank_labels(parcels, cop_space_count(&volume->space), &count, &names, error);
    g_autofree gint64 *labels = ranks ? cop_new(gint64, volume->count, error) : NULL;
    if (!labels)
        return NULL;
    for (gint64 row = 0; row < volume->count; row++)
        labels[row] = ranks[parcels[volume->voxels[row]]];

    double *means = cop_mean_signals(voxels, labels, count, error);
    if (!means)
        return NULL;
    for (gint64 parcel = 0; parcel < count; parcel++)
        empty += isnan(means[parcel * columns]) != 0;
    if (empty > 0)
        cop_context_warn(context,
                         "%" G_GINT64_FORMAT " of the %" G_GINT64_FORMAT
                         " parcels have no voxel with a value; their signals are missing",
                         empty, count);
    return cop_matrix_new_take(COP_TYPE_F64, count, columns, means, names,
                               cop_matrix_get_names(voxels, COP_AXIS_COLUMNS));
}
