/* Euclidean distances as norms less twice a product, with a bound on the error of each. */
#include "core/memory.h"
#include "cpu/distances.h"
#include "data/matrix.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CENTRE_SAMPLE 31

static const struct {
    double rounding; /* for each term of a sum; in f64 the norms round as much as the products */
    int top;         /* the exponent that the root of a norm may reach */
    double floor;    /* for each column: far above the square of what packing flushes to 0 */
} precisions[] = {
    [COP_TYPE_F32] = {1.01 * 0x1p-24, 60, 0x1p-70},
    [COP_TYPE_F64] = {1.01 * 0x1p-52, 500, 0x1p-900},
};

static gint64 count_slabs(const CopMeasure *measure, gint32 depth)
{
    return (measure->dimensions + depth - 1) / depth;
}

gint32 cop_products_depth(const CopMeasure *measure, const CopTiling *tiling)
{
    gint64 slabs = count_slabs(measure, tiling->depth);
    return (gint32)((measure->dimensions + slabs - 1) / slabs);
}

double cop_products_bytes(const CopMeasure *measure, double count, const CopTiling *tiling)
{
    gint32 depth = cop_products_depth(measure, tiling);
    double packed =
        (double)(count_slabs(measure, depth) * depth * cop_type_size(tiling->precision));
    return (double)measure->dimensions * sizeof(double) +
           (tiling->lean ? 0 : (count + COP_PRODUCT_PADDING) * (packed + sizeof(double)));
}

/* A product's error is at most k (the sum of the norms), where k counts the roundings on the
 * longest path: a slab's terms, the slabs, and a few for packing and the epilogue. */
CopFrame cop_products_frame(const CopCpuMeter *meter, const double *centre, double reach)
{
    const CopMeasure *measure = &meter->cloud->measure;
    const CopType precision = meter->tiling.precision;
    const gboolean takes_root = measure->kind == COP_MEASURE_EUCLIDEAN;
    const double dimensions = (double)measure->dimensions;
    double k = (double)(meter->depth + count_slabs(measure, meter->depth) + 12) *
               precisions[precision].rounding;
    double tolerance = 0.98 * cop_precision_tolerance(precision) * (takes_root ? 2 : 1);

    int exponent = 0;
    frexp(reach * sqrt(dimensions), &exponent);
    exponent = MIN(precisions[precision].top - exponent, 1000);
    long double least = ldexpl(cop_meter_floor(meter), takes_root ? exponent : 2 * exponent);
    least = (takes_root ? least * least : least) + dimensions * precisions[precision].floor;

    CopFrame frame = {
        centre, ldexp(1, exponent), {k * (1 + 1 / tolerance), (double)least, takes_root, {0}}};
    cop_split_power(precision, meter->cloud->exponent - (takes_root ? exponent : 2 * exponent),
                    frame.rule.factors);
    return frame;
}

/* The median of a sample: unlike the mean, outliers do not move it, and whole numbers stay whole.
 */
