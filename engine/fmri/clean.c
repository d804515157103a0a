#include "fmri/clean.h"

#include "core/memory.h"
#include "fmri/confounds.h"
#include "fmri/signals.h"
#include <math.h>
#include <omp.h>

#define INDEPENDENT_SHARE 1e-10 /* of a regressor that the others must leave for it to count */

enum {
    FEWEST_SCANS = 3
};

struct CopCleaner {
    char *name;
    gint64 scans;
    gboolean is_needed, detrend, standardize;
    double cutoff; /* of the Butterworth filter, in cycles for each scan; or 0 */
    gint64 cosines;
    double *directions; /* orthonormal; they span the regressors */
    gint64 n_directions;
};

static gint64 count_padded(const CopCleaner *cleaner)
{
    return cleaner->scans + 2L * COP_FILTER_PADDING;
}

static void remove_drift(const CopCleaner *cleaner, CopScan *signals, CopScan sizes)
{
    cop_signals_measure(signals, cleaner->scans, sizes);
    if (cleaner->detrend)
        cop_signals_detrend(signals, cleaner->scans, TRUE);
    if (cleaner->cutoff > 0)
        cop_signals_high_pass(signals, cleaner->scans, cleaner->cutoff);
}

static void remove_regressors(const CopCleaner *cleaner, CopScan *signals)
{
    for (gint64 i = 0; i < cleaner->n_directions; i++)
        cop_signals_remove(signals, cleaner->scans, cleaner->directions + i * cleaner->scans);
}

/* Takes the first of `signals`. Gram-Schmidt is accurate when it is done twice. */
static void add_regressor(CopCleaner *cleaner, CopScan *signals)
{
    CopScan sizes;
    remove_drift(cleaner, signals, sizes);
    cop_signals_standardize(signals, cleaner->scans, sizes);
    remove_regressors(cleaner, signals);
    remove_regressors(cleaner, signals);
    cop_signals_measure(signals, cleaner->scans, sizes);
    if (!(sizes[0] > INDEPENDENT_SHARE))
        return;
    double *direction = cleaner->directions + cleaner->n_directions++ * cleaner->scans;
    for (gint64 t = 0; t < cleaner->scans; t++)
        direction[t] = signals[t][0] / (sizes[0] * sqrt((double)cleaner->scans));
}

static gboolean find_directions(CopCleaner *cleaner, const CopMatrix *confounds,
                                CopContext *context, GError **error)
{
    const gint64 scans = cleaner->scans, given = confounds ? cop_matrix_get_rows(confounds) : 0;
    const gint64 most = scans - 2 - cleaner->detrend, total = given + cleaner->cosines;
    if (total == 0)
        return TRUE;
    if (!cop_context_check_memory(context, (double)total * (double)scans * sizeof(double),
                                  "Cleaning", error))
        return FALSE;
    g_autofree CopScan *padded = cop_new(CopScan, count_padded(cleaner), error);
    cleaner->directions = cop_new(double, total *scans, error);
    if (!padded || !cleaner->directions)
        return FALSE;

    CopScan *signals = padded + COP_FILTER_PADDING;
    for (gint64 i = 0; i < total && cleaner->n_directions <= most; i++) {
        if (!cop_context_continue(context, error))
            return FALSE;
        for (gint64 t = 0; t < scans; t++)
            signals[t][0] =
                i < given ? cop_matrix_get(confounds, i, t)
                          : cos(G_PI / (double)scans * ((double)t + 0.5) * (double)(i - given + 1));
        add_regressor(cleaner, signals);
    }
    return cleaner->n_directions <= most ||
           cop_fail(error, COP_ERROR_INPUT,
                    "%s: %" G_GINT64_FORMAT " regressors would leave nothing of %" G_GINT64_FORMAT
                    " volumes; %s",
                    cleaner->name, total, scans,
                    given ? "choose some with --confound-columns" : "lower --high-pass");
}

