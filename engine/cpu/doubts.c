/* A product cancels for two points that are much nearer to each other than to the centre. A few
 * such pairs are measured by their differences. Many come from a tight group, which is multiplied
 * again around one of its own points, at the speed of any other product. */
#include "cpu/distances.h"
#include "data/matrix.h"
#include <math.h>
#include <string.h>

/* Rough costs for one column, against that of a pair in a product. */
#define DIFFERENCE_COST 8.0
#define PACKING_COST 40.0
#define SCAN_COST 30.0 /* of a word of doubts, whatever the columns */

/* Loops over the set bits of some words. The body may clear the present one. */
#define EACH_BIT(bit, set, words)                                                                  \
    for (gint32 bit = next_bit(set, words, 0); (bit) >= 0; (bit) = next_bit(set, words, (bit) + 1))

typedef struct {
    const CopCpuMeter *meter;
    CopWorker *worker;
    const CopTileBounds *bounds;
    gint32 counts[2]; /* of the present group */
} Doubts;

static inline gint32 next_bit(const guint64 *set, gint64 words, guint32 from)
{
    for (gint64 word = from / 64; word < words; word++, from = 0) {
        guint64 bits = set[word] & G_MAXUINT64 << from % 64;
        if (bits != 0)
            return (gint32)(word * 64 + __builtin_ctzll(bits));
    }
    return -1;
}

static gint64 count_shared(const guint64 *a, const guint64 *b, gint64 words)
{
    gint64 count = 0;
    for (gint64 word = 0; word < words; word++)
        if ((a[word] & b[word]) != 0)
            count += __builtin_popcountll(a[word] & b[word]);
    return count;
}

static inline guint64 *doubts_of(const CopProductOutput *output, gint32 row)
{
    return output->doubts + row * output->words;
}

static inline gboolean has_bit(const guint64 *set, guint32 bit)
{
    return (set[bit / 64] >> bit % 64 & 1) != 0;
}

static const void *point_at(const CopCloud *cloud, gint64 point)
{
    return (const char *)cloud->values +
           point * cloud->measure.dimensions * cop_type_size(cloud->type);
}

/* Lists the columns that `pivot` doubts, and the rows from it on that doubt any of them. Returns
 * the number of doubts between those. */
static gint64 gather_group(Doubts *doubts, gint32 pivot)
{
    CopWorker *worker = doubts->worker;
    const CopProductOutput *tile = &worker->tile;
    const CopTileBounds *bounds = doubts->bounds;
    const guint64 *columns = doubts_of(tile, pivot);
    gint64 total = 0;
    doubts->counts[0] = doubts->counts[1] = 0;
    EACH_BIT (column, columns, tile->words)
        worker->points[1][doubts->counts[1]++] = bounds->origin + column;
    for (gint32 row = pivot; row < bounds->bottom - bounds->top; row++) {
        gint64 shared = count_shared(doubts_of(tile, row), columns, tile->words);
        if (shared > 0)
            worker->points[0][doubts->counts[0]++] = bounds->top + row;
        total += shared;
    }
    return total;
}

/* Centres on the group's first row, and returns how far the group reaches from there. */
static double centre_on_pivot(const Doubts *doubts)
{
    const CopCloud *cloud = doubts->meter->cloud;
    CopWorker *worker = doubts->worker;
    const void *pivot = point_at(cloud, worker->points[0][0]);
    for (gint64 k = 0; k < cloud->measure.dimensions; k++)
        worker->centre[k] =
            cloud->type == COP_TYPE_F32 ? ((const float *)pivot)[k] : ((const double *)pivot)[k];
    double reach = 0;
    for (int side = 0; side < 2; side++)
        for (gint32 i = 0; i < doubts->counts[side]; i++)
            reach = fmax(reach, doubts->meter->input->widest_gap(
                                    pivot, point_at(cloud, worker->points[side][i]),
                                    cloud->measure.dimensions));
    return reach;
}

