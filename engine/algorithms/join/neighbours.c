#include "algorithms/join/neighbours.h"

#include "core/memory.h"
#include "cpu/sample-scan.h"
#include <math.h>

#define GUESS_ENTRIES 500000
#define GUESS_WORK 1e8
#define LEAST_QUERIES 32
#define MOST_QUERIES 512

typedef struct {
    CopSampleScan scan;
    CopSampleNeighbours *found;
} Search;

/* Each query's entries are a heap, with the furthest first. */
static double offer(CopSampleScan *scan, gint32 query, gint32 row, double square)
{
    const CopSampleNeighbours *found = ((Search *)scan)->found;
    CopKeyed *heap = found->nearest + (gint64)query * found->k,
             entry = {cop_double_bits(square), row, 0};
    gint64 place = 0;
    for (gint64 child = 1; child < found->k; child = 2 * place + 1) {
        child += child + 1 < found->k && heap[child + 1].key > heap[child].key;
        if (heap[child].key <= entry.key)
            break;
        heap[place] = heap[child];
        place = child;
    }
    heap[place] = entry;
    return heap[0].key > 0 ? cop_bits_double(heap[0].key - 1) : -1;
}

gboolean cop_sample_neighbours(CopSampleNeighbours *self, const CopJoinPoints *points, gint64 count,
                               gint64 k, CopContext *context, GError **error)
{
    gint32 rows = points->rows.count;
    *self = (CopSampleNeighbours){(gint32)MIN(count, rows), .k = (gint32)MIN(k, rows - 1)};
    gint64 entries = (gint64)self->count * self->k;
    self->queries = cop_join_draw(points->seed, self->count, rows, error);
    self->nearest = cop_new(CopKeyed, entries + self->k, error);
    if (self->queries == NULL || self->nearest == NULL)
        return FALSE;
    for (gint64 i = 0; i < entries; i++)
        self->nearest[i].key = cop_double_bits(INFINITY);
    Search search = {{self->queries, self->count, INFINITY, offer}, self};
    if (!cop_cpu_scan_sample(&points->rows, &search.scan, context, error))
        return FALSE;
    for (gint64 first = 0; first < entries; first += self->k)
        cop_sort_in(self->nearest + first, self->nearest + entries, self->k);
    return TRUE;
}

void cop_sample_neighbours_clear(CopSampleNeighbours *self)
{
    g_free(self->queries);
    g_free(self->nearest);
}

double cop_sample_neighbours_bytes(double count, double k, double dimensions)
{
    return (count + 8) * (k * sizeof(CopKeyed) + (dimensions + 2) * sizeof(double));
}

static gint64 neighbours_for(double selectivity, double rows)
{
    return (gint64)fmin(4 * selectivity + 16, rows);
}

static gint64 queries_for(gint64 k, double rows, double dimensions)
{
    double affordable = fmin((double)GUESS_ENTRIES / (double)k, GUESS_WORK / (rows * dimensions));
    return (gint64)CLAMP(affordable, LEAST_QUERIES, MOST_QUERIES);
}

gboolean cop_guess_distances(const CopJoinPoints *points, const double *selectivities, int count,
                             double *distances, CopContext *context, GError **error)
{
    g_auto(CopSampleNeighbours) found = {0};
    gint64 k = neighbours_for(selectivities[count - 1], points->rows.count);
    gint64 queries = queries_for(k, points->rows.count, (double)points->rows.dimensions);
    if (!cop_sample_neighbours(&found, points, queries, k, context, error))
        return FALSE;
    gint64 entries = (gint64)found.count * found.k;
    if (!cop_sort(found.nearest, entries, NULL, NULL, context->threads, error))
        return FALSE;
    for (int i = 0; i < count; i++) {
        gint64 rank = (gint64)CLAMP(ceil(selectivities[i] * found.count), 1, (double)entries) - 1;
        while (rank + 1 < entries && found.nearest[rank].key == 0)
            rank++;
        distances[i] = cop_join_distance(points, cop_bits_double(found.nearest[rank].key));
    }
    return TRUE;
}

double cop_guess_distances_bytes(double selectivity, CopShape shape)
{
    gint64 k = neighbours_for(selectivity, (double)shape.rows);
    double queries =
        fmin((double)queries_for(k, (double)shape.rows, (double)shape.columns), (double)shape.rows);
    return 2 * cop_sample_neighbours_bytes(queries, (double)k, (double)shape.columns);
}
