/* One flat loop over the tiles of a patch, which threads take as they come free. */
#include "cpu/distances.h"

#include "data/matrix.h"
#include "data/triangular.h"
#include <math.h>
#include <omp.h>

static void *value_address(const CopCpuMeter *meter, const CopWorker *worker, gint64 position)
{
    return (char *)worker->tile.values + position * cop_type_size(meter->tiling.precision);
}

static void fill_by_differences(const CopCpuMeter *meter, CopWorker *worker,
                                const CopTileBounds *bounds)
{
    const CopProductOutput *output = &worker->tile;
    const gint32 height = bounds->bottom - bounds->top, width = bounds->right - bounds->origin;
    const double floor = fmax((double)cop_meter_floor(meter), 0);
    double factors[2];
    cop_split_power(COP_TYPE_F64, meter->cloud->exponent, factors);
    CopTile tile;
    for (gint32 left = 0; left < width; left += meter->tiles.width) {
        gint32 right = MIN(left + meter->tiles.width, width);
        for (gint32 top = 0; top < height && output->starts[top] < right; top += COP_TILE_ROWS) {
            if (cop_context_is_cancelled(meter->context))
                return;
            gint32 rows[COP_TILE_ROWS];
            for (int r = 0; r < COP_TILE_ROWS; r++)
                rows[r] = bounds->top + MIN(top + r, height - 1);
            gint32 first = MAX(left, output->starts[top] / COP_TILE_LANES * COP_TILE_LANES);
            cop_tiles_measure(&meter->tiles, rows, bounds->origin + first, right - first, tile);

            for (int r = 0; r < MIN(COP_TILE_ROWS, height - top); r++) {
                gint32 from = CLAMP(output->starts[top + r], first, right);
                gint64 offset = output->offsets[top + r];
                if (from == right ||
                    !meter->kernels->store(tile[r] + (from - first), right - from, factors, floor,
                                           value_address(meter, worker, offset + from)))
                    continue;
                for (gint32 c = from; c < right; c++)
                    if (tile[r][c - first] < floor)
                        cop_meter_store(meter, worker, offset + c, rows[r], bounds->origin + c,
                                        tile[r][c - first]);
            }
        }
    }
}

/* For a row whose sum in f64 is not finite: it overflowed, or a distance is undefined. */
static long double survey_slowly(const CopCpuMeter *meter, CopTally *tally, const void *values,
                                 gint32 row, gint32 first, gint32 end)
{
    long double sum = 0;
    for (gint32 i = 0; i < end - first; i++) {
        double value = meter->tiling.precision == COP_TYPE_F32 ? ((const float *)values)[i]
                                                               : ((const double *)values)[i];
        if (isnan(value))
            cop_tally_note_undefined(tally, row, first + i);
        sum += value;
    }
    return sum;
}

/* A tile's rows are too short and too far apart for the processor to fetch them ahead by itself. */
static void prefetch_row(const CopCpuMeter *meter, const CopWorker *worker, gint32 row,
                         gint64 count)
{
    const char *start =
        value_address(meter, worker, worker->tile.offsets[row] + worker->tile.starts[row]);
    for (gsize at = 0; at < count * cop_type_size(meter->tiling.precision); at += COP_CACHE_LINE)
        __builtin_prefetch(start + at);
}

/* Returns the number of pairs. */
static gint64 survey_tile(const CopCpuMeter *meter, CopWorker *worker, const CopTileBounds *bounds)
{
    CopTally *tally = &worker->tally;
    long double sum = 0;
    gint64 pairs = 0;
    for (gint32 r = 0; r < bounds->bottom - bounds->top; r++) {
        gint32 start = worker->tile.starts[r], count = bounds->right - bounds->origin - start;
        if (count <= 0)
            break;
        const void *values = value_address(meter, worker, worker->tile.offsets[r] + start);
        if (r + 1 < bounds->bottom - bounds->top)
            prefetch_row(meter, worker, r + 1, count);
        CopSurvey survey = meter->kernels->survey(values, count);
        tally->minimum = MIN(survey.minimum, tally->minimum);
        tally->maximum = MAX(survey.maximum, tally->maximum);
        sum += isfinite(survey.sum) ? survey.sum
                                    : survey_slowly(meter, tally, values, bounds->top + r,
                                                    bounds->origin + start, bounds->right);
        pairs += count;
    }
    cop_tally_add_sum(tally, sum);
    tally->count += pairs;
    return pairs;
}

