#include "app/session/suggest.h"

#include "app/session/draft.h"
#include "data/matrix.h"
#include <math.h>

#define SAMPLED_ROWS 256
#define SAMPLED_COLUMNS 256
#define MIN_PROFILE_LENGTH 6
#define MAX_CLUSTERED_COLUMNS 5000
#define MIN_LARGEST_COUNT 1000
#define MIXED_UNITS_RATIO 20

/* Features in different units have very different ranges. Constant ones tell nothing. */
static gboolean has_mixed_units(const CopMatrix *matrix)
{
    gint64 rows = cop_matrix_get_rows(matrix), sampled = MIN(rows, SAMPLED_ROWS);
    double narrowest = INFINITY, widest = 0;
    for (gint64 column = 0; column < MIN(cop_matrix_get_columns(matrix), SAMPLED_COLUMNS);
         column++) {
        double low = INFINITY, high = -INFINITY;
        for (gint64 i = 0; i < sampled; i++) {
            double value = cop_matrix_get(matrix, i * rows / sampled, column);
            low = fmin(low, value);
            high = fmax(high, value);
        }
        if (high > low) {
            narrowest = fmin(narrowest, high - low);
            widest = fmax(widest, high - low);
        }
    }
    return widest > MIXED_UNITS_RATIO * narrowest;
}

static gboolean looks_like_counts(const CopMatrix *matrix)
{
    const CopMatrixStats *stats = cop_matrix_get_stats(matrix);
    return stats->minimum >= 0 && stats->maximum >= MIN_LARGEST_COUNT;
}

/* Named genes by named samples. Raw counts span many magnitudes, in whichever column. */
static gboolean looks_like_expression(const CopMatrix *matrix)
{
    gint64 rows = cop_matrix_get_rows(matrix), columns = cop_matrix_get_columns(matrix);
    return cop_matrix_get_name(matrix, COP_AXIS_ROWS, 0) &&
           cop_matrix_get_name(matrix, COP_AXIS_COLUMNS, 0) && columns >= MIN_PROFILE_LENGTH &&
           rows >= columns && !has_mixed_units(matrix);
}

void cop_suggest_settings(CopJob *job, const CopMatrix *matrix)
{
    gint64 columns = cop_matrix_get_columns(matrix);
    if (columns > 2 && columns <= MAX_CLUSTERED_COLUMNS)
        cop_job_apply_settings(job, (const char *[]){"axis", "both", NULL});

    if (looks_like_expression(matrix)) {
        cop_job_apply_settings(job, (const char *[]){"scale", "rows", "linkage", "average",
                                                     "metric", "correlation", NULL});
        if (looks_like_counts(matrix))
            cop_job_apply_settings(job, (const char *[]){"log2", "true", NULL});
    } else if (has_mixed_units(matrix)) {
        cop_job_apply_settings(job, (const char *[]){"scale", "columns", NULL});
    }
}