static double typical_value(const CopCloud *cloud, gint64 column)
{
    double sorted[CENTRE_SAMPLE] = {0};
    int count = MIN(cloud->count, CENTRE_SAMPLE);
    for (int i = 0; i < count; i++) {
        gint64 at = (gint64)i * cloud->count / count * cloud->measure.dimensions + column;
        double value = cloud->type == COP_TYPE_F32 ? ((const float *)cloud->values)[at]
                                                   : ((const double *)cloud->values)[at];
        int place = i;
        for (; place > 0 && sorted[place - 1] > value; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = value;
    }
    return sorted[count / 2];
}

static gint64 panel_stride(const CopCpuMeter *meter)
{
    return (gint64)meter->depth * meter->kernels->lanes;
}

static CopPacking packing_of(const CopCpuMeter *meter, const CopFrame *frame, gint64 column)
{
    return (CopPacking){
        .cloud = meter->cloud,
        .column = column,
        .depth = (gint32)MIN(meter->depth, meter->cloud->measure.dimensions - column),
        .centre = frame->centre,
        .scale = frame->scale,
    };
}

static void pack_all(CopCpuMeter *meter)
{
    const gint32 lanes = meter->kernels->lanes;
    const gint64 point_bytes = meter->depth * (gint64)cop_type_size(meter->tiling.precision);
#pragma omp parallel for num_threads(meter->context->threads)
    for (gint32 first = 0; first < meter->cloud->count; first += lanes) {
        if (cop_context_is_cancelled(meter->context))
            continue;
        char *panel = meter->panels + first * point_bytes;
        for (gint64 column = 0; column < meter->cloud->measure.dimensions; column += meter->depth) {
            CopPacking packing = packing_of(meter, &meter->frame, column);
            packing.first = first;
            packing.count = MIN(lanes, meter->cloud->count - first);
            meter->kernels->pack(&packing, panel, panel_stride(meter), meter->norms + first);
            panel += meter->slab_bytes;
        }
    }
}

gboolean cop_products_init(CopCpuMeter *meter, GError **error)
{
    const CopCloud *cloud = meter->cloud;
    meter->depth = cop_products_depth(&cloud->measure, &meter->tiling);
    meter->centre = cop_new(double, cloud->measure.dimensions, error);
    if (meter->centre == NULL)
        return FALSE;
    for (gint64 column = 0; column < cloud->measure.dimensions; column++)
        meter->centre[column] = typical_value(cloud, column);
    meter->frame = cop_products_frame(meter, meter->centre, 2 * cloud->largest);
    if (meter->tiling.lean)
        return TRUE;

    gint64 padded = (cloud->count + (gint64)COP_PRODUCT_PADDING) / 16 * 16;
    meter->slab_bytes = padded * meter->depth * (gint64)cop_type_size(meter->tiling.precision);
    meter->norms = cop_new(double, padded, error);
    meter->panel_memory = cop_alloc(
        count_slabs(&cloud->measure, meter->depth) * meter->slab_bytes + COP_CACHE_LINE, 1, error);
    if (meter->norms == NULL || meter->panel_memory == NULL)
        return FALSE;
    meter->panels = (char *)meter->panel_memory + -(guintptr)meter->panel_memory % COP_CACHE_LINE;
    pack_all(meter);
    return cop_context_continue(meter->context, error);
}

/* As many columns of a slab as fill half of the second cache, in equal parts of the tile. */
static gint32 cached_columns(const CopCpuMeter *meter, gint32 count)
{
    static long cache_bytes;
    long bytes = __atomic_load_n(&cache_bytes, __ATOMIC_RELAXED);
    if (bytes == 0) {
#ifdef _SC_LEVEL2_CACHE_SIZE
        bytes = sysconf(_SC_LEVEL2_CACHE_SIZE);
#endif
        bytes = CLAMP(bytes, 256 << 10, 2 << 20);
        __atomic_store_n(&cache_bytes, bytes, __ATOMIC_RELAXED);
    }
    const gint64 width = meter->kernels->width, blocks = (count + width - 1) / width;
    gint64 block_bytes = width * meter->depth * (gint64)cop_type_size(meter->tiling.precision);
    gint64 most = MAX(bytes / 2 / block_bytes, 1), parts = (blocks + most - 1) / most;
    return (gint32)((blocks + parts - 1) / parts * width);
}

/* Packs each slab first if the sides are the worker's own. */
static void multiply(const CopCpuMeter *meter, CopWorker *worker, const CopProductSide sides[2],
                     const CopFrame *frame, const CopProductOutput *output)
{
    const gint64 dimensions = meter->cloud->measure.dimensions;
    const gboolean packs = sides[0].panels == worker->panels[0];
    CopProductSlab slab = {
        .rows = sides[0],
        .columns = sides[1],
        .stride = panel_stride(meter),
        .cached_columns = cached_columns(meter, sides[1].count),
        .sums = worker->sums,
        .rule = &frame->rule,
        .output = output,
    };
    memset(output->doubts, 0, (gsize)(sides[0].count * output->words) * sizeof(guint64));
    for (gint64 column = 0; column < dimensions && !cop_context_is_cancelled(meter->context);
         column += meter->depth) {
        CopPacking packing = packing_of(meter, frame, column);
        for (int side = 0; packs && side < 2; side++) {
            packing.points = worker->points[side];
            packing.count = sides[side].count;
            meter->kernels->pack(&packing, worker->panels[side], slab.stride, worker->norms[side]);
        }
        if (!packs)
            slab.rows.panels = slab.columns.panels =
                meter->panels + column / meter->depth * meter->slab_bytes;
        slab.depth = packing.depth;
        slab.is_first = column == 0;
        slab.is_last = column + packing.depth == dimensions;
        meter->kernels->multiply(&slab);
    }
}

void cop_products_of_listed(const CopCpuMeter *meter, CopWorker *worker, const gint32 counts[2],
                            const CopFrame *frame, const CopProductOutput *output)
{
    CopProductSide sides[2];
    for (int side = 0; side < 2; side++) {
        sides[side] = (CopProductSide){worker->panels[side], worker->norms[side], 0, counts[side]};
        memset(worker->norms[side], 0, (counts[side] + meter->kernels->lanes) * sizeof(double));
    }
    multiply(meter, worker, sides, frame, output);
}

void cop_products_fill(const CopCpuMeter *meter, CopWorker *worker, const CopTileBounds *bounds)
{
    const CopProductSide sides[] = {
        {meter->panels, meter->norms, bounds->top, bounds->bottom - bounds->top},
        {meter->panels, meter->norms, bounds->origin, bounds->right - bounds->origin},
    };
    if (meter->tiling.lean) {
        for (int side = 0; side < 2; side++)
            for (gint32 i = 0; i < sides[side].count; i++)
                worker->points[side][i] = sides[side].first + i;
        cop_products_of_listed(meter, worker, (gint32[]){sides[0].count, sides[1].count},
                               &meter->frame, &worker->tile);
    } else {
        multiply(meter, worker, sides, &meter->frame, &worker->tile);
    }
    cop_doubts_resolve(meter, worker, bounds);
}
