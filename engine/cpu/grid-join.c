/* A join over a grid. An item is a run of positions, whose cells each meet the later ones that they
 * touch. Cells come in rising order, so each row of neighbours is sought from where it last was. */
#include "core/memory.h"
#include "core/sort.h"
#include "cpu/join.h"

#define ITEM_POINTS 128
#define MOST_QUERIES 32
#define MOST_OTHERS (16 * COP_HIT_SPAN)

/* Below this many columns the kernel adds in the order of the sum that decides. */
#define SUMS_IN_ORDER_BELOW 8

typedef struct {
    CopCpuJoin base;
    double *values; /* by position: in rows for the paper's way, else in columns */
    CopColumns columns;
    CopKeyed *queue; /* the items by falling work; NULL to take them in order */
} GridJoin;

typedef void Meet(const GridJoin *self, CopPositions queries, CopPositions others,
                  CopHarvest *harvest);

/* Returns the first cell from `cell` on whose id is at least `id`. */
static gint32 seek_cell(const CopCellGrid *grid, gint32 cell, guint64 id)
{
    gint32 end = cell;
    for (gint64 leap = 1; grid->cells[end] < id; leap *= 2) {
        cell = end + 1;
        end = (gint32)MIN(end + leap, grid->cell_count);
    }
    while (cell < end) {
        gint32 middle = cell + (end - cell) / 2;
        if (grid->cells[middle] < id)
            cell = middle + 1;
        else
            end = middle;
    }
    return cell;
}

static gint32 cell_at(const CopCellGrid *grid, gint32 position)
{
    gint32 cell = 0;
    for (gint32 end = grid->cell_count; end - cell > 1;) {
        gint32 middle = cell + (end - cell) / 2;
        *(grid->starts[middle] <= position ? &cell : &end) = middle;
    }
    return cell;
}

static CopPositions cells_up_to(const CopCellGrid *grid, gint32 cell, guint64 last_id)
{
    gint32 end = cell;
    while (grid->cells[end] <= last_id)
        end++;
    return (CopPositions){grid->starts[cell], grid->starts[end]};
}

static void walk_item(const GridJoin *self, gint64 item, Meet *meet, CopHarvest *harvest)
{
    const CopCellGrid *grid = self->base.task.grid;
    gint32 first = (gint32)(item * ITEM_POINTS), end = MIN(first + ITEM_POINTS, grid->count);
    gint32 cell = cell_at(grid, first), *cursors = harvest->scratch;
    for (gint32 row = 0; row < grid->row_count; row++)
        cursors[row] = cell;
    for (; grid->starts[cell] < end; cell++) {
        CopPositions queries = {MAX(first, grid->starts[cell]), MIN(end, grid->starts[cell + 1])};
        guint64 id = grid->cells[cell];
        meet(self, queries, (CopPositions){queries.first + 1, cells_up_to(grid, cell, id + 1).end},
             harvest);
        for (gint32 row = 0; row < grid->row_count; row++) {
            cursors[row] = seek_cell(grid, cursors[row], id + grid->rows[row]);
            CopPositions others = cells_up_to(grid, cursors[row], id + grid->rows[row] + 2);
            if (others.first < others.end)
                meet(self, queries, others, harvest);
        }
    }
}

static void count_candidates(const GridJoin *self, CopPositions queries, CopPositions others,
                             CopHarvest *harvest)
{
    gint64 count = queries.end - queries.first;
    harvest->candidates += count * (others.end - others.first) -
                           (others.first == queries.first + 1 ? count * (count - 1) / 2 : 0);
}

static guint32 decide(const GridJoin *self, CopHit hit)
{
    const gint32 *order = self->base.index.order;
    COP_EACH_END (hit, end)
        if (!cop_cpu_join_decide(&self->base, order[hit.from], order[end]))
            hit.mask &= ~(1u << (end - (guint32)hit.first));
    return hit.mask;
}

static int find_in_columns(const GridJoin *self, CopPositions queries, CopPositions others,
                           CopHit *hits)
{
    int found = self->base.kernels->find_near(&self->columns, queries, others, hits);
    for (int i = 0; self->columns.dimensions >= SUMS_IN_ORDER_BELOW && i < found; i++)
        hits[i].mask = decide(self, hits[i]);
    return found;
}