static gint64 fill_tile(const CopCpuMeter *meter, CopWorker *worker, const CopPatch *patch,
                        CopTileBounds *bounds)
{
    const gboolean multiplies = cop_measure_suits_products(&meter->cloud->measure);
    bounds->origin =
        bounds->left - bounds->left % (multiplies ? meter->kernels->lanes : COP_TILE_LANES);
    worker->tile.values = patch->values;
    for (gint32 i = bounds->top; i < bounds->bottom; i++) {
        worker->tile.offsets[i - bounds->top] = cop_patch_row(patch, i) + bounds->origin;
        worker->tile.starts[i - bounds->top] = MAX(bounds->left, i + 1) - bounds->origin;
    }
    if (multiplies)
        cop_products_fill(meter, worker, bounds);
    else
        fill_by_differences(meter, worker, bounds);
    return cop_context_is_cancelled(meter->context) ? 0 : survey_tile(meter, worker, bounds);
}

/* Tile (I, J) of the stored upper triangle is the cell in row J and column I of the lower one. */
typedef struct {
    gint64 down, across, count;
    gboolean is_triangular;
    CopNumbering numbering;
} Grid;

/* A band is the first tiles in the column-wise numbering. A whole triangle goes row-wise: then each
 * stretch of the output is first touched by one diagonal tile, and threads do not race for pages.
 */
static Grid grid_of(const CopPatch *patch, gint64 block)
{
    Grid grid = {
        .down = (patch->bottom - patch->top + block - 1) / block,
        .across = (patch->right - patch->left + block - 1) / block,
        .is_triangular = cop_patch_is_band(patch),
    };
    grid.numbering = grid.down == grid.across ? COP_NUMBERING_ROW_WISE : COP_NUMBERING_COLUMN_WISE;
    grid.count = !grid.is_triangular
                     ? grid.down * grid.across
                     : cop_triangular_count(grid.numbering, grid.across) -
                           cop_triangular_count(grid.numbering, grid.across - grid.down);
    return grid;
}

static CopTileBounds bounds_of(const CopPatch *patch, const Grid *grid, gint64 block, gint64 index)
{
    CopTriangularCell cell = grid->is_triangular
                                 ? cop_triangular_cell(grid->numbering, grid->across, index)
                                 : (CopTriangularCell){index / grid->down, index % grid->down};
    gint64 top = patch->top + cell.column * block, left = patch->left + cell.row * block;
    return (CopTileBounds){(gint32)top, (gint32)MIN(top + block, patch->bottom), (gint32)left,
                           (gint32)MIN(left + block, patch->right), 0};
}

gboolean cop_cpu_meter_fill(CopMeter *base, const CopPatch *patch, CopTally *tally, GError **error)
{
    const CopCpuMeter *meter = (CopCpuMeter *)base;
    CopContext *context = meter->context;
    const Grid grid = grid_of(patch, meter->tiling.block);
    const double pairs = (double)MAX(cop_patch_length(patch), 1);
    gint64 next = 0, done = 0;
    gint32 last_wanted_row = G_MAXINT32;
    for (int i = 0; i < context->threads; i++)
        cop_tally_init(&meter->workers[i].tally);

#pragma omp parallel num_threads(context->threads)
    for (gint64 index = 0; !cop_context_is_cancelled(context) &&
                           (index = __atomic_fetch_add(&next, 1, __ATOMIC_RELAXED)) < grid.count;) {
        CopWorker *worker = &meter->workers[omp_get_thread_num()];
        CopTileBounds bounds = bounds_of(patch, &grid, meter->tiling.block, index);
        if (bounds.top > __atomic_load_n(&last_wanted_row, __ATOMIC_RELAXED))
            continue;
        gint64 filled = fill_tile(meter, worker, patch, &bounds);
        if (tally != NULL && cop_tally_has_undefined(&worker->tally))
            __atomic_store_n(&last_wanted_row, worker->tally.undefined[0], __ATOMIC_RELAXED);
        cop_context_progress(context,
                             (double)__atomic_add_fetch(&done, filled, __ATOMIC_RELAXED) / pairs);
    }
    for (int i = 0; tally != NULL && i < context->threads; i++)
        cop_tally_merge(tally, &meter->workers[i].tally);
    return cop_context_continue(context, error);
}
