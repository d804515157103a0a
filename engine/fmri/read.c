/* From images to a matrix: choose the voxels, then read and clean one run after another. Cleaning
 * belongs here because smoothing needs voxels outside the mask, and so that it needs no copy. */
#include "core/memory.h"
#include "fmri/naming.h"
#include "fmri/parcels.h"
#include "fmri/raw.h"
#include "fmri/voxels.h"
#include "io/format.h"
#include <math.h>

#define READING_SHARE 0.85 /* of a run's time; the rest is cleaning */

enum {
    BYTES_FOR_A_POSITION = 16,       /* its sum, mean and label */
    BYTES_FOR_AN_AUTOMATIC_ONE = 48, /* also its first value, and the sort's items */
    BYTES_FOR_A_ROW = 56,            /* its position, and its name twice */
};

typedef struct {
    const CopJob *job;
    CopContext *context;
    CopSource *source;
    CopRuns *runs;
    const CopSpace *space;
} Reading;

gboolean cop_nifti_matches(const CopSource *source)
{
    gsize length = 0;
    const char *head = cop_source_get_head(source, &length);
    return cop_nifti_is_header(head, length) ||
           cop_image_has_header_file(cop_source_get_path(source));
}

static gboolean check_flags(const CopJob *job, GError **error)
{
    static const struct {
        const char *flag, *needs, *or_else;
    } rules[] = {
        {"mask-threshold", "mask", NULL},        {"resample-mask", "mask", "parcels"},
        {"min-island", "mask", "auto-mask"},     {"filter", "high-pass", NULL},
        {"confound-columns", "confounds", NULL},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(rules); i++) {
        const char *other = rules[i].or_else;
        if (cop_job_asks_for(job, rules[i].flag) && !cop_job_asks_for(job, rules[i].needs) &&
            !(other && cop_job_asks_for(job, other)))
            return cop_fail(error, COP_ERROR_USAGE, "--%s applies only with --%s%s%s",
                            rules[i].flag, rules[i].needs, other ? " or --" : "",
                            other ? other : "");
    }
    return TRUE;
}

static gboolean check_memory(const Reading *reading, gint64 rows, const CopSmoother *smoother,
                             int bytes_for_a_position, GError **error)
{
    const CopRuns *runs = reading->runs;
    const double row_bytes = (double)runs->scans * (double)cop_type_size(runs->type);
    const double bytes = (double)rows * (row_bytes + BYTES_FOR_A_ROW) +
                         (double)cop_space_count(reading->space) * bytes_for_a_position +
                         cop_runs_estimate_pass(runs, rows, smoother, reading->context->threads);
    if (rows == 0)
        return cop_source_check_memory(reading->source, bytes, error);
    if (cop_source_check_shape(reading->source, rows, runs->scans,
                               bytes / (double)rows / (double)runs->scans, error))
        return TRUE;
    if (rows == cop_space_count(reading->space))
        cop_error_add_advice(error, "--mask or --auto-mask keeps only the brain");
    return FALSE;
}

static gboolean read_runs(const Reading *reading, CopPass *pass, CopSeries *series, GError **error)
{
    CopRuns *runs = reading->runs;
    CopContext *context = reading->context;
    const double start = cop_job_get_flag(reading->job, "auto-mask") ? COP_AUTO_MASK_SHARE : 0;
    const double width = (1 - start) / runs->count;
    pass->series = series;
    for (guint i = 0; i < runs->count; i++, series->first += series->scans) {
        series->scans = runs->runs[i].scans;
        cop_context_set_span(context, start + width * i, start + width * (i + READING_SHARE));
        if (!cop_runs_pass(runs, i, pass, context, error))
            return FALSE;
        cop_context_set_span(context, start + width * (i + READING_SHARE), start + width * (i + 1));
        if (!cop_cleaner_apply(runs->runs[i].cleaner, series, context, error))
            return FALSE;
    }
    return TRUE;
}

/* Returns the rows' values, and gives the mean image. */
static void *read_values(const Reading *reading, const gint64 *voxels, gint64 rows, GBytes **mean,
                         GError **error)
{
    const CopRuns *runs = reading->runs;
    const gint64 positions = cop_space_count(reading->space);
    const double fwhm = cop_job_get_real(reading->job, "smooth");
    g_autoptr(CopSmoother) smoother =
        fwhm > 0 ? cop_smoother_new(reading->space, fwhm, voxels, rows, error) : NULL;
    if ((fwhm > 0 && !smoother) ||
        !check_memory(reading, rows, smoother, BYTES_FOR_A_POSITION, error))
        return NULL;

    g_autofree void *values = cop_alloc(rows * runs->scans, cop_type_size(runs->type), error);
    g_autofree double *sums = cop_new(double, positions, error);
    g_autofree float *means = cop_new(float, positions, error);
    CopPass pass = {.sums = sums, .voxels = voxels, .smoother = smoother};
    CopSeries series = {.type = runs->type, .values = values, .rows = rows, .stride = runs->scans};
    if (!values || !sums || !means || !read_runs(reading, &pass, &series, error))
        return NULL;
    for (gint64 i = 0; i < positions; i++)
        means[i] = (float)(sums[i] / (double)runs->scans);
    *mean = g_bytes_new_take(g_steal_pointer(&means), positions * sizeof(float));
    return g_steal_pointer(&values);
}

