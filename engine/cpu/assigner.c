/* Nearest centres, exactly, with little arithmetic.
 *
 * A point keeps its margin: how much nearer its centre is than any other. It is looked at again
 * only once the centres' moves may have used that up (Hamerly 2010). Such points are grouped by
 * their old centre and measured as steps from it in f32, so the error follows the size of a cluster
 * and not its place; and only against centres within twice their distance (Elkan 2003). Where the
 * error bound leaves the winner in doubt, f64 decides. */
#include "core/memory.h"
#include "cpu/centres.h"
#include <math.h>
#include <omp.h>
#include <string.h>

#define LEAST_CHUNK 8192
#define CHUNK_FOR_A_CENTRE 1024
#define LARGEST_SLICE 1024
#define MOST_PREFETCHED 128 /* values of a point */
#define LINE_VALUES 8

/* One thread's view of the centres from the one that its present points had. */
typedef struct {
    gint32 origin;
    float *gaps;    /* by centre: a lower bound on its distance from the origin */
    float *lengths; /* by centre: its step's squared length; negative until the step is made */
    float *steps;
    CopRankCentre *candidates;
    gint32 *candidate_ids, candidate_count;
    float reach, beyond; /* the candidates lie within the first, the others past the second */
    CopRankBlock block;
    const void *lines[COP_RANK_LANES * (MOST_PREFETCHED / LINE_VALUES + 1)]; /* of the next block */
} Worker;

typedef struct {
    CopAssigner assigner;
    CopRows points;
    gint32 k;
    CopContext *context;
    const CopKernels *kernels;
    double scale; /* makes every step shorter than 1 in each column */
    float error_rate, underflow;

    gboolean has_centres;
    double *centres;
    double *drifts; /* by centre: how much of its points' margins may be gone, since the start */
    float *drift_bounds;
    gint32 *nearest;
    float *margins; /* each with the drift at the time that it was measured */

    gint64 chunk, slice; /* points are grouped within a chunk, and dealt out in slices */
    gint32 *order, *doubted_counts, *group_starts;
    Worker *workers;
} Assigner;

static double exact_gap(const Assigner *self, const double *point, gint32 centre)
{
    gint64 dimensions = self->points.dimensions;
    return self->kernels->arithmetic.squared_gap(point, NULL, self->centres + centre * dimensions,
                                                 NULL, dimensions);
}

static void move_centres(Assigner *self, const double *centres)
{
    gint64 dimensions = self->points.dimensions;
    double largest = 0, second = 0;
    gint32 furthest = 0;
    for (gint32 c = 0; self->has_centres && c < self->k; c++) {
        double move = sqrt(exact_gap(self, centres + c * dimensions, c)) * self->scale * (1 + 1e-6);
        self->drifts[c] += move;
        second = fmax(second, fmin(largest, move));
        furthest = move > largest ? c : furthest;
        largest = fmax(largest, move);
    }
    for (gint32 c = 0; c < self->k; c++) {
        self->drifts[c] += c == furthest ? second : largest;
        self->drift_bounds[c] = nextafterf((float)self->drifts[c], INFINITY);
    }
    memcpy(self->centres, centres, (gsize)(self->k * dimensions) * sizeof *centres);
    self->has_centres = TRUE;
}

/* Puts the chunk's points whose margin may be gone in `order`, by their centre. */
static void group_doubted(Assigner *self, gint64 chunk)
{
    gint64 first = chunk * self->chunk, end = MIN(first + self->chunk, self->points.count);
    gint32 *starts = self->group_starts + chunk * (self->k + 1), *order = self->order + first;
    gint32 *doubted = order + self->points.count, count = 0;
    const gint32 *nearest = self->nearest;
    for (gint64 i = first; i < end; i++) {
        doubted[count] = (gint32)i;
        count += self->margins[i] <= self->drift_bounds[nearest[i]];
    }
    memset(starts, 0, (gsize)(self->k + 1) * sizeof *starts);
    for (gint32 i = 0; i < count; i++)
        starts[nearest[doubted[i]] + 1]++;
    for (gint32 c = 0; c < self->k; c++)
        starts[c + 1] += starts[c];
    for (gint32 i = 0; i < count; i++)
        order[starts[nearest[doubted[i]]]++] = doubted[i];
    self->doubted_counts[chunk] = count;
}

