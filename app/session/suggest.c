#include "app/session/suggest.h"

#include "app/session/draft.h"
#include "core/operation.h"
#include "core/result.h"
#include "data/volume.h"
#include <math.h>

#define SETTINGS(...) ((const char *const[]){__VA_ARGS__, NULL})

enum {
    SAMPLED_ROWS = 512,
    SAMPLED_COLUMNS = 256,
    MIN_PROFILE_LENGTH = 6,
    MAX_CLUSTERED_COLUMNS = 5000,
    MAX_UNFILTERED_GENES = 5000,
    MIN_LARGEST_COUNT = 1000,
    MIXED_UNITS_RATIO = 20,
    PARCELS = 100,
};

/* What a sample of the matrix shows. */
typedef struct {
    const CopMatrix *matrix;
    const CopMatrixStats *stats;
    gboolean is_whole;       /* every value is a whole number */
    double zeros, negatives; /* shares of the values */
    double rows_without_zeros;
    gboolean has_cells_in_rows; /* as AnnData has them */
    double range_ratio;         /* of the widest column to the narrowest that varies */
    double log_spread;          /* between the columns' means of log2(|x| + 1), if is_whole */
} Traits;

typedef struct {
    gint64 index;
    double low, high, logs;
} Column;

static void compare_columns(Traits *traits, const Column *columns, gint64 count, gint64 rows)
{
    double narrowest = INFINITY, widest = 0, least_log = INFINITY, most_log = 0;
    for (const Column *column = columns; column < columns + count; column++) {
        double range = column->high - column->low;
        narrowest = range > 0 ? fmin(narrowest, range) : narrowest;
        widest = fmax(widest, range);
        least_log = fmin(least_log, column->logs);
        most_log = fmax(most_log, column->logs);
    }
    traits->range_ratio = widest / narrowest;
    traits->log_spread = (most_log - least_log) / (double)rows;
}

/* The main thread waits for this, so it is one pass in the order of memory. */
static Traits measure(const CopMatrix *matrix)
{
    Traits traits = {.matrix = matrix, .stats = cop_matrix_get_stats(matrix), .is_whole = TRUE};
    const gint64 height = cop_matrix_get_rows(matrix), width = cop_matrix_get_columns(matrix);
    const gint64 rows = MIN(height, SAMPLED_ROWS), count = MIN(width, SAMPLED_COLUMNS);
    Column columns[SAMPLED_COLUMNS];
    for (gint64 j = 0; j < count; j++)
        columns[j] = (Column){.index = j * width / count, .low = INFINITY, .high = -INFINITY};
    gint64 zeros = 0, negatives = 0, positive_rows = 0;
    for (gint64 i = 0; i < rows; i++) {
        const gint64 row = i * height / rows;
        gboolean is_positive = TRUE;
        for (Column *column = columns; column < columns + count; column++) {
            double value = cop_matrix_get(matrix, row, column->index);
            is_positive &= value > 0;
            if (isnan(value))
                continue;
            zeros += value == 0;
            negatives += value < 0;
            column->low = MIN(column->low, value);
            column->high = MAX(column->high, value);
            traits.is_whole = traits.is_whole && value == floor(value);
            if (traits.is_whole)
                column->logs += log2(fabs(value) + 1);
        }
        positive_rows += is_positive;
    }
    traits.zeros = (double)zeros / (double)(rows * count);
    traits.negatives = (double)negatives / (double)(rows * count);
    traits.rows_without_zeros = (double)positive_rows / (double)rows;
    compare_columns(&traits, columns, count, rows);
    return traits;
}

static gboolean has_mixed_units(const Traits *traits)
{
    return traits->range_ratio > MIXED_UNITS_RATIO;
}

static gboolean has_named_profiles(const Traits *traits, gint64 shortest)
{
    const CopMatrix *matrix = traits->matrix;
    return cop_matrix_get_name(matrix, COP_AXIS_ROWS, 0) &&
           cop_matrix_get_name(matrix, COP_AXIS_COLUMNS, 0) &&
           cop_matrix_get_columns(matrix) >= shortest;
}

