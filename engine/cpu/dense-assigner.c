/* Nearest centres when they are few and short. Ranking them all for every point, from a copy in f32
 * that is read in order, then costs less than finding out which points could be skipped. Where the
 * error bound leaves the winner in doubt, f64 decides. */
#include "core/memory.h"
#include "cpu/centres.h"
#include <math.h>

#define BLOCKS_BETWEEN_CHECKS 256

typedef struct {
    CopAssigner assigner;
    CopRows points;
    gint32 k;
    CopContext *context;
    const CopKernels *kernels;
    double scale;
    gint64 block_count;
    float *blocks; /* each: the steps from the origin, then their squared lengths */
    gint32 *nearest;

    gboolean is_loaded;
    double origin[COP_DENSE_MOST_WORK];
    float steps[COP_DENSE_MOST_WORK];
    CopRankCentre centres[COP_DENSE_MOST_WORK];
    float longest; /* of the centres' steps, squared */
} Assigner;

static CopRankBlock block_at(const Assigner *self, gint64 index)
{
    gint64 dimensions = self->points.dimensions;
    return (CopRankBlock){self->blocks + index * (dimensions + 1) * COP_RANK_LANES, dimensions,
                          .origin_score = INFINITY};
}

static float *squares_of(const CopRankBlock *block)
{
    return block->steps + block->dimensions * COP_RANK_LANES;
}

static void load_block(const Assigner *self, gint64 index, CopRankBlock *block)
{
    const double *points[COP_RANK_LANES];
    for (int lane = 0; lane < COP_RANK_LANES; lane++)
        points[lane] =
            cop_rows_at(&self->points, MIN(index * COP_RANK_LANES + lane, self->points.count - 1));
    self->kernels->load_block(block, points, self->origin, self->scale);
    for (int lane = 0; lane < COP_RANK_LANES; lane++)
        squares_of(block)[lane] = block->squares[lane];
}

static void load_centres(Assigner *self, const double *centres)
{
    gint64 dimensions = self->points.dimensions;
    for (gint64 i = 0; !self->is_loaded && i < self->k * dimensions; i++)
        self->origin[i % dimensions] += centres[i] / self->k;
    self->longest = 0;
    for (gint32 c = 0; c < self->k; c++) {
        double square = 0;
        for (gint64 k = 0; k < dimensions; k++) {
            double step = (centres[c * dimensions + k] - self->origin[k]) * self->scale;
            self->steps[c * dimensions + k] = (float)step;
            square += step * step;
        }
        self->centres[c] = (CopRankCentre){self->steps + c * dimensions, (float)(square / 2)};
        self->longest = MAX(self->longest, (float)square);
    }
}

static gint32 decide_exactly(const Assigner *self, const double *centres, gint64 point)
{
    gint64 dimensions = self->points.dimensions;
    gint32 nearest = 0;
    double least = INFINITY;
    for (gint32 c = 0; c < self->k; c++) {
        double gap = self->kernels->arithmetic.squared_gap(
            cop_rows_at(&self->points, point), NULL, centres + c * dimensions, NULL, dimensions);
        nearest = gap < least ? c : nearest;
        least = MIN(least, gap);
    }
    return nearest;
}

/* With r the error rate, each score is within r (|y|^2 + |c|^2) of the truth. */
static void assign_block(const Assigner *self, const double *centres, gint64 index,
                         CopRankBlock *block)
{
    float rate = cop_rank_error_rate(block->dimensions),
          underflow = cop_rank_underflow(block->dimensions);
    const float *squares = squares_of(block);
    gint32 *nearest = self->nearest + index * COP_RANK_LANES, doubts = 0;
    self->kernels->rank_centres(block, self->centres, self->k);
    for (int lane = 0; lane < COP_RANK_LANES; lane++) {
        float slack = 2 * rate * (squares[lane] + self->longest) + underflow;
        nearest[lane] = block->winner[lane] | -(block->second[lane] - block->best[lane] <= slack);
        doubts |= nearest[lane];
    }
    for (int lane = 0; doubts < 0 && lane < COP_RANK_LANES; lane++)
        if (nearest[lane] < 0 && index * COP_RANK_LANES + lane < self->points.count)
            nearest[lane] = decide_exactly(self, centres, index * COP_RANK_LANES + lane);
}

static gboolean assign(CopAssigner *assigner, const double *centres, GError **error)
{
    Assigner *self = (Assigner *)assigner;
    load_centres(self, centres);
#pragma omp parallel for schedule(dynamic)                                                         \
    num_threads(self->context->threads) if (self->block_count > BLOCKS_BETWEEN_CHECKS)
    for (gint64 first = 0; first < self->block_count; first += BLOCKS_BETWEEN_CHECKS) {
        if (cop_context_is_cancelled(self->context))
            continue;
        CopRankBlock block = block_at(self, first);
        for (gint64 index = first; index < MIN(first + BLOCKS_BETWEEN_CHECKS, self->block_count);
             index++) {
            if (!self->is_loaded)
                load_block(self, index, &block);
            assign_block(self, centres, index, &block);
            block.steps = squares_of(&block) + COP_RANK_LANES;
        }
    }
    self->is_loaded = TRUE;
    return cop_context_continue(self->context, error);
}

static void free_assigner(CopAssigner *assigner)
{
    Assigner *self = (Assigner *)assigner;
    g_free(self->blocks);
    g_free(self->nearest);
    g_free(self);
}

CopAssigner *cop_dense_assigner_new(const CopRows *points, gint32 k, double scale,
                                    CopContext *context, GError **error)
{
    gint64 blocks = (points->count + COP_RANK_LANES - 1) / COP_RANK_LANES;
    Assigner *self = g_new(Assigner, 1);
    *self = (Assigner){
        {.assign = assign, .free = free_assigner},
        *points,
        k,
        context,
        cop_cpu_kernels(context),
        scale,
        blocks,
        .blocks = cop_new(float, blocks *(points->dimensions + 1) * COP_RANK_LANES, error),
        .nearest = cop_new(gint32, blocks * COP_RANK_LANES, error),
    };
    self->assigner.nearest = self->nearest;
    g_autoptr(CopAssigner) assigner = &self->assigner;
    return self->blocks != NULL && self->nearest != NULL ? g_steal_pointer(&assigner) : NULL;
}
