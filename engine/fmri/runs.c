#include "fmri/runs.h"

static gboolean check_run(const CopRuns *runs, const CopImage *image, GError **error)
{
    if (image->header.volumes <= runs->dropped)
        return cop_fail(error, COP_ERROR_INPUT,
                        "%s: --drop-volumes %" G_GINT64_FORMAT
                        " would leave none of its %" G_GINT64_FORMAT,
                        image->name, runs->dropped, image->header.volumes);
    if (image == runs->first || cop_space_equal(&image->header.space, &runs->first->header.space))
        return TRUE;
    g_autofree char *found = cop_space_describe(&image->header.space);
    g_autofree char *wanted = cop_space_describe(&runs->first->header.space);
    return cop_fail(error, COP_ERROR_INPUT, "%s has %s, but %s has %s; runs must be on one grid",
                    image->name, found, runs->first->name, wanted);
}

static gboolean add_run(CopRuns *runs, const char *path, const char *confounds, const CopJob *job,
                        CopContext *context, GError **error)
{
    g_autoptr(CopImage) later = runs->count > 0 ? cop_image_open(path, NULL, context, error) : NULL;
    const CopImage *image = runs->count > 0 ? later : runs->first;
    if (!image || !check_run(runs, image, error))
        return FALSE;
    CopRun *run = &runs->runs[runs->count++];
    *run = (CopRun){g_strdup(path), image->header, image->header.volumes - runs->dropped,
                    cop_cleaner_new(job, image, confounds, context, error)};
    runs->scans += run->scans;
    if (cop_nifti_narrowest_type(&image->header) == COP_TYPE_F64)
        runs->type = COP_TYPE_F64;
    return run->cleaner != NULL;
}

CopRuns *cop_runs_open(CopSource *source, const CopJob *job, CopContext *context, GError **error)
{
    g_auto(GStrv) others = cop_job_dup_paths(job, "add-run");
    g_auto(GStrv) tables = cop_job_dup_paths(job, "confounds");
    const guint count = g_strv_length(others) + 1, n_tables = g_strv_length(tables);
    if (n_tables != 0 && n_tables != count) {
        g_set_error(error, COP_ERROR, COP_ERROR_USAGE,
                    "give --confounds once for each run, in their order: %u, not %u", count,
                    n_tables);
        return NULL;
    }
    g_autoptr(CopRuns) runs = g_new(CopRuns, 1);
    *runs = (CopRuns){.runs = g_new0(CopRun, count),
                      .dropped = cop_job_get_int(job, "drop-volumes"),
                      .type = COP_TYPE_F32};
    cop_context_set_span(context, 0, 0);
    runs->first = cop_image_open(cop_source_get_path(source), source, context, error);
    if (!runs->first)
        return NULL;
    for (guint i = 0; i < count; i++)
        if (!add_run(runs, i > 0 ? others[i - 1] : cop_source_get_path(source),
                     n_tables > 0 ? tables[i] : NULL, job, context, error))
            return NULL;
    return g_steal_pointer(&runs);
}

void cop_runs_free(CopRuns *runs)
{
    for (guint i = 0; i < runs->count; i++) {
        g_free(runs->runs[i].path);
        g_clear_pointer(&runs->runs[i].cleaner, cop_cleaner_free);
    }
    g_clear_pointer(&runs->first, cop_image_free);
    g_free(runs->runs);
    g_free(runs);
}

double cop_runs_estimate_pass(const CopRuns *runs, gint64 rows, const CopSmoother *smoother,
                              int threads)
{
    double bytes = 0;
    for (guint i = 0; i < runs->count; i++)
        bytes = MAX(bytes, cop_pass_estimate(&runs->runs[i].header, rows, smoother, threads));
    return bytes;
}

static CopImage *open_again(const CopRun *run, CopContext *context, GError **error)
{
    g_autoptr(CopImage) image = cop_image_open(run->path, NULL, context, error);
    if (image &&
        (image->header.volumes != run->header.volumes || image->header.type != run->header.type ||
         !cop_space_equal(&image->header.space, &run->header.space))) {
        cop_source_set_error(image->values, error, "the file changed while it was being read");
        return NULL;
    }
    return g_steal_pointer(&image);
}

gboolean cop_runs_pass(CopRuns *runs, guint index, const CopPass *pass, CopContext *context,
                       GError **error)
{
    if (!runs->is_first_read) {
        runs->is_first_read = TRUE;
        return cop_pass_run(pass, runs->first, runs->dropped, context, error);
    }
    if (!g_file_test(runs->runs[index].path, G_FILE_TEST_IS_REGULAR))
        return cop_fail(error, COP_ERROR_INPUT,
                        "with --auto-mask or --add-run, images are opened twice, so they must be "
                        "files and not pipes");
    g_autoptr(CopImage) image = open_again(&runs->runs[index], context, error);
    return image && cop_pass_run(pass, image, runs->dropped, context, error);
}
