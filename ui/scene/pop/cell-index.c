/* A grid of buckets. Its lines are quantiles of the cells' own sides, so it follows skewed data. */
#include "ui/scene/pop/cell-index.h"

#include "core/memory.h"
#include <math.h>
#include <stdlib.h>

#define MOST_LINES 255

struct CopCellIndex {
    int n_lines; /* in each direction */
    double lines[2][MOST_LINES];
    gint64 *ends; /* of each bucket's members, after a 0 */
    gint64 *members;
};

static int compare(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static void place_lines(CopCellIndex *index, const CopPopCell *cells, gint64 count, double *sides)
{
    for (int direction = 0; direction < 2; direction++) {
        for (gint64 i = 0; i < count; i++)
            sides[i] = direction == 0 ? cells[i].left : cells[i].bottom;
        qsort(sides, count, sizeof *sides, compare);
        for (int i = 0; i < index->n_lines; i++)
            index->lines[direction][i] = sides[count * (i + 1) / (index->n_lines + 1)];
    }
}

static int find_strip(const CopCellIndex *index, int direction, double value)
{
    const double *lines = index->lines[direction];
    int first = 0;
    for (int left = index->n_lines + 1; left > 1; left -= left / 2)
        first += lines[first + left / 2 - 1] <= value ? left / 2 : 0;
    return first;
}

/* Advances the counter of each bucket that the cell touches, and enters it if there is room. */
static void enter(CopCellIndex *index, const CopPopCell *cell, gint64 number, double reach)
{
    int left = find_strip(index, 0, cell->left - reach);
    int right = find_strip(index, 0, cell->right + reach);
    int top = find_strip(index, 1, cell->top + reach);
    for (int y = find_strip(index, 1, cell->bottom - reach); y <= top; y++) {
        for (int x = left; x <= right; x++) {
            gint64 place = index->ends[1 + y * (index->n_lines + 1) + x]++;
            if (index->members)
                index->members[place] = number;
        }
    }
}

CopCellIndex *cop_cell_index_new(const CopPopCell *cells, gint64 count, double reach,
                                 GError **error)
{
    g_autoptr(CopCellIndex) index = g_new0(CopCellIndex, 1);
    index->n_lines = (int)MIN(sqrt((double)count), MOST_LINES);
    int n_buckets = (index->n_lines + 1) * (index->n_lines + 1);
    index->ends = g_new0(gint64, n_buckets + 1);
    g_autofree double *sides = cop_new(double, count, error);
    if (!sides)
        return NULL;
    place_lines(index, cells, count, sides);
    for (gint64 i = 0; i < count; i++)
        enter(index, &cells[i], i, reach);

    gint64 total = 0;
    for (int bucket = 1; bucket <= n_buckets; bucket++) {
        gint64 size = index->ends[bucket];
        index->ends[bucket] = total;
        total += size;
    }
    index->members = cop_new(gint64, total + 1, error);
    if (!index->members)
        return NULL;
    for (gint64 i = 0; i < count; i++)
        enter(index, &cells[i], i, reach);
    return g_steal_pointer(&index);
}

void cop_cell_index_free(CopCellIndex *index)
{
    g_free(index->ends);
    g_free(index->members);
    g_free(index);
}

const gint64 *cop_cell_index_get_near(const CopCellIndex *index, CopPopPoint point, gint64 *count)
{
    int bucket =
        find_strip(index, 1, point.y) * (index->n_lines + 1) + find_strip(index, 0, point.x);
    *count = index->ends[bucket + 1] - index->ends[bucket];
    return index->members + index->ends[bucket];
}
