/* The rounds on a stored triangle. Merges and scans come in batches, and a batch goes through the
 * triangle row by row: walking down columns, one merge at a time, is what makes others slow. */
#include "algorithms/hac/rounds.h"
#include "core/memory.h"
#include <math.h>
#include <stdlib.h>

#define QUERY_BLOCK 64
#define ROW_CHUNK 32
#define ENTRIES_WORTH_THREADS 4096
#define PREFETCH_ROWS 8
#define PREFETCH_PAIRS 24

typedef struct {
    CopIndex index;
    CopHacProblem *problem;
    const CopTriangle *triangle;
    const double *sizes;
    double *old_sizes;            /* before this batch */
    gint32 *living, living_count; /* ascending */
    gint32 *holder;               /* by id: the cluster that it is part of after this batch */
    gint32 *kept, *merging, merging_count; /* ascending: of this batch, the kept ones and all */
    gint32 *queries;
} Sweeper;

static double stored_value(const void *triangle, gint32 a, gint32 b)
{
    return *cop_triangle_at(triangle, a, b);
}

static int compare_ids(const void *a, const void *b)
{
    return *(const gint32 *)a - *(const gint32 *)b;
}

static int compare_pairs(const void *a, const void *b)
{
    return ((const CopPair *)a)->kept - ((const CopPair *)b)->kept;
}

