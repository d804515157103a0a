#include "fmri/raw.h"

#include "core/operation.h"
#include <math.h>

enum {
    SAMPLED_ROWS = 1000,
    LEAST_VARIANCE_RATIO = 4
};

static gboolean ignores_brightness(const CopJob *job)
{
    static const char *const settings[][2] = {{"center", "rows"},        {"scale", "rows"},
                                              {"metric", "correlation"}, {"metric", "spearman"},
                                              {"transpose", "true"},     {"axis", "columns"}};
    for (gsize i = 0; i < G_N_ELEMENTS(settings); i++)
        if (g_strcmp0(cop_job_get(job, settings[i][0]), settings[i][1]) == 0)
            return TRUE;
    return g_str_equal(cop_job_get_operation(job)->name, "info");
}

/* Whether voxels differ from each other far more than they change over time. */
static gboolean is_ruled_by_brightness(const CopMatrix *matrix)
{
    const gint64 rows = cop_matrix_get_rows(matrix), columns = cop_matrix_get_columns(matrix);
    double count = 0, means = 0, squared_means = 0, within = 0;
    for (gint64 i = 0; i < MIN(rows, SAMPLED_ROWS); i++) {
        const gint64 row = i * rows / MIN(rows, SAMPLED_ROWS);
        double mean = 0, square = 0;
        for (gint64 column = 0; column < columns; column++) {
            const double value = cop_matrix_get(matrix, row, column);
            mean += value / (double)columns;
            square += value * value / (double)columns;
        }
        if (isnan(mean))
            continue;
        count++;
        means += mean;
        squared_means += mean * mean;
        within += square - mean * mean;
    }
    return count > 1 && squared_means - means * means / count > LEAST_VARIANCE_RATIO * within;
}

void cop_warn_if_raw(const CopMatrix *matrix, const CopJob *job, CopContext *context)
{
    if (cop_matrix_get_columns(matrix) >= COP_FEWEST_BOLD_SCANS && !ignores_brightness(job) &&
        is_ruled_by_brightness(matrix))
        cop_context_warn(context, "this looks like raw BOLD, so voxels will cluster by brightness "
                                  "and not by activity; add --detrend --standardize");
}
