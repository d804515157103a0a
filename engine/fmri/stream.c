#include "fmri/stream.h"

#include "core/memory.h"
#include <omp.h>

enum {
    MOST_IN_A_BATCH = 16, /* volumes: a cache line of each row */
    BATCH_BYTES = 40 << 20,
    SLAB = 256, /* voxels */
};

typedef struct {
    const CopNiftiHeader *header;
    const char *stored;
    gint64 volume_bytes;
    gint64 first_scan, scans;
} Batch;

static gint64 size_batch(const CopNiftiHeader *header)
{
    const gint64 fitting = BATCH_BYTES / (cop_space_count(&header->space) * header->type->size);
    return CLAMP(fitting, 1, MIN(MOST_IN_A_BATCH, header->volumes));
}

/* The doubles for a batch's smoothed voxels, followed by each thread's scratch. */
static gint64 count_smoothing(gint64 batch, gint64 rows, const CopSmoother *smoother, int threads)
{
    return smoother ? batch * rows + MIN(batch, threads) * cop_smoother_count_scratch(smoother) : 0;
}

double cop_pass_estimate(const CopNiftiHeader *header, gint64 rows, const CopSmoother *smoother,
                         int threads)
{
    const gint64 batch = size_batch(header);
    return (double)(batch * cop_space_count(&header->space) * header->type->size) +
           (double)count_smoothing(batch, rows, smoother, threads) * sizeof(double);
}

static gint64 find_first_row(const CopPass *pass, gint64 position)
{
    gint64 low = 0, high = pass->series->rows;
    while (low < high) {
        const gint64 middle = low + (high - low) / 2;
        if (pass->voxels[middle] < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void note_variation(const CopPass *pass, gint64 scan, gint64 start, gint64 count,
                           const double *values)
{
    if (scan == 0)
        memcpy(pass->first_values + start, values, count * sizeof *values);
    for (gint64 i = 0; i < count; i++)
        pass->varies[start + i] |= values[i] != pass->first_values[start + i];
}

/* The values of one row's scans lie `stride` apart. */
static void store_scans(const CopSeries *series, const Batch *batch, gint64 row,
                        const double *values, gint64 stride)
{
    for (gint64 scan = 0; scan < batch->scans; scan++)
        cop_series_set(series, row, batch->first_scan + scan, values[scan * stride]);
}

static void take_slab(const CopPass *pass, const Batch *batch, gint64 start, gint64 count)
{
    double values[MOST_IN_A_BATCH][SLAB];
    double *restrict sums = pass->sums + start;
    for (gint64 scan = 0; scan < batch->scans; scan++) {
        const char *volume = batch->stored + scan * batch->volume_bytes;
        cop_nifti_decode(batch->header, volume + start * batch->header->type->size, count,
                         values[scan]);
        for (gint64 i = 0; i < count; i++)
            sums[i] += values[scan][i];
        if (pass->varies)
            note_variation(pass, batch->first_scan + scan, start, count, values[scan]);
    }
    if (!pass->series || pass->smoother)
        return;
    const CopSeries series = *pass->series;
    for (gint64 row = find_first_row(pass, start);
         row < series.rows && pass->voxels[row] < start + count; row++)
        store_scans(&series, batch, row, (double *)values + pass->voxels[row] - start, SLAB);
}

static void smooth_batch(const CopPass *pass, const Batch *batch, double *smoothed, int threads)
{
    const CopSeries series = *pass->series;
    double *scratch = smoothed + batch->scans * series.rows;
#pragma omp parallel num_threads(MIN(threads, batch->scans))
    {
        double *own = scratch + omp_get_thread_num() * cop_smoother_count_scratch(pass->smoother);
#pragma omp for schedule(dynamic)
        for (gint64 scan = 0; scan < batch->scans; scan++)
            cop_smoother_apply(pass->smoother, batch->header,
                               batch->stored + scan * batch->volume_bytes, own,
                               smoothed + scan * series.rows);
#pragma omp for
        for (gint64 row = 0; row < series.rows; row++)
            store_scans(&series, batch, row, smoothed + row, series.rows);
    }
}

gboolean cop_pass_run(const CopPass *pass, CopImage *image, gint64 dropped, CopContext *context,
                      GError **error)
{
    const CopNiftiHeader *header = &image->header;
    const gint64 size = size_batch(header), positions = cop_space_count(&header->space);
    const gint64 scans = header->volumes - dropped, rows = pass->series ? pass->series->rows : 0;
    g_autofree char *stored = cop_alloc(size, image->volume_bytes, error);
    g_autofree double *smoothed =
        cop_new(double, count_smoothing(size, rows, pass->smoother, context->threads), error);
    if (!stored || !smoothed || !cop_image_skip(image, dropped, error))
        return FALSE;

    for (gint64 first = 0; first < scans; first += size) {
        const Batch batch = {header, stored, image->volume_bytes, first, MIN(size, scans - first)};
        if (!cop_image_read(image, stored, batch.scans, error))
            return FALSE;
#pragma omp parallel for num_threads(context->threads) schedule(dynamic, 64)
        for (gint64 start = 0; start < positions; start += SLAB)
            take_slab(pass, &batch, start, MIN(SLAB, positions - start));
        if (pass->smoother)
            smooth_batch(pass, &batch, smoothed, context->threads);
    }
    return cop_image_finish(image, error);
}
