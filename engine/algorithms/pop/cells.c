#include "algorithms/pop/cells.h"

#include "core/memory.h"
#include "core/sort.h"
#include <math.h>

#define SAMPLED_FOR_A_CELL 32
#define LEAST_SAMPLE 8192
#define OVERLAP_SAMPLE 1024

/* Returns the last of `count` rising sides that is below `value`, or the first if none is. */
static gint32 find_side(const double *sides, gint32 count, double value)
{
    gint32 first = 0;
    for (; count > 1; count -= count / 2)
        first += sides[first + count / 2] < value ? count / 2 : 0;
    return first;
}

CopCellWalk cop_cells_walk(const CopCells *cells, CopPopPoint point)
{
    double margin = cells->margin + cop_point_slack(point);
    return (CopCellWalk){cells,  point,
                         margin, find_side(cells->lefts, cells->strip_count, point.x - margin) - 1,
                         0,      0};
}

gboolean cop_cells_next(CopCellWalk *walk)
{
    const CopCells *cells = walk->cells;
    if (++walk->cell < walk->end && cells->bottoms[walk->cell] <= walk->point.y + walk->margin)
        return TRUE;
    if (++walk->strip == cells->strip_count ||
        cells->lefts[walk->strip] > walk->point.x + walk->margin)
        return FALSE;
    gint32 first = cells->firsts[walk->strip];
    walk->end = cells->firsts[walk->strip + 1];
    walk->cell =
        first + find_side(cells->bottoms + first, walk->end - first, walk->point.y - walk->margin);
    return TRUE;
}

static guint64 sortable_bits(double value)
{
    guint64 bits = cop_double_bits(value + 0.0);
    return value < 0 ? ~bits : bits | (guint64)1 << 63;
}

/* The sample is sorted by x, and then within each strip by y. */
static void cut_at_quantiles(CopCells *self, const CopCellEntry *entries, CopKeyed *sample,
                             gint64 size)
{
    cop_sort_in(sample, sample + size, size);
    for (gint32 strip = 0; strip < self->strip_count; strip++) {
        gint32 first = self->firsts[strip], end = self->firsts[strip + 1];
        gint64 from = size * first / self->count, to = size * end / self->count;
        self->lefts[strip] = strip > 0 ? entries[sample[from].first].point.x : -INFINITY;
        for (gint64 i = from; i < to; i++)
            sample[i].key = sortable_bits(entries[sample[i].first].point.y);
        cop_sort_in(sample + from, sample + size, to - from);
        for (gint32 cell = first; cell < end; cell++)
            self->bottoms[cell] =
                cell > first ? entries[sample[size * cell / self->count].first].point.y : -INFINITY;
    }
}

gboolean cop_cells_cut(CopCells *self, const CopCellEntry *entries, gint32 entry_count,
                       gint32 count, gboolean is_line, double margin, GError **error)
{
    gint32 strips = is_line ? count : (gint32)lround(sqrt(count) + 0.2);
    gint64 size = MIN(entry_count, MAX(LEAST_SAMPLE, (gint64)count * SAMPLED_FOR_A_CELL));
    g_autofree CopKeyed *sample = cop_new(CopKeyed, 2 * size, error);
    cop_cells_clear(self);
    *self = (CopCells){count,
                       strips,
                       margin,
                       cop_new(gint32, strips + 1, error),
                       cop_new(double, strips, error),
                       cop_new(double, count, error),
                       cop_new(CopCell, count, error)};
    if (!sample || !self->firsts || !self->lefts || !self->bottoms || !self->cells)
        return FALSE;
    for (gint64 strip = 0; strip <= strips; strip++)
        self->firsts[strip] = (gint32)(count * strip / strips);
    for (gint64 i = 0; i < size; i++) {
        gint32 entry = (gint32)(i * entry_count / size);
        sample[i] = (CopKeyed){sortable_bits(entries[entry].point.x), entry, 0};
    }
    cut_at_quantiles(self, entries, sample, size);
    return TRUE;
}

void cop_cells_clear(CopCells *self)
{
    for (gint32 cell = 0; self->cells != NULL && cell < self->count; cell++)
        g_free(self->cells[cell].entries);
    g_free(self->firsts);
    g_free(self->lefts);
    g_free(self->bottoms);
    g_free(self->cells);
    *self = (CopCells){0};
}

double cop_cells_guess_overlap(const CopCells *self, const CopCellEntry *entries, gint32 count)
{
    gint64 size = MIN(count, OVERLAP_SAMPLE), copies = 0;
    for (gint64 i = 0; i < size; i++)
        for (CopCellWalk walk = cop_cells_walk(self, entries[i * count / size].point);
             cop_cells_next(&walk);)
            copies++;
    return (double)copies / (double)size;
}

gboolean cop_cells_place(CopCells *self, CopCellEntry entry, GError **error)
{
    for (CopCellWalk walk = cop_cells_walk(self, entry.point); cop_cells_next(&walk);) {
        CopCell *cell = &self->cells[walk.cell];
        if (cell->count == cell->capacity) {
            gint32 capacity = cell->capacity + cell->capacity / 2 + 32;
            CopCellEntry *larger = g_try_renew(CopCellEntry, cell->entries, capacity);
            if (larger == NULL)
                return cop_fail(error, COP_ERROR_MEMORY, "out of memory for PoP's cells");
            *cell = (CopCell){larger, cell->count, capacity};
        }
        cell->entries[cell->count++] = entry;
    }
    return TRUE;
}

void cop_cells_describe(const CopCells *self, const CopPopCell *bounds, CopPopCell *out)
{
    for (gint32 strip = 0; strip < self->strip_count; strip++) {
        gint32 first = self->firsts[strip], end = self->firsts[strip + 1];
        for (gint32 cell = first; cell < end; cell++)
            out[cell] = (CopPopCell){
                .left = strip > 0 ? self->lefts[strip] : bounds->left,
                .right = strip + 1 < self->strip_count ? self->lefts[strip + 1] : bounds->right,
                .bottom = cell > first ? self->bottoms[cell] : bounds->bottom,
                .top = cell + 1 < end ? self->bottoms[cell + 1] : bounds->top,
                .load = self->cells[cell].count,
            };
    }
}

double cop_cells_bytes(const CopCells *self)
{
    double bytes = self->count * (double)(sizeof(CopCell) + sizeof(double));
    for (gint32 cell = 0; cell < self->count; cell++)
        bytes += self->cells[cell].capacity * (double)sizeof(CopCellEntry);
    return bytes;
}
