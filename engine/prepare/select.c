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

static gboolean is_constant(const double *values, gint64 count)
{
    double first = NAN;
    for (gint64 i = 0; i < count; i++) {
        if (isnan(first))
            first = values[i];
        else if (!isnan(values[i]) && values[i] != first)
            return FALSE;
    }
    return TRUE;
}

gboolean cop_draft_drop_constant(CopDraft *draft, GError **error)
{
    gint64 kept = 0;
    for (gint64 row = 0; row < draft->rows; row++)
        if (!is_constant(draft->values + row * draft->columns, draft->columns))
            move_row(draft, row, kept++);
    if (kept == 0)
        return cop_fail(error, COP_ERROR_INPUT,
                        "every row is constant, so --drop-constant leaves none");
    draft->dropped_constant += draft->rows - kept;
    draft->rows = kept;
    return TRUE;
}