/* The place of the first of the ascending `ids` that is at least `id`. */
static gint32 first_from(const gint32 *ids, gint32 count, gint32 id)
{
    gint32 low = 0;
    while (low < count) {
        gint32 middle = (low + count) / 2;
        if (ids[middle] < id)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

/* A merge changes the kept row and column. Those entries are shared out among the rows' threads so
 * that each has one writer, and what it reads of other rows is about gone clusters, which nobody
 * writes. First come the pair's own two rows, with the columns of pairs that start later. */
static void merge_rows(const Sweeper *self, const CopPair *pair)
{
    const CopTriangle *triangle = self->triangle;
    CopLinkage linkage = self->problem->linkage;
    double *values = triangle->values;
    gint64 row = cop_triangle_row(triangle, pair->kept);
    gint64 gone_row = cop_triangle_row(triangle, pair->gone);

    const gint32 *merging = self->merging;
    gint32 first = first_from(merging, self->merging_count, pair->kept + 1);
    gint32 end = first_from(merging, self->merging_count, pair->gone);
    for (gint32 i = first; i < end; i++) {
        __builtin_prefetch(
            cop_triangle_at(triangle, merging[MIN(i + PREFETCH_ROWS, end - 1)], pair->gone));
        gint32 other = merging[i];
        if (self->holder[other] > pair->kept)
            values[row + other] = cop_linkage_update(
                linkage, pair, values[row + other],
                values[cop_triangle_row(triangle, other) + pair->gone], self->old_sizes[other]);
    }
    for (gint32 i = first_from(self->living, self->living_count, pair->gone + 1);
         i < self->living_count; i++) {
        gint32 other = self->living[i];
        if (self->holder[other] > pair->kept)
            values[row + other] =
                cop_linkage_update(linkage, pair, values[row + other], values[gone_row + other],
                                   self->old_sizes[other]);
    }
}

/* Any row then merges the columns of the pairs that start after it. */
static void merge_columns(const Sweeper *self, gint32 id, const CopPair *pairs, gint32 count)
{
    double *values = self->triangle->values, size = self->sizes[id];
    gint64 row = cop_triangle_row(self->triangle, id);
    CopLinkage linkage = self->problem->linkage;
    for (gint32 i = 0; i < count; i++) {
        const CopPair *pair = &pairs[i], *ahead = &pairs[MIN(i + PREFETCH_PAIRS, count - 1)];
        __builtin_prefetch(&values[row + ahead->kept]);
        __builtin_prefetch(&values[row + ahead->gone]);
        values[row + pair->kept] = cop_linkage_update(linkage, pair, values[row + pair->kept],
                                                      values[row + pair->gone], size);
    }
}

/* And a row that does not merge, and lies between a pair's two, hands its entry to the kept one. */
static void hand_over(const Sweeper *self, const gint32 *ids, int id_count, const CopPair *pairs,
                      gint32 count)
{
    const CopTriangle *triangle = self->triangle;
    double *values = triangle->values;
    gint64 rows[ROW_CHUNK];
    for (int i = 0; i < id_count; i++)
        rows[i] = cop_triangle_row(triangle, ids[i]);
    for (const CopPair *pair = pairs; pair < pairs + count; pair++) {
        gint64 kept_row = cop_triangle_row(triangle, pair->kept);
        for (int i = 0; i < id_count && ids[i] < pair->gone; i++)
            if (ids[i] > pair->kept)
                values[kept_row + ids[i]] =
                    cop_linkage_update(self->problem->linkage, pair, values[kept_row + ids[i]],
                                       values[rows[i] + pair->gone], self->sizes[ids[i]]);
    }
}

static void merge_chunk(const Sweeper *self, gint32 place, const CopPair *pairs, gint32 count)
{
    gint32 bystanders[ROW_CHUNK], first = 0;
    int bystander_count = 0;
    for (gint32 end = MIN(place + ROW_CHUNK, self->living_count); place < end; place++) {
        gint32 id = self->living[place];
        if (self->holder[id] != id)
            continue;
        first = first_from(self->kept, count, id);
        if (first < count && pairs[first].kept == id)
            merge_rows(self, &pairs[first++]);
        else
            bystanders[bystander_count++] = id;
        merge_columns(self, id, pairs + first, count - first);
    }
    hand_over(self, bystanders, bystander_count, pairs, first);
}

static void merge_batch(void *data, CopPair *pairs, gint32 count)
{
    Sweeper *self = data;
    CopContext *context = self->problem->context;
    qsort(pairs, (gsize)count, sizeof *pairs, compare_pairs);
    self->merging_count = 2 * count;
    for (gint32 i = 0; i < count; i++) {
        self->holder[pairs[i].gone] = self->kept[i] = self->merging[i] = pairs[i].kept;
        self->merging[count + i] = pairs[i].gone;
    }
    qsort(self->merging, (gsize)self->merging_count, sizeof *self->merging, compare_ids);

    gboolean threaded = (gint64)count * self->living_count >= ENTRIES_WORTH_THREADS;
#pragma omp parallel for schedule(dynamic) num_threads(context->threads) if (threaded)
    for (gint32 place = 0; place < self->living_count; place += ROW_CHUNK)
        if (!cop_context_is_cancelled(context))
            merge_chunk(self, place, pairs, count);

    gint32 kept = 0;
    for (gint32 place = 0; place < self->living_count; place++) {
        gint32 id = self->living[kept] = self->living[place];
        self->old_sizes[id] = self->sizes[id];
        kept += self->holder[id] == id;
    }
    self->living_count = kept;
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

static void scan_block(const Sweeper *self, const gint32 *queries, int count,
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
    Sweeper *self = (Sweeper *)index;
    CopContext *context = self->problem->context;
    for (gint32 i = 0; i < scan->count; i++)
        self->queries[i] = scan->queries[i];
    qsort(self->queries, (gsize)scan->count, sizeof *self->queries, compare_ids);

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

static gboolean scan_batch(void *data, const CopScan *scan, GError **error)
{
    Sweeper *self = data;
    return cop_hac_shared_scan(&self->index, scan, self->problem->context, error);
}

gboolean cop_hac_finish_triangle(CopHacProblem *problem, CopTriangle *triangle, const gint32 *names,
                                 double *sizes, GError **error)
{
    const double scanned_share = COP_HAC_FILLED_SHARE + 0.1;
    gint32 count = triangle->count;
    g_autofree gint32 *ids = cop_alloc(count, 5 * sizeof(gint32), error);
    g_autofree double *old_sizes = cop_new(double, count, error);
    g_auto(CopShortlists) lists = {0};
    if (ids == NULL || old_sizes == NULL ||
        !cop_shortlists_init(&lists, count, COP_HAC_TRIANGLE_LIST_WIDTH, error))
        return FALSE;
    Sweeper self = {
        .index.scan = scan_share,
        .problem = problem,
        .triangle = triangle,
        .sizes = sizes,
        .old_sizes = old_sizes,
        .living = ids,
        .living_count = count,
        .holder = ids + count,
        .queries = ids + 2 * (gint64)count,
        .kept = ids + 3 * (gint64)count,
        .merging = ids + 4 * (gint64)count,
    };
    for (gint32 id = 0; id < count; id++) {
        self.living[id] = self.holder[id] = id;
        old_sizes[id] = sizes[id];
    }

    cop_context_set_span(problem->context, COP_HAC_FILLED_SHARE, scanned_share);
    if (!cop_hac_scan_all(&self.index, count, &lists, FALSE, problem->context, error))
        return FALSE;
    cop_context_set_span(problem->context, scanned_share, 1);
    CopClusters clusters = {count, names, sizes, &lists};
    CopSpace space = {&self, stored_value, triangle, merge_batch, scan_batch};
    return cop_rounds_run(problem, &clusters, &space, error);
}

gboolean cop_hac_fill_triangle(CopHacProblem *problem, const CopPoints *points, const CopRuns *runs,
                               CopTriangle *triangle, GError **error)
{
    CopContext *context = problem->context;
    triangle->values = cop_new(double, cop_triangle_length(triangle->count), error);
    gint32 undefined[2];
    if (triangle->values == NULL ||
        !context->device->fill_triangle(points, runs, triangle, undefined, context, error))
        return FALSE;
    for (int i = 0; undefined[0] >= 0 && i < 2; i++)
        problem->undefined[i] = problem->names[undefined[i]];
    return undefined[0] < 0;
}

gboolean cop_hac_rounds_on_triangle(CopHacProblem *problem, GError **error)
{
    CopTriangle triangle = {problem->points.count, NULL};
    cop_context_set_span(problem->context, 0, COP_HAC_FILLED_SHARE);
    gboolean ok =
        cop_hac_fill_triangle(problem, &problem->points, NULL, &triangle, error) &&
        cop_hac_finish_triangle(problem, &triangle, problem->names, problem->sizes, error);
    g_free(triangle.values);
    return ok;
}
