#include "fmri/voxels.h"

#include "core/memory.h"
#include "fmri/mask.h"
#include <math.h>

/* A voxel carries a signal if it is whole, and varies within every run; or, in a run of one volume,
 * is not 0. */
static gboolean find_signal(CopRuns *runs, guint8 *mask, double *sums, CopContext *context,
                            GError **error)
{
    const gint64 count = cop_space_count(&runs->first->header.space);
    g_autofree double *first_values = cop_new(double, count, error);
    g_autofree guint8 *varies = cop_new(guint8, count, error);
    if (!first_values || !varies)
        return FALSE;
    for (guint run = 0; run < runs->count; run++) {
        const CopPass pass = {.sums = sums, .first_values = first_values, .varies = varies};
        memset(varies, 0, count);
        cop_context_set_span(context, COP_AUTO_MASK_SHARE * run / runs->count,
                             COP_AUTO_MASK_SHARE * (run + 1) / runs->count);
        if (!cop_runs_pass(runs, run, &pass, context, error))
            return FALSE;
        for (gint64 i = 0; i < count; i++)
            mask[i] &=
                isfinite(sums[i]) && (runs->runs[run].scans > 1 ? varies[i] : first_values[i] != 0);
    }
    return TRUE;
}

static gboolean narrow_automatically(CopRuns *runs, guint8 *mask, gboolean is_given,
                                     CopContext *context, GError **error)
{
    const CopSpace *space = &runs->first->header.space;
    g_autofree double *sums = cop_new(double, cop_space_count(space), error);
    return sums && find_signal(runs, mask, sums, context, error) &&
           (is_given || cop_mask_find_brain(mask, sums, space, error));
}

static guint8 *make_mask(CopRuns *runs, const gint32 *parcels, const CopJob *job,
                         CopContext *context, GError **error)
{
    const gint64 count = cop_space_count(&runs->first->header.space);
    const gboolean has_file = cop_job_is_set(job, "mask");
    g_autofree guint8 *mask =
        has_file ? cop_mask_read(job, runs->first, context, error) : cop_new(guint8, count, error);
    if (!mask)
        return NULL;
    for (gint64 i = 0; i < count; i++)
        mask[i] = (mask[i] || !has_file) && (!parcels || parcels[i] > 0);
    if (cop_job_get_flag(job, "auto-mask") &&
        !narrow_automatically(runs, mask, has_file || parcels, context, error))
        return NULL;
    return g_steal_pointer(&mask);
}

static gboolean sift_islands(guint8 *mask, const CopImage *image, const CopJob *job,
                             CopContext *context, JsonObject *summary, GError **error)
{
    CopIslands islands;
    if (!cop_mask_drop_islands(mask, &image->header.space, cop_job_get_int(job, "min-island"),
                               &islands, error))
        return FALSE;
    if (islands.count == 0 && islands.dropped > 0)
        return cop_fail(error, COP_ERROR_INPUT, "%s: --min-island drops every part of the mask",
                        image->name);
    json_object_set_int_member(summary, "islands", islands.count);
    if (cop_job_is_set(job, "min-island")) {
        json_object_set_int_member(summary, "dropped_islands", islands.dropped);
        json_object_set_int_member(summary, "dropped_voxels", islands.dropped_voxels);
    } else if (islands.count > 1) {
        cop_context_warn(context,
                         "the mask falls into %" G_GINT64_FORMAT " islands, of %" G_GINT64_FORMAT
                         " to %" G_GINT64_FORMAT " voxels; --min-island drops the small ones",
                         islands.count, islands.smallest, islands.largest);
    }
    return TRUE;
}

static const char *explain_emptiness(const CopJob *job)
{
    return cop_job_is_set(job, "mask-threshold") ? "none of its values is above --mask-threshold"
           : cop_job_get_flag(job, "auto-mask")  ? "--auto-mask finds none with a signal"
                                                 : "it is 0 throughout the image";
}

gint64 *cop_voxels_choose(CopRuns *runs, const gint32 *parcels, const CopJob *job,
                          CopContext *context, JsonObject *summary, gint64 *count, GError **error)
{
    const gint64 positions = cop_space_count(&runs->first->header.space);
    const gboolean is_masked = cop_job_is_set(job, "mask") || cop_job_get_flag(job, "auto-mask");
    g_autofree guint8 *mask = make_mask(runs, parcels, job, context, error);
    if (!mask || (is_masked && !sift_islands(mask, runs->first, job, context, summary, error)))
        return NULL;

    *count = 0;
    for (gint64 i = 0; i < positions; i++)
        *count += mask[i];
    if (*count == 0) {
        g_set_error(error, COP_ERROR, COP_ERROR_INPUT, "%s: the mask holds no voxel: %s",
                    runs->first->name, explain_emptiness(job));
        return NULL;
    }
    gint64 *voxels = cop_new(gint64, *count, error);
    for (gint64 i = 0, row = 0; voxels && i < positions; i++)
        if (mask[i])
            voxels[row++] = i;
    return voxels;
}