static gboolean is_expression(const Traits *traits)
{
    return has_named_profiles(traits, MIN_PROFILE_LENGTH) && !has_mixed_units(traits) &&
           cop_matrix_get_rows(traits->matrix) >= cop_matrix_get_columns(traits->matrix);
}

/* A few genes decide the range of a column of counts, so columns are compared by logarithms. */
static gboolean could_be_counts(const Traits *traits)
{
    return has_named_profiles(traits, 3) && traits->is_whole && traits->stats->minimum >= 0 &&
           traits->log_spread < 5;
}

static gboolean is_counts_by_cell(const Traits *traits)
{
    return traits->has_cells_in_rows && could_be_counts(traits);
}

static gboolean is_deep_counts(const Traits *traits)
{
    return could_be_counts(traits) && traits->stats->maximum >= MIN_LARGEST_COUNT &&
           traits->rows_without_zeros >= 0.05;
}

static gboolean is_sparse_counts(const Traits *traits)
{
    return could_be_counts(traits) && traits->zeros > 0.5 && traits->stats->maximum > 1;
}

static gboolean is_intensities(const Traits *traits)
{
    return is_expression(traits) && traits->stats->minimum >= 0 &&
           traits->stats->maximum >= MIN_LARGEST_COUNT;
}

static gboolean is_log_ratios(const Traits *traits)
{
    return is_expression(traits) && traits->negatives > 0.2 &&
           traits->stats->maximum < MIN_LARGEST_COUNT;
}

/* The first that matches wins. */
static const struct {
    gboolean (*matches)(const Traits *traits);
    const char *const *steps;
    gboolean is_genes;
    const char *reason;
} kinds[] = {
    {is_counts_by_cell, SETTINGS("log2", "true"), FALSE,
     "These look like counts with a cell in each row, so logarithms are taken. To even out the "
     "cells’ totals too, swap rows and columns under Import."},
    {is_deep_counts,
     SETTINGS("min-count", "10", "median-of-ratios", "true", "log2", "true", "drop-constant",
              "true", "scale", "rows"),
     TRUE,
     "These look like read counts. The steps even out the samples’ depths, and compare genes by "
     "pattern rather than abundance."},
    {is_sparse_counts,
     SETTINGS("min-count", "3", "cpm", "true", "log2", "true", "drop-constant", "true", "scale",
              "rows"),
     TRUE,
     "These look like sparse counts, as from single cells. The steps even out the columns’ "
     "totals, and compare genes by pattern rather than abundance."},
    {is_intensities, SETTINGS("log2", "true", "scale", "rows"), TRUE,
     "These look like expression levels on a linear scale. Logarithms and z-scores keep the "
     "brightest genes from deciding everything."},
    {is_log_ratios, SETTINGS("center", "rows"), TRUE,
     "These look like log ratios, with values on both sides of zero. Centring each row removes "
     "its offset from the reference."},
    {is_expression, SETTINGS("scale", "rows"), TRUE,
     "These look like expression levels. Z-scores compare the rows by pattern rather than level."},
    {has_mixed_units, SETTINGS("scale", "columns"), FALSE,
     "The columns seem to be in different units. Z-scores keep the widest from deciding every "
     "distance."},
};

static void suggest_for_genes(CopJob *job, const Traits *traits, GString *reason)
{
    if (cop_matrix_get_columns(traits->matrix) >= MIN_PROFILE_LENGTH)
        cop_job_apply_settings(job, SETTINGS("linkage", "average", "metric", "correlation"));
    if (cop_matrix_get_rows(traits->matrix) > MAX_UNFILTERED_GENES) {
        cop_job_apply_settings(job, SETTINGS("top-variance", "2000"));
        g_string_append(reason, " Rows that barely vary are left out.");
    }
    /* Two rows that each lack under half of their values always have some in common. */
    if (traits->stats->missing > 0) {
        cop_job_apply_settings(job, SETTINGS("max-missing", "0.3"));
        g_string_append(reason, " Rows with many gaps are dropped.");
    }
}

