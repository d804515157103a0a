/* The steps that keep some rows and drop the others. */
#include "core/memory.h"
#include "prepare/steps.h"
#include <math.h>
#include <stdlib.h>

typedef struct {
    double deviation;
    gint64 row;
} Rank;

static void move_row(CopDraft *draft, gint64 from, gint64 to)
{
    memmove(draft->values + to * draft->columns, draft->values + from * draft->columns,
            draft->columns * sizeof(double));
    draft->origins[to] = draft->origins[from];
}

static void keep_columns(CopDraft *draft, const guint8 *stays)
{
    double *to = draft->values;
    for (gint64 row = 0; row < draft->rows; row++)
        for (gint64 column = 0; column < draft->columns; column++)
            if (stays[column])
                *to++ = draft->values[row * draft->columns + column];
    gint64 kept = 0;
    for (gint64 column = 0; column < draft->columns; column++)
        if (stays[column])
            draft->column_origins[kept++] = draft->column_origins[column];
    draft->columns = kept;
}

gboolean cop_draft_keep(CopDraft *draft, CopAxis axis, const guint8 *stays)
{
    if (!memchr(stays, TRUE, axis == COP_AXIS_ROWS ? draft->rows : draft->columns))
        return FALSE;
    if (axis == COP_AXIS_COLUMNS) {
        keep_columns(draft, stays);
        return TRUE;
    }
    gint64 kept = 0;
    for (gint64 row = 0; row < draft->rows; row++)
        if (stays[row])
            move_row(draft, row, kept++);
    draft->rows = kept;
    return TRUE;
}

typedef gboolean RowTest(const double *values, gint64 count, double limit);

/* Returns how many rows failed the test and were dropped, or -1 if all did. */
static gint64 drop_rows(CopDraft *draft, RowTest *stays, double limit)
{
    gint64 kept = 0, before = draft->rows;
    for (gint64 row = 0; row < before; row++)
        if (stays(draft->values + row * draft->columns, draft->columns, limit))
            move_row(draft, row, kept++);
    draft->rows = kept;
    return kept > 0 ? before - kept : -1;
}

static gboolean is_complete_enough(const double *values, gint64 count, double most_missing)
{
    gint64 missing = 0;
    for (gint64 i = 0; i < count; i++)
        missing += isnan(values[i]) != 0;
    return (double)missing / (double)count <= most_missing;
}

gboolean cop_draft_drop_incomplete(CopDraft *draft, double most_missing, GError **error)
{
    gint64 dropped = drop_rows(draft, is_complete_enough, most_missing);
    json_object_set_int_member(draft->summary, "dropped_missing", dropped);
    return dropped >= 0 || cop_fail(error, COP_ERROR_INPUT,
                                    "every row lacks more values than --max-missing allows");
}

static gboolean has_enough_counts(const double *values, gint64 count, double least_sum)
{
    double sum = 0;
    for (gint64 i = 0; i < count; i++)
        sum += isnan(values[i]) ? 0 : values[i];
    return sum >= least_sum;
}

gboolean cop_draft_drop_low_counts(CopDraft *draft, double least_sum, GError **error)
{
    gint64 dropped = drop_rows(draft, has_enough_counts, least_sum);
    json_object_set_int_member(draft->summary, "dropped_low_count", dropped);
    return dropped >= 0 ||
           cop_fail(error, COP_ERROR_INPUT, "no row has as many counts as --min-count asks for");
}

static int compare_rows(const void *a, const void *b)
{
    const Rank *left = a, *right = b;
    return (left->row > right->row) - (left->row < right->row);
}

static int compare_deviations(const void *a, const void *b)
{
    const Rank *left = a, *right = b;
    if (left->deviation == right->deviation)
        return compare_rows(a, b);
    return left->deviation > right->deviation ? -1 : 1;
}

gboolean cop_draft_keep_most_variable(CopDraft *draft, gint64 count, GError **error)
{
    if (count >= draft->rows)
        return TRUE;
    g_autofree Rank *ranks = cop_new(Rank, draft->rows, error);
    if (!ranks)
        return FALSE;

#pragma omp parallel for num_threads(draft->context->threads)
    for (gint64 row = 0; row < draft->rows; row++) {
        if (cop_context_is_cancelled(draft->context))
            continue;
        CopMoments moments = cop_draft_measure_row(draft, row);
        ranks[row] = (Rank){moments.deviation / moments.unit, row};
    }
    if (!cop_context_continue(draft->context, error))
        return FALSE;

    qsort(ranks, draft->rows, sizeof(Rank), compare_deviations);
    qsort(ranks, count, sizeof(Rank), compare_rows);
    for (gint64 i = 0; i < count; i++)
        move_row(draft, ranks[i].row, i);
    draft->rows = count;
    return TRUE;
}

static gboolean varies(const double *values, gint64 count, double unused)
{
    double first = NAN;
    for (gint64 i = 0; i < count; i++) {
        if (isnan(first))
            first = values[i];
        else if (!isnan(values[i]) && values[i] != first)
            return TRUE;
    }
    return FALSE;
}

gboolean cop_draft_drop_constant(CopDraft *draft, GError **error)
{
    gint64 dropped = drop_rows(draft, varies, 0);
    draft->dropped_constant += dropped;
    return dropped >= 0 || cop_fail(error, COP_ERROR_INPUT,
                                    "every row is constant, so --drop-constant leaves none");
}