static int find_in_rows(const GridJoin *self, CopPositions queries, CopPositions others,
                        CopHit *hits)
{
    const CopJoinTask *task = &self->base.task;
    gint64 dimensions = task->points.dimensions;
    int found = 0;
    for (gint32 from = queries.first; from < queries.end; from++) {
        for (gint32 first = MAX(others.first, from + 1); first < others.end;
             first += COP_HIT_SPAN) {
            guint32 sure = 0;
            guint32 near = cop_refine(task, self->values + from * dimensions,
                                      self->values + first * dimensions,
                                      MIN(others.end - first, COP_HIT_SPAN), &sure);
            hits[found] =
                (CopHit){from, first, sure | decide(self, (CopHit){from, first, near & ~sure})};
            found += hits[found].mask != 0;
        }
    }
    return found;
}

static void measure(const GridJoin *self, CopPositions queries, CopPositions others,
                    CopHarvest *harvest)
{
    count_candidates(self, queries, others, harvest);
    for (gint32 first = others.first; first < others.end; first += MOST_OTHERS) {
        CopPositions piece = {first, MIN(first + MOST_OTHERS, others.end)};
        if (first > others.first && cop_context_is_cancelled(self->base.context))
            return;
        for (gint32 from = queries.first; from < queries.end; from += MOST_QUERIES) {
            if (!cop_harvest_reserve(&self->base, harvest,
                                     MOST_QUERIES * MOST_OTHERS / COP_HIT_SPAN + 1))
                return;
            harvest->count += (self->base.task.columns != NULL ? find_in_rows : find_in_columns)(
                self, (CopPositions){from, MIN(from + MOST_QUERIES, queries.end)}, piece,
                harvest->hits + harvest->count);
        }
    }
}

static void do_item(const CopCpuJoin *join, gint64 item, CopHarvest *harvest)
{
    const GridJoin *self = (const GridJoin *)join;
    walk_item(self, self->queue != NULL ? self->queue[item].first : item, measure, harvest);
}

static void weigh_item(const CopCpuJoin *join, gint64 item, CopHarvest *harvest)
{
    const GridJoin *self = (const GridJoin *)join;
    harvest->candidates = 0;
    walk_item(self, item, count_candidates, harvest);
    self->queue[item] = (CopKeyed){~(guint64)harvest->candidates, (gint32)item, 0};
}

/* The paper's REORDERQUERIES: the most work goes first, so that the threads end together. */
static gboolean queue_by_work(GridJoin *self, GError **error)
{
    CopJoinIndex *index = &self->base.index;
    gint64 unused = 0;
    self->base.do_item = weigh_item;
    return (self->queue = cop_new(CopKeyed, index->items, error)) != NULL &&
           index->run(index, 0, 1, NULL, &unused, error) &&
           cop_sort(self->queue, index->items, NULL, NULL, self->base.context->threads, error);
}

static gboolean copy_points(GridJoin *self, GError **error)
{
    const CopJoinTask *task = &self->base.task;
    const gint32 *order = task->grid->order;
    gint64 count = task->points.count, dimensions = task->points.dimensions;
    gint64 stride = count + COP_HIT_SPAN;
    double *values = self->values = cop_new(double, stride *dimensions, error);
    if (values == NULL)
        return FALSE;
    double doubt = dimensions < SUMS_IN_ORDER_BELOW ? 0 : cop_join_doubt(dimensions);
    self->columns = (CopColumns){values, stride, dimensions, task->limit * (1 + doubt)};
#pragma omp parallel for num_threads(self->base.context->threads)
    for (gint64 i = 0; i < count; i++) {
        const double *point = cop_rows_at(&task->points, order[i]);
        __builtin_prefetch(cop_rows_at(&task->points, order[MIN(i + 16, count - 1)]));
        for (gint64 k = 0; k < dimensions; k++) {
            if (task->columns != NULL)
                values[i * dimensions + k] = point[task->columns[k]];
            else
                values[k * stride + i] = point[k];
        }
    }
    return TRUE;
}

static void free_join(CopJoinIndex *index)
{
    GridJoin *self = (GridJoin *)index;
    g_free(self->values);
    g_free(self->queue);
    g_free(self);
}

CopJoinIndex *cop_grid_join_new(const CopJoinTask *task, CopContext *context, GError **error)
{
    GridJoin *self = g_new0(GridJoin, 1);
    cop_cpu_join_init(&self->base, task, context);
    g_autoptr(CopJoinIndex) index = &self->base.index;
    index->order = task->grid->order;
    index->items = (task->points.count + ITEM_POINTS - 1) / ITEM_POINTS;
    index->free = free_join;
    self->base.scratch_bytes = (gsize)task->grid->row_count * sizeof(gint32);
    gboolean is_queued =
        task->columns != NULL && (task->optimisations & COP_JOIN_REORDER_QUERIES) != 0;
    if (!copy_points(self, error) || (is_queued && !queue_by_work(self, error)))
        return NULL;
    self->base.do_item = do_item;
    return g_steal_pointer(&index);
}
