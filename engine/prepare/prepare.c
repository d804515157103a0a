#include "prepare/prepare.h"

#include "core/memory.h"
#include "prepare/steps.h"

enum {
    BYTES_FOR_A_ROW = 40, /* its origin, and its rank by variance with the sort's copy of that */
    LONGEST_ROW_NUMBER = 20,
};

static const char *const axes[] = {[COP_AXIS_ROWS] = "rows", [COP_AXIS_COLUMNS] = "columns", NULL};
static const char *const imputations[] = {"mean", "row-mean", NULL};

const CopParam cop_prepare_params[] = {
    {
        .name = "cpm",
        .title = "Counts per million",
        .help = "Scale each column of counts so that it sums to a million.",
        .type = COP_PARAM_FLAG,
        .fallback = "false",
        .advanced = TRUE,
    },
    {
        .name = "log2",
        .title = "Take log2(x + 1)",
        .help = "Replace each value x, which must not be negative, with log2(x + 1).",
        .type = COP_PARAM_FLAG,
        .fallback = "false",
    },
    {
        .name = "top-variance",
        .title = "Keep the most variable rows",
        .help = "Keep only the N rows of highest variance.",
        .type = COP_PARAM_INT,
        .unset_title = "All",
        .placeholder = "N",
        .minimum = 1,
        .maximum = G_MAXINT32,
    },
    {
        .name = "drop-constant",
        .title = "Drop constant rows",
        .help = "Drop the rows whose values are all equal, which cannot be scaled or correlated.",
        .type = COP_PARAM_FLAG,
        .fallback = "false",
    },
    {
        .name = "impute",
        .title = "Fill in missing values",
        .help =
            "Replace each missing value with the mean of its column, or with row-mean of its row.",
        .type = COP_PARAM_CHOICE,
        .unset_title = "No",
        .placeholder = "mean|row-mean",
        .choices = imputations,
        .advanced = TRUE,
    },
    {
        .name = "center",
        .title = "Centre on the mean",
        .help = "Subtract from each row, or each column, its mean.",
        .type = COP_PARAM_CHOICE,
        .unset_title = "No",
        .placeholder = "rows|columns",
        .choices = axes,
    },
    {
        .name = "scale",
        .title = "Scale to z-scores",
        .help = "Give each row, or each column, a mean of 0 and a standard deviation of 1.",
        .type = COP_PARAM_CHOICE,
        .unset_title = "No",
        .placeholder = "rows|columns",
        .choices = axes,
    },
    {
        .name = "normalize",
        .title = "Rescale columns from 0 to 1",
        .help = "Stretch each column so that it runs from 0 to 1.",
        .type = COP_PARAM_FLAG,
        .fallback = "false",
        .advanced = TRUE,
    },
    {0},
};

static gboolean is_asked(const CopJob *job, const char *param)
{
    const char *value = cop_job_get(job, param);
    return value && !g_str_equal(value, "false");
}

static int count_steps(const CopJob *job)
{
    int count = 0;
    for (const CopStep *step = cop_steps; step->param; step++)
        count += is_asked(job, step->param);
    return count;
}

double cop_prepare_estimate(const CopJob *job, CopShape *shape)
{
    if (count_steps(job) == 0)
        return 0;
    double bytes =
        (double)shape->rows * ((double)shape->columns * sizeof(double) + BYTES_FOR_A_ROW);
    if (is_asked(job, "top-variance"))
        shape->rows = MIN(shape->rows, cop_job_get_int(job, "top-variance"));
    shape->type = COP_TYPE_F64;
    shape->has_missing &= !is_asked(job, "impute");
    return bytes;
}

static void cop_draft_clear(CopDraft *draft)
{
    g_free(draft->values);
    g_free(draft->origins);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CopDraft, cop_draft_clear)

static gboolean copy_input(CopDraft *draft, GError **error)
{
    const void *values = cop_matrix_get_values(draft->input);
    const gboolean is_narrow = cop_matrix_get_element_type(draft->input) == COP_TYPE_F32;
    draft->rows = cop_matrix_get_rows(draft->input);
    draft->columns = cop_matrix_get_columns(draft->input);
    draft->values = cop_new(double, draft->rows * draft->columns, error);
    draft->origins = cop_new(gint64, draft->rows, error);
    if (!draft->values || !draft->origins)
        return FALSE;

#pragma omp parallel for num_threads(draft->context->threads)
    for (gint64 row = 0; row < draft->rows; row++) {
        draft->origins[row] = row;
        for (gint64 i = row * draft->columns; i < (row + 1) * draft->columns; i++)
            draft->values[i] = is_narrow ? ((const float *)values)[i] : ((const double *)values)[i];
    }
    return TRUE;
}

/* Rows with no names are named by their numbers in the input, or nothing would tell which stayed.
 */
static CopNames *select_rows(const CopDraft *draft, const CopNames *all, GError **error)
{
    g_autoptr(CopNames) names = cop_names_select(all, draft->origins, draft->rows, error);
    if (!names || cop_names_get_names(names))
        return g_steal_pointer(&names);

    g_autofree char *digits = cop_alloc(draft->rows, LONGEST_ROW_NUMBER, error);
    g_autofree const char **numbers = cop_new(const char *, draft->rows, error);
    if (!digits || !numbers)
        return NULL;
    for (gint64 row = 0; row < draft->rows; row++) {
        char *number = digits + row * LONGEST_ROW_NUMBER;
        g_snprintf(number, LONGEST_ROW_NUMBER, "%" G_GINT64_FORMAT, draft->origins[row] + 1);
        numbers[row] = number;
    }
    return cop_names_set_names(names, "row", numbers, error) ? g_steal_pointer(&names) : NULL;
}

static CopMatrix *finish(CopDraft *draft, GError **error)
{
    CopNames *all_rows = cop_matrix_get_names(draft->input, COP_AXIS_ROWS);
    g_autoptr(CopNames) rows = draft->rows == cop_matrix_get_rows(draft->input)
                                   ? cop_names_ref(all_rows)
                                   : select_rows(draft, all_rows, error);
    if (!rows)
        return NULL;
    double *values = g_steal_pointer(&draft->values);
    double *shrunk = g_try_realloc_n(values, draft->rows * draft->columns, sizeof(double));
    return cop_matrix_new_take(COP_TYPE_F64, draft->rows, draft->columns, shrunk ? shrunk : values,
                               rows, cop_matrix_get_names(draft->input, COP_AXIS_COLUMNS));
}

CopMatrix *cop_prepare_apply(const CopJob *job, CopMatrix *matrix, CopContext *context,
                             JsonObject *summary, GError **error)
{
    const int total = count_steps(job);
    if (total == 0)
        return cop_matrix_ref(matrix);
    g_auto(CopDraft) draft = {.input = matrix, .context = context};
    if (!copy_input(&draft, error))
        return NULL;

    int done = 0;
    for (const CopStep *step = cop_steps; step->param; step++) {
        if (!is_asked(job, step->param))
            continue;
        if (!step->apply(job, &draft, error) || !cop_context_continue(context, error))
            return NULL;
        cop_context_progress(context, (double)++done / total);
    }
    if (is_asked(job, "drop-constant"))
        json_object_set_int_member(summary, "dropped_constant", draft.dropped_constant);
    if (draft.dropped_constant > 0)
        cop_context_warn(context, "dropped %" G_GINT64_FORMAT " constant row%s",
                         draft.dropped_constant, draft.dropped_constant == 1 ? "" : "s");
    return finish(&draft, error);
}