static void look_from(const Assigner *self, Worker *worker, gint32 origin)
{
    const double *point = self->centres + origin * self->points.dimensions;
    worker->origin = origin;
    worker->reach = worker->beyond = -1;
    for (gint32 c = 0; c < self->k; c++) {
        worker->gaps[c] = (float)(sqrt(exact_gap(self, point, c)) * self->scale * (1 - 1e-6));
        worker->lengths[c] = -1;
    }
}

static CopRankCentre make_candidate(const Assigner *self, Worker *worker, gint32 centre)
{
    gint64 dimensions = self->points.dimensions;
    float *step = worker->steps + centre * dimensions;
    if (worker->lengths[centre] < 0) {
        const double *to = self->centres + centre * dimensions;
        const double *from = self->centres + worker->origin * dimensions;
        for (gint64 k = 0; k < dimensions; k++)
            step[k] = (float)((to[k] - from[k]) * self->scale);
        worker->lengths[centre] =
            (float)(exact_gap(self, from, centre) * self->scale * self->scale);
    }
    return (CopRankCentre){step, (0.5f - self->error_rate) * worker->lengths[centre]};
}

static void choose_candidates(const Assigner *self, Worker *worker, float reach)
{
    if (reach < worker->beyond && reach >= 0.8f * worker->reach)
        return;
    worker->candidate_count = 0;
    worker->reach = reach;
    float beyond = INFINITY;
    for (gint32 c = 0; c < self->k; c++) {
        if (worker->gaps[c] > reach) {
            beyond = MIN(beyond, worker->gaps[c]);
        } else if (c != worker->origin) {
            worker->candidates[worker->candidate_count] = make_candidate(self, worker, c);
            worker->candidate_ids[worker->candidate_count++] = c;
        }
    }
    worker->beyond = beyond;
}

static gint32 decide_exactly(const Assigner *self, const Worker *worker, const double *point)
{
    gint32 nearest = worker->origin;
    double least = exact_gap(self, point, nearest);
    for (gint32 i = 0; i < worker->candidate_count; i++) {
        gint32 centre = worker->candidate_ids[i];
        double gap = exact_gap(self, point, centre);
        if (gap < least || (gap == least && centre < nearest)) {
            least = gap;
            nearest = centre;
        }
    }
    return nearest;
}

/* 0 for a negative value, and with no branch, so that loops over it become vector code. */
static inline float root_of_positive(float value)
{
    return sqrtf((value + fabsf(value)) / 2);
}

/* With r the error rate, a squared distance lies between (1 - 2r) |y|^2 + 2 score and that plus
 * 4r (|y|^2 + |c|^2). A winner is no further than the origin, so its |c|^2 is at most 4 |y|^2, and
 * twice that allows for any error rate at which the margins are used. */
static void find_margins(const Assigner *self, const Worker *worker, float *restrict margins)
{
    const CopRankBlock *block = &worker->block;
    float rate = self->error_rate, underflow = self->underflow, beyond = worker->beyond;
    for (int lane = 0; lane < COP_RANK_LANES; lane++) {
        float square = block->squares[lane], floor = (1 - 2 * rate) * square;
        float upper = floor + 2 * block->best[lane] + 36 * rate * square + underflow;
        float lower = floor + 2 * block->second[lane] - underflow;
        float rival = root_of_positive(lower);
        float outsider = beyond - sqrtf((1 + rate) * square + underflow);
        margins[lane] = MIN(rival, outsider) * (1 - rate) - root_of_positive(upper);
    }
}

