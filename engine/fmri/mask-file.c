#include "core/memory.h"
#include "fmri/mask.h"
#include <math.h>

double *cop_map_read(const char *path, const char *what, CopSpace *space, CopContext *context,
                     GError **error)
{
    cop_context_set_span(context, 0, 0);
    g_autoptr(CopImage) image = cop_image_open(path, NULL, context, error);
    if (!image)
        return NULL;
    if (image->header.volumes != 1) {
        g_set_error(error, COP_ERROR, COP_ERROR_INPUT,
                    "%s has %" G_GINT64_FORMAT " volumes, but %s must have one", image->name,
                    image->header.volumes, what);
        return NULL;
    }
    *space = image->header.space;
    g_autofree double *values = cop_image_read_volume(image, error);
    return values && cop_image_finish(image, error) ? g_steal_pointer(&values) : NULL;
}

/* Outside the grid, and where a value is missing, it is 0. */
static double value_at(const double *values, const CopSpace *space, const double index[3])
{
    gint64 whole[3];
    for (int axis = 0; axis < 3; axis++) {
        if (!(index[axis] >= 0 && index[axis] < (double)space->shape[axis]))
            return 0;
        whole[axis] = (gint64)index[axis];
    }
    const double value = values[cop_space_position(space, whole)];
    return isfinite(value) ? value : 0;
}

static double sample(const double *values, const CopSpace *space, const double index[3],
                     gboolean interpolate)
{
    if (!interpolate)
        return value_at(values, space, (double[]){index[0] + 0.5, index[1] + 0.5, index[2] + 0.5});
    double sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        double at[3], weight = 1;
        for (int axis = 0; axis < 3; axis++) {
            at[axis] = floor(index[axis]) + (corner >> axis & 1);
            weight *= 1 - fabs(at[axis] - index[axis]);
        }
        sum += weight * value_at(values, space, at);
    }
    return sum;
}

static double *resample(const double *values, const CopSpace *from, const CopSpace *to,
                        gboolean interpolate, CopContext *context, GError **error)
{
    double *resampled = cop_new(double, cop_space_count(to), error);
    if (!resampled)
        return NULL;
#pragma omp parallel for num_threads(context->threads)
    for (gint64 position = 0; position < cop_space_count(to); position++) {
        gint64 at[3];
        double world[3], index[3];
        cop_space_index(to, position, at);
        cop_space_to_world(to, (double[]){(double)at[0], (double)at[1], (double)at[2]}, world);
        cop_space_from_world(from, world, index);
        resampled[position] = sample(values, from, index, interpolate);
    }
    return resampled;
}

gboolean cop_map_fit(double **values, const CopSpace *space, const char *title,
                     gboolean interpolate, const CopJob *job, const CopImage *image,
                     CopContext *context, GError **error)
{
    const CopSpace *target = &image->header.space;
    const gboolean are_placed = cop_space_is_placed(space) && cop_space_is_placed(target);
    if (cop_space_equal(space, target))
        return TRUE;
    if (are_placed && cop_job_get_flag(job, "resample-mask")) {
        g_autofree double *original = *values;
        *values = resample(original, space, target, interpolate, context, error);
        return *values != NULL;
    }
    g_autofree char *found = cop_space_describe(space);
    g_autofree char *wanted = cop_space_describe(target);
    return cop_fail(error, COP_ERROR_INPUT, "%s has %s, but %s has %s; %s", title, found,
                    image->name, wanted,
                    are_placed ? "if both are in one space, add --resample-mask"
                               : "one of them has no qform or sform, so it cannot be resampled");
}

static void warn_unless_binary(const double *values, gint64 count, const char *title,
                               CopContext *context)
{
    double low = INFINITY, high = -INFINITY;
    for (gint64 i = 0; i < count; i++) {
        if (values[i] != 0 && isfinite(values[i])) {
            low = MIN(low, values[i]);
            high = MAX(high, values[i]);
        }
    }
    char from[G_ASCII_DTOSTR_BUF_SIZE], to[G_ASCII_DTOSTR_BUF_SIZE];
    if (low < high)
        cop_context_warn(context,
                         "%s has values from %s to %s, and every voxel that is not 0 is kept; cut "
                         "a probability map with --mask-threshold",
                         title, g_ascii_formatd(from, sizeof from, "%.4g", low),
                         g_ascii_formatd(to, sizeof to, "%.4g", high));
}

guint8 *cop_mask_read(const CopJob *job, const CopImage *image, CopContext *context, GError **error)
{
    const char *path = cop_job_get(job, "mask");
    const gboolean is_cut = cop_job_is_set(job, "mask-threshold");
    const double threshold = cop_job_get_real(job, "mask-threshold");
    const gint64 count = cop_space_count(&image->header.space);
    g_autofree char *name = g_filename_display_name(path);
    g_autofree char *title = g_strconcat("the mask ", name, NULL);
    CopSpace space;
    g_autofree double *values = cop_map_read(path, "a mask", &space, context, error);
    if (!values || !cop_map_fit(&values, &space, title, is_cut, job, image, context, error))
        return NULL;
    if (!is_cut)
        warn_unless_binary(values, count, title, context);

    guint8 *mask = cop_new(guint8, count, error);
    for (gint64 i = 0; mask && i < count; i++)
        mask[i] = is_cut ? values[i] > threshold : values[i] != 0 && !isnan(values[i]);
    return mask;
}
