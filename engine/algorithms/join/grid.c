#include "algorithms/join/grid.h"

#include "core/memory.h"
#include "core/sort.h"
#include <math.h>
#include <stdlib.h>

#define SAMPLE 512
#define MOST_AXIS_BITS 24

/* With no more possible cells than this for each point, counting sorts them faster. */
#define DENSE_CELLS 8

/* Keys far from the middle share the outermost cells, so that outliers do not coarsen the grid. */
typedef struct {
    double middle, per_width, most_steps;
} Axis;

static double key_at(const CopGridKeys *keys, gint64 point, int axis)
{
    return keys->values[point * keys->stride + keys->columns[axis]];
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static gint64 sampled_point(const CopGridKeys *keys, gint64 i)
{
    return i * keys->count / MIN(SAMPLE, keys->count);
}

static void place_axes(const CopGridKeys *keys, Axis *axes)
{
    int count = MIN(SAMPLE, keys->count);
    double most_steps = ldexp(1, MIN(MOST_AXIS_BITS, 62 / keys->axes - 1)) - 2;
    for (int axis = 0; axis < keys->axes; axis++) {
        double sample[SAMPLE];
        for (int i = 0; i < count; i++)
            sample[i] = key_at(keys, sampled_point(keys, i), axis);
        qsort(sample, (gsize)count, sizeof *sample, compare_doubles);
        double spread = sample[count - 1 - count / 50] - sample[count / 50];
        /* Wider by far more than a step's rounding; and steps under 1e-150 square to 0. */
        double width = fmax(fmax(keys->width * (1 + 1e-6), spread / most_steps), 1e-150);
        axes[axis] = (Axis){sample[count / 2], 1 / width, most_steps};
    }
}

static gint64 cell_along(const Axis *axis, double key)
{
    double steps = (key - axis->middle) * axis->per_width;
    return (gint64)(CLAMP(steps, -axis->most_steps, axis->most_steps) + axis->most_steps);
}

double cop_grid_guess_share(const CopGridKeys *keys)
{
    Axis axes[COP_GRID_MOST_AXES];
    gint32 cells[COP_GRID_MOST_AXES][SAMPLE];
    int count = MIN(SAMPLE, keys->count), touching = 0;
    place_axes(keys, axes);
    for (int i = 0; i < count; i++) {
        for (int axis = 0; axis < keys->axes; axis++)
            cells[axis][i] =
                (gint32)cell_along(&axes[axis], key_at(keys, sampled_point(keys, i), axis));
        for (int j = 0; j < i; j++) {
            gboolean touches = TRUE;
            for (int axis = 0; axis < keys->axes; axis++)
                touches &= abs(cells[axis][i] - cells[axis][j]) <= 1;
            touching += touches;
        }
    }
    return touching / fmax(count * (count - 1) / 2.0, 1);
}

/* An empty cell lies at each end of each axis, so no row of neighbours wraps round. Gives each
 * axis's stride, then the number of ids. */
static void number_cells(const CopGridKeys *keys, int threads, guint64 *ids, guint64 *strides)
{
    Axis axes[COP_GRID_MOST_AXES];
    gint64 lowest[COP_GRID_MOST_AXES];
    place_axes(keys, axes);
    strides[0] = 1;
    for (int axis = 0; axis < keys->axes; axis++) {
        double least = INFINITY, most = -INFINITY;
#pragma omp parallel for num_threads(threads) reduction(min : least) reduction(max : most)
        for (gint64 i = 0; i < keys->count; i++) {
            least = MIN(least, key_at(keys, i, axis));
            most = MAX(most, key_at(keys, i, axis));
        }
        lowest[axis] = cell_along(&axes[axis], least) - 1;
        strides[axis + 1] =
            strides[axis] * (guint64)(cell_along(&axes[axis], most) - lowest[axis] + 2);
    }
#pragma omp parallel for num_threads(threads)
    for (gint64 i = 0; i < keys->count; i++) {
        guint64 id = 0;
        for (int axis = 0; axis < keys->axes; axis++)
            id += strides[axis] *
                  (guint64)(cell_along(&axes[axis], key_at(keys, i, axis)) - lowest[axis]);
        ids[i] = id;
    }
}

static void add_cell(CopCellGrid *grid, guint64 id, gint32 start)
{
    grid->cells[grid->cell_count] = id;
    grid->starts[grid->cell_count++] = start;
}

static gboolean sort_by_counting(CopCellGrid *grid, const guint64 *ids, gint64 id_count,
                                 GError **error)
{
    g_autofree gint32 *places = cop_new(gint32, id_count, error);
    if (places == NULL)
        return FALSE;
    for (gint32 i = 0; i < grid->count; i++)
        places[ids[i]]++;
    for (gint64 id = 0, start = 0; start < grid->count; id++) {
        gint32 size = places[id];
        if (size == 0)
            continue;
        add_cell(grid, (guint64)id, places[id] = (gint32)start);
        start += size;
    }
    for (gint32 i = 0; i < grid->count; i++)
        grid->order[places[ids[i]]++] = i;
    return TRUE;
}

static gboolean sort_by_id(CopCellGrid *grid, const guint64 *ids, int threads, GError **error)
{
    g_autofree CopKeyed *items = cop_new(CopKeyed, grid->count, error);
    for (gint32 i = 0; items != NULL && i < grid->count; i++)
        items[i] = (CopKeyed){ids[i], i, 0};
    if (items == NULL || !cop_sort(items, grid->count, NULL, NULL, threads, error))
        return FALSE;
    for (gint32 i = 0; i < grid->count; i++) {
        grid->order[i] = items[i].first;
        if (i == 0 || items[i].key != items[i - 1].key)
            add_cell(grid, items[i].key, i);
    }
    return TRUE;
}

/* Counted in base 3, the rows after the middle one are those with greater ids. */
static void list_rows(CopCellGrid *grid, const guint64 *strides)
{
    gint32 all = 1;
    for (int axis = 1; axis < grid->axes; axis++)
        all *= 3;
    grid->rows = g_new(guint64, all / 2 + 1);
    for (gint32 row = all / 2 + 1; row < all; row++) {
        guint64 offset = 0;
        for (gint32 axis = 1, digits = row; axis < grid->axes; axis++, digits /= 3)
            offset += strides[axis] * (guint64)(digits % 3) - strides[axis];
        grid->rows[grid->row_count++] = offset - 1;
    }
}

gboolean cop_grid_build(CopCellGrid *grid, const CopGridKeys *keys, CopContext *context,
                        GError **error)
{
    *grid = (CopCellGrid){
        .axes = keys->axes,
        .count = keys->count,
        .order = cop_new(gint32, keys->count, error),
        .cells = cop_new(guint64, keys->count + 1, error),
        .starts = cop_new(gint32, keys->count + 1, error),
    };
    g_autofree guint64 *ids = cop_new(guint64, keys->count, error);
    if (!grid->order || !grid->cells || !grid->starts || !ids)
        return FALSE;
    guint64 strides[COP_GRID_MOST_AXES + 1];
    number_cells(keys, context->threads, ids, strides);
    list_rows(grid, strides);
    gboolean ok = strides[keys->axes] <= (guint64)keys->count * DENSE_CELLS
                      ? sort_by_counting(grid, ids, (gint64)strides[keys->axes], error)
                      : sort_by_id(grid, ids, context->threads, error);
    grid->cells[grid->cell_count] = G_MAXUINT64;
    grid->starts[grid->cell_count] = grid->count;
    return ok && cop_context_continue(context, error);
}

double cop_grid_bytes(double count)
{
    return count * (2 * sizeof(gint32) + 2 * sizeof(guint64) + 2 * sizeof(CopKeyed));
}