/* Moves the group's sound values to those pairs of the tile that want them, and counts them. */
static gint64 adopt_values(const Doubts *doubts)
{
    const CopWorker *worker = doubts->worker;
    const CopProductOutput *tile = &worker->tile, *group = &worker->group;
    const gboolean narrow = doubts->meter->tiling.precision == COP_TYPE_F32;
    gint64 adopted = 0;
    for (gint32 r = 0; r < doubts->counts[0]; r++) {
        gint32 row = worker->points[0][r] - doubts->bounds->top;
        guint64 *wanted = doubts_of(tile, row);
        const guint64 *unsound = doubts_of(group, r);
        for (gint32 c = 0; c < doubts->counts[1]; c++) {
            guint32 column = worker->points[1][c] - doubts->bounds->origin;
            if (!has_bit(wanted, column) || has_bit(unsound, c))
                continue;
            gint64 to = tile->offsets[row] + column, from = group->offsets[r] + c;
            if (narrow)
                ((float *)tile->values)[to] = ((const float *)group->values)[from];
            else
                ((double *)tile->values)[to] = ((const double *)group->values)[from];
            wanted[column / 64] ^= (guint64)1 << column % 64;
            adopted++;
        }
    }
    return adopted;
}

static gint64 multiply_group(const Doubts *doubts)
{
    const CopCpuMeter *meter = doubts->meter;
    CopWorker *worker = doubts->worker;
    const CopProductOutput *group = &worker->group;
    const gint32 *counts = doubts->counts;
    for (gint32 r = 0; r < counts[0]; r++)
        group->offsets[r] = (gint64)r * counts[1];

    double reach = centre_on_pivot(doubts);
    /* Points that were scaled down may look alike and yet differ. */
    if (reach == 0 && meter->cloud->exponent <= 0) {
        memset(group->values, 0, cop_type_size(meter->tiling.precision) * counts[0] * counts[1]);
        memset(group->doubts, 0, sizeof(guint64) * counts[0] * group->words);
    } else {
        CopFrame frame = cop_products_frame(meter, worker->centre, reach);
        cop_products_of_listed(meter, worker, counts, &frame, group);
    }
    return adopt_values(doubts);
}

/* Multiplies the group around a row if that promises to pay, and returns the work that it saved. */
static double try_group(Doubts *doubts, gint32 row)
{
    const CopProductOutput *tile = &doubts->worker->tile;
    double columns = (double)count_shared(doubts_of(tile, row), doubts_of(tile, row), tile->words);
    double rows_left = doubts->bounds->bottom - doubts->bounds->top - row;
    double scan = SCAN_COST * rows_left * (double)tile->words /
                  (double)doubts->meter->cloud->measure.dimensions;
    if (columns * columns * DIFFERENCE_COST < scan + 4 * columns * PACKING_COST)
        return 0;

    double pairs = (double)gather_group(doubts, row), rows = doubts->counts[0];
    double cost =
        rows * (columns + doubts->meter->kernels->width) + (rows + columns) * PACKING_COST;
    if (pairs * DIFFERENCE_COST < cost)
        return -scan;
    return (double)multiply_group(doubts) * DIFFERENCE_COST - cost - scan;
}

/* Returns the number of pairs. */
static gint64 measure_row(const Doubts *doubts, gint32 row)
{
    const CopCpuMeter *meter = doubts->meter;
    const CopCloud *cloud = meter->cloud;
    const CopProductOutput *tile = &doubts->worker->tile;
    gint64 count = 0;
    EACH_BIT (column, doubts_of(tile, row), tile->words) {
        gint32 a = doubts->bounds->top + row, b = doubts->bounds->origin + column;
        double value = meter->input->squared_gap(point_at(cloud, a), point_at(cloud, b),
                                                 cloud->measure.dimensions);
        cop_meter_store(meter, doubts->worker, tile->offsets[row] + column, a, b,
                        cloud->measure.kind == COP_MEASURE_EUCLIDEAN ? sqrt(value) : value);
        count++;
    }
    return count;
}

/* Groups that disappoint are paid for from a credit, so that no tile costs much more than measuring
 * all of its doubts by differences. */
void cop_doubts_resolve(const CopCpuMeter *meter, CopWorker *worker, const CopTileBounds *bounds)
{
    Doubts doubts = {meter, worker, bounds, {0}};
    double credit = 0;
    for (gint32 row = 0; row < bounds->bottom - bounds->top; row++) {
        if (next_bit(doubts_of(&worker->tile, row), worker->tile.words, 0) < 0)
            continue;
        if (cop_context_is_cancelled(meter->context))
            return;
        if (credit >= 0)
            credit += try_group(&doubts, row);
        credit += (double)measure_row(&doubts, row) * DIFFERENCE_COST / 2;
    }
}