static void assign_block(const Assigner *self, Worker *worker, const gint32 *ids, int count)
{
    CopRankBlock *block = &worker->block;
    const double *points[COP_RANK_LANES];
    for (int lane = 0; lane < COP_RANK_LANES; lane++)
        points[lane] = cop_rows_at(&self->points, ids[MIN(lane, count - 1)]);
    self->kernels->load_block(block, points, self->centres + worker->origin * block->dimensions,
                              self->scale);
    float widest = 0;
    for (int lane = 0; lane < count; lane++)
        widest = MAX(widest, block->squares[lane]);
    gboolean is_filtered = self->error_rate < 0.01f;
    choose_candidates(self, worker,
                      is_filtered ? 2.05f * sqrtf(widest + self->underflow) : INFINITY);
    self->kernels->rank_centres(block, worker->candidates, worker->candidate_count);
    while (block->wanted != block->wanted_end)
        __builtin_prefetch(*block->wanted++);

    float margins[COP_RANK_LANES];
    find_margins(self, worker, margins);
    for (int lane = 0; lane < count; lane++) {
        gboolean is_sure = is_filtered && margins[lane] > 0;
        gint32 nearest = is_sure ? worker->candidate_ids[block->winner[lane]]
                                 : decide_exactly(self, worker, points[lane]);
        self->nearest[ids[lane]] = nearest;
        self->margins[ids[lane]] =
            is_sure ? (float)((margins[lane] + self->drifts[nearest]) * (1 - 2e-7)) : 0;
    }
}

static void want_points(const Assigner *self, Worker *worker, const gint32 *ids, gint64 count)
{
    const gint64 length = MIN(self->points.dimensions, MOST_PREFETCHED);
    const void **line = worker->lines;
    for (gint64 i = 0; i < count; i++) {
        const double *point = cop_rows_at(&self->points, ids[i]);
        for (gint64 k = 0; k < length; k += LINE_VALUES)
            *line++ = point + k;
        *line++ = point + length - 1;
    }
    worker->block.wanted = worker->lines;
    worker->block.wanted_end = line;
}

static void assign_slice(const Assigner *self, Worker *worker, gint64 first)
{
    gint64 chunk = first / self->chunk;
    gint64 end = MIN(first + self->slice, chunk * self->chunk + self->doubted_counts[chunk]);
    while (first < end && !cop_context_is_cancelled(self->context)) {
        const gint32 *ids = self->order + first;
        gint32 origin = self->nearest[ids[0]];
        gint64 group_end = chunk * self->chunk + self->group_starts[chunk * (self->k + 1) + origin];
        int count = (int)MIN(COP_RANK_LANES, MIN(end, group_end) - first);
        first += count;
        want_points(self, worker, ids + count, MIN(COP_RANK_LANES, end - first));
        if (origin != worker->origin)
            look_from(self, worker, origin);
        worker->candidate_ids[-1] = origin;
        assign_block(self, worker, ids, count);
    }
}

static gboolean assign(CopAssigner *assigner, const double *centres, GError **error)
{
    Assigner *self = (Assigner *)assigner;
    gint64 count = self->points.count;
    move_centres(self, centres);
#pragma omp parallel num_threads(self->context->threads) if (count * self->points.dimensions >     \
                                                             1 << 14)
    {
        Worker *worker = &self->workers[omp_get_thread_num()];
        worker->origin = -1;
#pragma omp for schedule(static)
        for (gint64 chunk = 0; chunk < (count + self->chunk - 1) / self->chunk; chunk++)
            group_doubted(self, chunk);
#pragma omp for schedule(dynamic) nowait
        for (gint64 first = 0; first < count; first += self->slice)
            assign_slice(self, worker, first);
    }
    return cop_context_continue(self->context, error);
}