static gboolean check_finite(const Reading *reading, const CopMatrix *matrix, GError **error)
{
    const gint64 position = cop_matrix_get_stats(matrix)->first_infinite;
    if (position < 0)
        return TRUE;
    const CopRun *run = reading->runs->runs;
    gint64 scan = position % reading->runs->scans;
    for (; scan >= run->scans; run++)
        scan -= run->scans;
    g_autofree char *name = g_filename_display_name(run->path);
    return cop_fail(error, COP_ERROR_INPUT,
                    "%s: voxel %s is infinite in volume %" G_GINT64_FORMAT
                    "; --auto-mask leaves such voxels out",
                    name,
                    cop_matrix_get_name(matrix, COP_AXIS_ROWS, position / reading->runs->scans),
                    reading->runs->dropped + scan + 1);
}

static CopMatrix *read_matrix(const Reading *reading, const gint32 *parcels, JsonObject *summary,
                              GError **error)
{
    CopRuns *runs = reading->runs;
    gint64 rows = 0;
    g_autoptr(GBytes) mean = NULL;
    g_autofree gint64 *voxels =
        cop_voxels_choose(runs, parcels, reading->job, reading->context, summary, &rows, error);
    g_autofree void *values = voxels ? read_values(reading, voxels, rows, &mean, error) : NULL;
    if (!values)
        return NULL;

    g_autoptr(CopVolume) volume =
        cop_volume_new_take(reading->space, rows, g_steal_pointer(&voxels), mean);
    g_autoptr(CopNames) row_names = cop_name_voxels(volume, error);
    g_autoptr(CopNames) column_names = row_names ? cop_name_scans(runs, error) : NULL;
    if (!column_names)
        return NULL;
    g_autoptr(CopMatrix) matrix = cop_matrix_new_take(
        runs->type, rows, runs->scans, g_steal_pointer(&values), row_names, column_names);
    return check_finite(reading, matrix, error) ? g_steal_pointer(&matrix) : NULL;
}

static void summarise(const CopRuns *runs, JsonObject *summary)
{
    const CopNiftiHeader *header = &runs->first->header;
    JsonArray *shape = json_array_new(), *sizes = json_array_new();
    for (int axis = 0; axis < 3; axis++) {
        json_array_add_int_element(shape, header->space.shape[axis]);
        json_array_add_double_element(
            sizes, round(cop_space_voxel_size(&header->space, axis) * 1e5) / 1e5);
    }
    char letters[4];
    cop_space_name_axes(&header->space, letters);
    json_object_set_string_member(summary, "format", header->version == 1 ? "nifti1" : "nifti2");
    json_object_set_array_member(summary, "grid", shape);
    json_object_set_array_member(summary, "voxel_size", sizes);
    json_object_set_string_member(summary, "orientation",
                                  cop_space_is_placed(&header->space) ? letters : "unknown");
    if (header->seconds_apart > 0 && header->volumes > 1)
        json_object_set_double_member(summary, "repetition_time",
                                      round(header->seconds_apart * 1e6) / 1e6);
    if (runs->count > 1)
        json_object_set_int_member(summary, "runs", runs->count);
}

CopMatrix *cop_nifti_read(CopSource *source, const CopJob *job, CopContext *context,
                          JsonObject *summary, GError **error)
{
    g_autoptr(CopRuns) runs =
        check_flags(job, error) ? cop_runs_open(source, job, context, error) : NULL;
    if (!runs)
        return NULL;
    summarise(runs, summary);
    const Reading reading = {job, context, source, runs, &runs->first->header.space};
    const gboolean has_parcels = cop_job_is_set(job, "parcels");
    const gboolean is_automatic = cop_job_get_flag(job, "auto-mask");
    const gboolean is_masked = has_parcels || is_automatic || cop_job_is_set(job, "mask");
    if (!check_memory(&reading, is_masked ? 0 : cop_space_count(reading.space), NULL,
                      is_automatic ? BYTES_FOR_AN_AUTOMATIC_ONE : BYTES_FOR_A_POSITION, error))
        return NULL;

    g_autofree gint32 *parcels =
        has_parcels ? cop_parcels_read(job, runs->first, context, error) : NULL;
    g_autoptr(CopMatrix) matrix =
        parcels || !has_parcels ? read_matrix(&reading, parcels, summary, error) : NULL;
    if (!matrix)
        return NULL;
    cop_warn_if_raw(matrix, job, context);
    return parcels ? cop_parcels_average(matrix, parcels, context, error)
                   : g_steal_pointer(&matrix);
}
