/* Making a meter, and what its ways of filling a tile share. */
#include "core/memory.h"
#include "cpu/distances.h"
#include "data/matrix.h"
#include <float.h>
#include <math.h>

void cop_split_power(CopType precision, int exponent, double factors[2])
{
    const int most = precision == COP_TYPE_F32 ? FLT_MAX_EXP - 2 : DBL_MAX_EXP - 2;
    factors[0] = ldexp(1, CLAMP(exponent / 2, -most, most));
    factors[1] = ldexp(1, CLAMP(exponent - exponent / 2, -most, most));
}

static double least_normal(CopType precision)
{
    return precision == COP_TYPE_F32 ? FLT_MIN : DBL_MIN;
}

long double cop_meter_floor(const CopCpuMeter *meter)
{
    /* The margin keeps a product's two factors within their range. */
    long double least = 0x1p8L * least_normal(meter->tiling.precision);
    return fmaxl(meter->cloud->floor, ldexpl(least, -meter->cloud->exponent));
}

void cop_meter_store(const CopCpuMeter *meter, CopWorker *worker, gint64 position, gint32 a,
                     gint32 b, double value)
{
    const CopCloud *cloud = meter->cloud;
    long double distance = value < cloud->floor   ? cloud->settle(cloud, a, b)
                           : cloud->exponent == 0 ? value
                                                  : ldexpl(value, cloud->exponent);
    worker->tally.underflows += distance > 0 && distance < least_normal(meter->tiling.precision);
    if (meter->tiling.precision == COP_TYPE_F32)
        ((float *)worker->tile.values)[position] = (float)distance;
    else
        ((double *)worker->tile.values)[position] = (double)distance;
}

/* Hands out aligned parts of one allocation, or without one only adds up their sizes. */
typedef struct {
    char *start;
    gint64 used;
} Arena;

static void *take(Arena *arena, gint64 count, gsize size)
{
    gint64 offset = arena->used;
    arena->used += (count * (gint64)size + COP_CACHE_LINE - 1) / COP_CACHE_LINE * COP_CACHE_LINE;
    return arena->start != NULL ? arena->start + offset : NULL;
}

/* Returns the bytes that the worker needs; its memory may be NULL. */
static gint64 lay_out(CopWorker *worker, const CopMeasure *measure, const CopTiling *tiling)
{
    char *memory = worker->memory;
    Arena arena = {memory != NULL ? memory + -(guintptr)memory % COP_CACHE_LINE : NULL, 0};
    const gint64 block = tiling->block, padded = block + COP_PRODUCT_PADDING;
    const gsize size = cop_type_size(tiling->precision);
    const gboolean multiplies = cop_measure_suits_products(measure);
    CopProductOutput *outputs[] = {&worker->tile, &worker->group};
    for (int i = 0; i < (multiplies ? 2 : 1); i++) {
        outputs[i]->offsets = take(&arena, block, sizeof(gint64));
        outputs[i]->starts = take(&arena, block, sizeof(gint32));
    }
    if (!multiplies)
        return arena.used + COP_CACHE_LINE;

    const gint32 depth = cop_products_depth(measure, tiling);
    for (int i = 0; i < 2; i++) {
        outputs[i]->words = padded / 64 + 1;
        outputs[i]->doubts = take(&arena, block * outputs[i]->words, sizeof(guint64));
        worker->points[i] = take(&arena, padded, sizeof(gint32));
        worker->norms[i] = take(&arena, padded, sizeof(double));
        worker->panels[i] = take(&arena, padded * depth, size);
    }
    worker->centre = take(&arena, measure->dimensions, sizeof(double));
    worker->sums = take(&arena, padded * padded, size);
    worker->group.values = take(&arena, block * block, size);
    return arena.used + COP_CACHE_LINE;
}

double cop_cpu_meter_bytes(const CopMeasure *measure, double count, const CopTiling *tiling,
                           int threads)
{
    CopWorker worker = {0};
    double workers = threads * (double)(sizeof worker + lay_out(&worker, measure, tiling));
    if (cop_measure_suits_products(measure))
        return workers + cop_products_bytes(measure, count, tiling);
    return workers + count * sizeof(double *) + cop_tiles_bytes(measure, count, threads);
}

static gboolean init_workers(CopCpuMeter *meter, GError **error)
{
    for (int i = 0; i < meter->context->threads; i++) {
        CopWorker *worker = &meter->workers[i];
        worker->memory =
            cop_alloc(lay_out(worker, &meter->cloud->measure, &meter->tiling), 1, error);
        if (worker->memory == NULL)
            return FALSE;
        lay_out(worker, &meter->cloud->measure, &meter->tiling);
    }
    return TRUE;
}

static gboolean init_differences(CopCpuMeter *meter, GError **error)
{
    const CopCloud *cloud = meter->cloud;
    meter->rows = cop_new(const double *, cloud->count, error);
    if (meter->rows == NULL)
        return FALSE;
    for (gint64 i = 0; i < cloud->count; i++)
        meter->rows[i] = (const double *)cloud->values + i * cloud->measure.dimensions;
    CopPoints points = {cloud->measure, cloud->count, meter->rows};
    return cop_tiles_init(&meter->tiles, &points, meter->context, error);
}

static void free_meter(CopMeter *base)
{
    CopCpuMeter *meter = (CopCpuMeter *)base;
    for (int i = 0; i < meter->context->threads; i++)
        g_free(meter->workers[i].memory);
    cop_tiles_clear(&meter->tiles);
    g_free(meter->workers);
    g_free(meter->rows);
    g_free(meter->centre);
    g_free(meter->norms);
    g_free(meter->panel_memory);
    g_free(meter);
}

CopMeter *cop_cpu_meter_new(const CopCloud *cloud, const CopTiling *tiling, CopContext *context,
                            GError **error)
{
    CopCpuMeter *meter = g_new(CopCpuMeter, 1);
    *meter = (CopCpuMeter){
        .meter = {cop_cpu_meter_fill, free_meter},
        .cloud = cloud,
        .tiling = *tiling,
        .context = context,
        .kernels = &cop_cpu_kernels(context)->stored[tiling->precision],
        .input = &cop_cpu_kernels(context)->stored[cloud->type],
        .workers = g_new0(CopWorker, context->threads),
    };
    if (init_workers(meter, error) &&
        (cop_measure_suits_products(&cloud->measure) ? cop_products_init(meter, error)
                                                     : init_differences(meter, error)))
        return &meter->meter;
    free_meter(&meter->meter);
    return NULL;
}