static void free_assigner(CopAssigner *assigner)
{
    Assigner *self = (Assigner *)assigner;
    for (int t = 0; t < self->context->threads; t++) {
        g_free(self->workers[t].gaps);
        g_free(self->workers[t].candidates);
    }
    g_free(self->workers);
    g_free(self->centres);
    g_free(self->drifts);
    g_free(self->drift_bounds);
    g_free(self->nearest);
    g_free(self->margins);
    g_free(self->order);
    g_free(self->doubted_counts);
    g_free(self->group_starts);
    g_free(self);
}

static gboolean init_worker(Worker *worker, gint64 k, gint64 dimensions, GError **error)
{
    const gsize alignment = 64;
    worker->gaps = cop_new(float, 2 * k + (k + COP_RANK_LANES) * dimensions + alignment, error);
    worker->candidates = cop_alloc(k + 1, sizeof(CopRankCentre) + sizeof(gint32), error);
    if (worker->gaps == NULL || worker->candidates == NULL)
        return FALSE;
    worker->lengths = worker->gaps + k;
    worker->steps = worker->lengths + k;
    worker->candidate_ids = (gint32 *)(worker->candidates + k) + 1; /* the origin's is at -1 */
    float *spare = worker->steps + k * dimensions;
    worker->block.steps = spare + (alignment - (guintptr)spare % alignment) / sizeof(float);
    worker->block.dimensions = dimensions;
    return TRUE;
}

static gboolean allocate(Assigner *self, GError **error)
{
    gint64 count = self->points.count, chunks = (count + self->chunk - 1) / self->chunk;
    self->centres = cop_new(double, self->k * self->points.dimensions, error);
    self->drifts = cop_new(double, self->k, error);
    self->drift_bounds = cop_new(float, self->k, error);
    self->assigner.nearest = self->nearest = cop_new(gint32, count, error);
    self->margins = cop_new(float, count, error);
    self->order = cop_new(gint32, 2 * count, error);
    self->doubted_counts = cop_new(gint32, chunks, error);
    self->group_starts = cop_new(gint32, chunks * (self->k + 1), error);
    gboolean ok = self->centres && self->drifts && self->drift_bounds && self->nearest &&
                  self->margins && self->order && self->doubted_counts && self->group_starts;
    for (int t = 0; ok && t < self->context->threads; t++)
        ok = init_worker(&self->workers[t], self->k, self->points.dimensions, error);
    return ok;
}

CopAssigner *cop_cpu_assigner_new(const CopRows *points, gint32 k, double span, CopContext *context,
                                  GError **error)
{
    double scale = isnormal(span) ? ldexp(1, -ilogb(span) - 1) : 1;
    if (cop_dense_assigner_suits((double)points->dimensions, k))
        return cop_dense_assigner_new(points, k, scale, context, error);
    gint64 slice = LARGEST_SLICE;
    while (slice > COP_RANK_LANES && slice * 8 * context->threads > points->count)
        slice /= 2;
    Assigner *self = g_new(Assigner, 1);
    *self = (Assigner){
        .assigner = {.assign = assign, .free = free_assigner},
        .points = *points,
        .k = k,
        .context = context,
        .kernels = cop_cpu_kernels(context),
        .scale = scale,
        .error_rate = cop_rank_error_rate(points->dimensions),
        .underflow = cop_rank_underflow(points->dimensions),
        .chunk = MAX(LEAST_CHUNK, (gint64)k * CHUNK_FOR_A_CENTRE),
        .slice = slice,
        .workers = g_new0(Worker, context->threads),
    };
    g_autoptr(CopAssigner) assigner = &self->assigner;
    return allocate(self, error) ? g_steal_pointer(&assigner) : NULL;
}

double cop_cpu_assigner_bytes(double count, double dimensions, double k, int threads)
{
    if (cop_dense_assigner_suits(dimensions, k))
        return (count + COP_RANK_LANES) * (dimensions + 2) * sizeof(float);
    double worker = (k + COP_RANK_LANES) * (dimensions * sizeof(float) + 32);
    return count * 17 + k * (dimensions + 2) * sizeof(double) + worker * threads;
}