static gboolean plan_filter(CopCleaner *cleaner, const CopJob *job, const CopImage *image,
                            GError **error)
{
    const double hertz = cop_job_get_real(job, "high-pass");
    const double seconds = cop_job_is_set(job, "repetition-time")
                               ? cop_job_get_real(job, "repetition-time")
                               : image->header.seconds_apart;
    char nyquist[G_ASCII_DTOSTR_BUF_SIZE];
    if (hertz == 0)
        return TRUE;
    if (seconds == 0)
        return cop_fail(error, COP_ERROR_INPUT,
                        "%s: --high-pass needs the time between volumes, which the header does not "
                        "state with a unit; give it with --repetition-time",
                        image->name);
    if (hertz * seconds >= 0.5)
        return cop_fail(error, COP_ERROR_INPUT,
                        "%s: --high-pass must be below %s Hz, which is half the rate of the "
                        "volumes; check --repetition-time",
                        image->name,
                        g_ascii_formatd(nyquist, sizeof nyquist, "%.4g", 0.5 / seconds));
    if (g_strcmp0(cop_job_get(job, "filter"), "cosine") == 0) {
        cleaner->cosines = (gint64)(2 * (double)cleaner->scans * hertz * seconds);
        return TRUE;
    }
    cleaner->cutoff = hertz * seconds;
    return cleaner->scans > COP_FILTER_PADDING ||
           cop_fail(error, COP_ERROR_INPUT,
                    "%s: the Butterworth filter needs more than %d volumes, and there are "
                    "%" G_GINT64_FORMAT "; use --filter cosine",
                    image->name, COP_FILTER_PADDING, cleaner->scans);
}

CopCleaner *cop_cleaner_new(const CopJob *job, const CopImage *image, const char *confounds,
                            CopContext *context, GError **error)
{
    g_autoptr(CopCleaner) cleaner = g_new0(CopCleaner, 1);
    cleaner->name = g_strdup(image->name);
    cleaner->scans = image->header.volumes - cop_job_get_int(job, "drop-volumes");
    cleaner->detrend = cop_job_get_flag(job, "detrend");
    cleaner->standardize = cop_job_get_flag(job, "standardize");
    cleaner->is_needed = cleaner->detrend || cleaner->standardize || confounds ||
                         cop_job_get_real(job, "high-pass") > 0;
    if (cleaner->is_needed && cleaner->scans < FEWEST_SCANS) {
        g_set_error(error, COP_ERROR, COP_ERROR_INPUT,
                    "%s: cleaning over time needs at least %d volumes, not %" G_GINT64_FORMAT,
                    image->name, FEWEST_SCANS, cleaner->scans);
        return NULL;
    }
    g_autoptr(CopMatrix) table =
        confounds ? cop_confounds_read(job, confounds, image, context, error) : NULL;
    if ((confounds && !table) || !plan_filter(cleaner, job, image, error) ||
        !find_directions(cleaner, table, context, error))
        return NULL;
    return g_steal_pointer(&cleaner);
}

void cop_cleaner_free(CopCleaner *cleaner)
{
    g_free(cleaner->name);
    g_free(cleaner->directions);
    g_free(cleaner);
}

/* Returns how many of the rows have a value that is not finite. */
static int clean_rows(const CopCleaner *cleaner, CopSeries series, gint64 first, CopScan *signals)
{
    const int lanes = (int)MIN(COP_LANES, series.rows - first);
    for (int lane = 0; lane < COP_LANES; lane++)
        for (gint64 t = 0; t < series.scans; t++)
            signals[t][lane] = cop_series_get(&series, first + MIN(lane, lanes - 1), t);

    CopScan sizes;
    remove_drift(cleaner, signals, sizes);
    remove_regressors(cleaner, signals);
    if (cleaner->standardize)
        cop_signals_standardize(signals, series.scans, sizes);

    int missing = 0;
    for (int lane = 0; lane < lanes; lane++) {
        const gboolean is_whole = isfinite(sizes[lane]);
        missing += !is_whole;
        for (gint64 t = 0; t < series.scans; t++)
            cop_series_set(&series, first + lane, t, is_whole ? signals[t][lane] : NAN);
    }
    return missing;
}

gboolean cop_cleaner_apply(const CopCleaner *cleaner, const CopSeries *series, CopContext *context,
                           GError **error)
{
    if (!cleaner->is_needed)
        return TRUE;
    g_autofree CopScan *padded = cop_new(CopScan, context->threads * count_padded(cleaner), error);
    if (!padded)
        return FALSE;
    gint64 missing = 0;
#pragma omp parallel for num_threads(context->threads) schedule(dynamic, 16) reduction(+ : missing)
    for (gint64 row = 0; row < series->rows; row += COP_LANES) {
        if (cop_context_is_cancelled(context))
            continue;
        CopScan *own = padded + omp_get_thread_num() * count_padded(cleaner);
        missing += clean_rows(cleaner, *series, row, own + COP_FILTER_PADDING);
        if (row % 1024 == 0)
            cop_context_progress(context, (double)row / (double)series->rows);
    }
    if (missing > 0)
        cop_context_warn(context,
                         "%s: %" G_GINT64_FORMAT " voxels have missing values, cannot be cleaned, "
                         "and are now missing throughout; --auto-mask leaves such voxels out",
                         cleaner->name, missing);
    return cop_context_continue(context, error);
}