/* No parcel spans two islands of a mask, so there must be one for each. */
static void suggest_for_image(CopJob *job, const CopResult *data)
{
    gint64 islands =
        json_object_get_int_member_with_default(cop_result_get_summary(data), "islands", 1);
    gint64 voxels = cop_matrix_get_rows(cop_result_get_matrix(data));
    g_autofree char *k =
        g_strdup_printf("%" G_GINT64_FORMAT, MAX(islands, MIN(PARCELS, voxels / 10)));
    cop_job_set(job, "neighbors", "6", NULL);
    cop_job_set(job, "k", k, NULL);
}

static gboolean holds_distances(const CopMatrix *matrix)
{
    const gint64 n = cop_matrix_get_rows(matrix), sampled = MIN(n, SAMPLED_COLUMNS);
    if (n < 3 || cop_matrix_get_columns(matrix) != n || cop_matrix_get_stats(matrix)->minimum < 0)
        return FALSE;
    for (gint64 i = 0; i < sampled; i++) {
        for (gint64 j = 0; j <= i; j++) {
            gint64 row = i * n / sampled, column = j * n / sampled;
            if (cop_matrix_get(matrix, row, column) !=
                (i == j ? 0 : cop_matrix_get(matrix, column, row)))
                return FALSE;
        }
    }
    return TRUE;
}

static gboolean holds_sequences(const CopResult *data)
{
    return json_object_has_member(cop_result_get_summary(data), "values");
}

const char *cop_suggest_operation(const CopResult *data)
{
    const CopNames *names = cop_matrix_get_names(cop_result_get_matrix(data), COP_AXIS_ROWS);
    return holds_sequences(data) && cop_names_count_annotations(names) > 1 ? "mlp" : "hac";
}

char *cop_suggest_settings(CopJob *job, const CopResult *data)
{
    const CopMatrix *matrix = cop_result_get_matrix(data);
    if (cop_names_get_volume(cop_matrix_get_names(matrix, COP_AXIS_ROWS))) {
        suggest_for_image(job, data);
        return NULL;
    }
    if (holds_sequences(data))
        return g_strdup("These are sequences. The values are their letters’ shares, which need no "
                        "steps.");
    if (holds_distances(matrix)) {
        cop_job_apply_settings(job, SETTINGS("precomputed", "true", "linkage", "average"));
        return g_strdup("This is square and symmetric with zeros on its diagonal, so it is taken "
                        "as distances, which need no steps.");
    }
    gint64 columns = cop_matrix_get_columns(matrix);
    if (columns > 2 && columns <= MAX_CLUSTERED_COLUMNS)
        cop_job_apply_settings(job, SETTINGS("axis", "both"));

    Traits traits = measure(matrix);
    const char *format =
        json_object_get_string_member_with_default(cop_result_get_summary(data), "format", "");
    traits.has_cells_in_rows =
        g_str_equal(format, "h5ad") && !cop_job_get_flag(cop_result_get_job(data), "transpose");
    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (!kinds[i].matches(&traits))
            continue;
        cop_job_apply_settings(job, kinds[i].steps);
        GString *reason = g_string_new(kinds[i].reason);
        if (kinds[i].is_genes)
            suggest_for_genes(job, &traits, reason);
        return g_string_free(reason, FALSE);
    }
    return NULL;
}

/* The whole's cut may be too fine for the part. */
static void fit_cut(CopJob *job, const char *count, const char *height, CopPick pick)
{
    if (!pick.indices)
        return;
    cop_job_set(job, height, NULL, NULL);
    if (cop_job_get_int(job, count) > pick.count)
        cop_job_set(job, count, "2", NULL);
}

CopJob *cop_suggest_for_subset(const CopJob *origin, CopPick rows, CopPick columns)
{
    if (!cop_job_find_param(origin, "k"))
        return cop_job_new("hac", NULL); /* it made no clusters */
    CopJob *job = cop_job_new(cop_job_get_operation(origin)->name, NULL);
    cop_job_load_section(job, COP_SECTION_OPERATION, origin);
    fit_cut(job, "k", "height",
            g_strcmp0(cop_job_get(job, "axis"), "columns") == 0 ? columns : rows);
    fit_cut(job, "column-k", "column-height", columns);
    return job;
}
