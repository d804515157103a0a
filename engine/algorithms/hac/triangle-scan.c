#include "algorithms/hac/triangle-scan.h"

#include "core/memory.h"
#include <math.h>
#include <stdlib.h>

/* A block of queries goes down its columns together, so each row is read in one piece. */
#define QUERY_BLOCK 256
#define PREFETCH_ROWS 4
#define ENTRIES_WORTH_THREADS 4096

double cop_triangle_value(const void *triangle, gint32 a, gint32 b)
{
    return *cop_triangle_at(triangle, a, b);
}

int cop_compare_ids(const void *a, const void *b)
{
    return *(const gint32 *)a - *(const gint32 *)b;
}

/* Returns the value below which the next entry matters. Entries come in order of their ids. */
static inline double offer(CopShortlist *list, int width, gint32 id, double value)
{
    if (value < list->value) {
        list->value = value;
        list->nearest = id;
    }
    cop_shortlist_add(list, width, cop_candidate(id, value));
    return MAX(list->bound, list->value);
}

static void scan_block(const CopTriangleScanner *self, const gint32 *queries, int count,
                       const CopShortlists *lists)
{
    const double *values = self->triangle->values;
    double limits[QUERY_BLOCK];
    for (int q = 0; q < count; q++) {
        *cop_shortlist_of(lists, queries[q]) = (CopShortlist){INFINITY, INFINITY, -1, 0};
        limits[q] = INFINITY;
    }
    for (gint32 place = 0, first = 0; first < count; place++) {
        gint32 id = self->living[place];
        gint64 row = cop_triangle_row(self->triangle, id);
        if (queries[first] == id) {
            CopShortlist *list = cop_shortlist_of(lists, id);
            double limit = limits[first++];
            for (gint32 i = place + 1; i < self->living_count; i++)
                if (values[row + self->living[i]] < limit)
                    limit =
                        offer(list, lists->width, self->living[i], values[row + self->living[i]]);
        }
        gint32 ahead = self->living[MIN(place + PREFETCH_ROWS, self->living_count - 1)];
        gint64 row_ahead = cop_triangle_row(self->triangle, MIN(ahead, self->triangle->count - 2));
        for (int q = first; q < count; q++) {
            __builtin_prefetch(&values[row_ahead + queries[q]]);
            double value = values[row + queries[q]];
            if (value < limits[q])
                limits[q] = offer(cop_shortlist_of(lists, queries[q]), lists->width, id, value);
        }
    }
}

static gboolean scan_share(CopIndex *index, const CopScan *scan, GError **error)
{
    CopTriangleScanner *self = (CopTriangleScanner *)index;
    CopContext *context = self->context;
    for (gint32 i = 0; i < scan->count; i++)
        self->queries[i] = scan->queries[i];
    qsort(self->queries, (gsize)scan->count, sizeof *self->queries, cop_compare_ids);

    gint32 block = MIN(QUERY_BLOCK, scan->count / (4 * context->threads) + 1);
    gboolean threaded = (gint64)(scan->count - 1) * self->living_count >= ENTRIES_WORTH_THREADS;
#pragma omp parallel for schedule(dynamic) num_threads(context->threads) if (threaded)
    for (gint32 first = 0; first < scan->count; first += block) {
        if (cop_context_is_cancelled(context))
            continue;
        scan_block(self, self->queries + first, MIN(block, scan->count - first), scan->lists);
        if (scan->reports_progress)
            cop_context_progress(context, (double)first / scan->count);
    }
    return cop_context_continue(context, error);
}

gboolean cop_triangle_scan_all(CopTriangleScanner *scanner, const CopTriangle *triangle,
                               CopShortlists *lists, int width, CopContext *context, GError **error)
{
    gint32 count = triangle->count;
    *scanner =
        (CopTriangleScanner){{.scan = scan_share},          context, triangle,
                             cop_new(gint32, count, error), count,   cop_new(gint32, count, error)};
    if (!scanner->living || !scanner->queries || !cop_shortlists_init(lists, count, width, error))
        return FALSE;
    for (gint32 id = 0; id < count; id++)
        scanner->living[id] = id;
    return cop_hac_scan_all(&scanner->index, count, lists, FALSE, context, error);
}

void cop_triangle_scanner_clear(CopTriangleScanner *scanner)
{
    g_free(scanner->living);
    g_free(scanner->queries);
}
