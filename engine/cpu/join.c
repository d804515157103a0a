#include "cpu/join.h"

#include "core/memory.h"
#include "cpu/index.h"
#include <omp.h>

static void hand_over(CopHarvest *harvest)
{
    if (harvest->count > 0 && !harvest->is_stopped)
        harvest->is_stopped = !harvest->visitor->visit(harvest->visitor, harvest->thread,
                                                       harvest->hits, harvest->count);
    harvest->count = 0;
}

gboolean cop_harvest_reserve(const CopCpuJoin *join, CopHarvest *harvest, int room)
{
    if (harvest->count + room > COP_HITS_CAPACITY)
        hand_over(harvest);
    return !harvest->is_stopped;
}

static gboolean run(CopJoinIndex *index, gint64 first, gint64 step, CopVisitor *visitor,
                    gint64 *candidates, GError **error)
{
    const CopCpuJoin *join = (const CopCpuJoin *)index;
    CopContext *context = join->context;
    gsize stride = (join->scratch_bytes / 128 + 2) * 128;
    g_autofree char *scratch = cop_alloc(context->threads, stride, error);
    if (scratch == NULL)
        return FALSE;

    gint64 total = 0;
    gboolean is_stopped = FALSE;
#pragma omp parallel num_threads(context->threads) reduction(+ : total)
    {
        int thread = omp_get_thread_num();
        CopHarvest harvest = {visitor, thread, .scratch = scratch + stride * (gsize)thread};
#pragma omp for schedule(dynamic) nowait
        for (gint64 item = first; item < index->items; item += step) {
            if (g_atomic_int_get(&is_stopped) || cop_context_is_cancelled(context))
                continue;
            join->do_item(join, item, &harvest);
            if (harvest.is_stopped)
                g_atomic_int_set(&is_stopped, TRUE);
            cop_context_progress(context, (double)item / (double)index->items);
        }
        hand_over(&harvest);
        total += harvest.candidates;
    }
    *candidates += total;
    return cop_context_continue(context, error);
}

void cop_cpu_join_init(CopCpuJoin *join, const CopJoinTask *task, CopContext *context)
{
    *join = (CopCpuJoin){{.run = run}, *task, context, .kernels = cop_cpu_kernels(context)};
}

CopJoinIndex *cop_cpu_join_index_new(const CopJoinTask *task, CopContext *context, GError **error)
{
    return (task->grid != NULL ? cop_grid_join_new : cop_ball_join_new)(task, context, error);
}

double cop_cpu_join_bytes(double count, gint64 dimensions, gboolean has_grid, int threads)
{
    CopMeasure measure = {.kind = COP_MEASURE_SQUARES, .dimensions = dimensions};
    if (has_grid)
        return (count + COP_HIT_SPAN) * (double)(dimensions + 1) * sizeof(double) + threads * 1e5;
    return cop_ball_tree_bytes(&measure, count, threads) + count * (sizeof(CopSite) + 8);
}
