#include "ui/scene/pop/replay.h"

#include "core/memory.h"
#include <math.h>

static gboolean is_single_linkage(const CopResult *result, CopAxis axis)
{
    const CopJob *job = cop_result_get_job(result);
    const char *own = axis == COP_AXIS_COLUMNS ? cop_job_get(job, "column-linkage") : NULL;
    return g_strcmp0(own ? own : cop_job_get(job, "linkage"), "single") == 0;
}

static void measure_extent(CopReplay *replay)
{
    CopSpan *extent = replay->extent;
    extent[0] = extent[1] = (CopSpan){INFINITY, -INFINITY};
    for (gint64 i = 0; i < replay->record.point_count; i++) {
        CopPopPoint point = replay->record.points[i];
        extent[0] = (CopSpan){fmin(extent[0].from, point.x), fmax(extent[0].to, point.x)};
        extent[1] = (CopSpan){fmin(extent[1].from, point.y), fmax(extent[1].to, point.y)};
    }
}

static gboolean index_phases(CopReplay *replay, GError **error)
{
    const CopPopRecord *record = &replay->record;
    replay->indexes = cop_new(CopCellIndex *, record->phase_count, error);
    for (gint64 i = 0; replay->indexes && i < record->phase_count; i++) {
        const CopPopPhase *phase = &record->phases[i];
        replay->indexes[i] = cop_cell_index_new(record->cells + (gint64)phase->first_cell,
                                                (gint64)phase->cells, phase->delta / 2, error);
        if (!replay->indexes[i])
            return FALSE;
    }
    return replay->indexes != NULL;
}

CopReplay *cop_replay_new(CopResult *result, GError **error)
{
    g_autoptr(CopReplay) replay = g_new0(CopReplay, 1);
    const CopPopRecord *record = &replay->record;
    replay->result = cop_result_ref(result);
    if (!cop_result_get_pop_record(result, &replay->record) || record->phase_count == 0) {
        g_set_error(error, COP_ERROR, COP_ERROR_USAGE, "this result has no cells");
        return NULL;
    }
    replay->holds_rows = is_single_linkage(result, record->axis);
    measure_extent(replay);
    replay->members = cop_new(CopMember, record->point_count, error);
    replay->loads = cop_new(CopLoad, record->cell_count, error);
    if (!replay->members || !replay->loads || !index_phases(replay, error))
        return NULL;

    CopTree tree;
    if (!cop_result_get_tree(result, record->axis, &tree)) {
        cop_replay_seek(replay, record->merge_count);
        return g_steal_pointer(&replay);
    }
    cop_replay_seek_phase(replay, 0);
    replay->dendrogram = cop_dendrogram_new(&tree, error);
    return replay->dendrogram ? g_steal_pointer(&replay) : NULL;
}

void cop_replay_free(CopReplay *replay)
{
    for (gint64 i = 0; replay->indexes && i < replay->record.phase_count; i++)
        g_clear_pointer(&replay->indexes[i], cop_cell_index_free);
    g_free((gpointer)replay->indexes);
    g_clear_pointer(&replay->dendrogram, cop_dendrogram_free);
    g_free(replay->members);
    g_free(replay->loads);
    cop_result_unref(replay->result);
    g_free(replay);
}

static void make_merges(CopReplay *replay)
{
    const CopPopRecord *record = &replay->record;
    for (gint64 i = 0; i < record->point_count; i++)
        replay->members[i] = (CopMember){record->points[i], 1};
    for (gint64 i = 0; i < replay->step; i++) {
        const CopPopMerge *merge = &record->merges[i];
        if (replay->holds_rows && merge->cell >= 0)
            continue;
        replay->members[(gint64)MIN(merge->first, merge->second)].point = merge->point;
        replay->members[(gint64)MAX(merge->first, merge->second)].cells = 0;
    }
}

static void count_member(CopReplay *replay, CopMember *member)
{
    gint64 n_near, holders = 0;
    double reach = replay->delta / 2;
    const gint64 *near =
        cop_cell_index_get_near(replay->indexes[replay->phase], member->point, &n_near);
    for (gint64 i = 0; i < n_near; i++) {
        gboolean holds = cop_cell_holds(&replay->cells[near[i]], reach, member->point);
        replay->loads[near[i]].held += holds;
        holders += holds;
    }
    for (gint64 i = 0; holders > 1 && i < n_near; i++)
        replay->loads[near[i]].shared +=
            cop_cell_holds(&replay->cells[near[i]], reach, member->point);
    member->cells = MAX(holders, 1);
    replay->n_shared += holders > 1;
}

static void go_to(CopReplay *replay, gint64 phase, gint64 step)
{
    const CopPopRecord *record = &replay->record;
    replay->step = CLAMP(step, 0, record->merge_count);
    replay->phase = phase;
    replay->delta = record->phases[phase].delta;
    replay->cells = record->cells + (gint64)record->phases[phase].first_cell;
    replay->n_cells = (gint64)record->phases[phase].cells;
    replay->n_shared = 0;
    memset(replay->loads, 0, replay->n_cells * sizeof *replay->loads);
    make_merges(replay);
    for (gint64 i = 0; i < record->point_count; i++)
        if (replay->members[i].cells > 0)
            count_member(replay, &replay->members[i]);
    replay->greatest_load = 1;
    for (gint64 i = 0; i < replay->n_cells; i++)
        replay->greatest_load =
            fmax(replay->greatest_load, fmax(replay->cells[i].load, (double)replay->loads[i].held));
}

void cop_replay_seek(CopReplay *replay, gint64 step)
{
    gint64 phase = replay->record.phase_count - 1;
    while (phase > 0 && replay->record.phases[phase].first_merge > (double)step)
        phase--;
    go_to(replay, phase, step);
}

void cop_replay_seek_phase(CopReplay *replay, gint64 phase)
{
    phase = CLAMP(phase, 0, replay->record.phase_count - 1);
    go_to(replay, phase, (gint64)replay->record.phases[phase].first_merge);
}

void cop_replay_skip(CopReplay *replay, int direction)
{
    gint64 phase = replay->phase + direction;
    if (direction < 0 && (double)replay->step > replay->record.phases[replay->phase].first_merge)
        phase++;
    if (phase < 0 || phase == replay->record.phase_count)
        go_to(replay, replay->phase, phase < 0 ? 0 : replay->record.merge_count);
    else
        cop_replay_seek_phase(replay, phase);
}

double cop_replay_step_to_time(const CopReplay *replay, gint64 step)
{
    double count = (double)replay->record.point_count;
    return count > 1 ? 1 - log(count - (double)step) / log(count) : 1;
}

gint64 cop_replay_time_to_step(const CopReplay *replay, double time)
{
    gint64 count = replay->record.point_count;
    return count - llround(pow((double)count, 1 - CLAMP(time, 0, 1)));
}

static CopSpan shrink(CopSpan side, CopSpan extent, double reach)
{
    return (CopSpan){side.from > extent.from ? side.from + reach : side.from,
                     side.to < extent.to ? side.to - reach : side.to};
}

void cop_replay_get_core(const CopReplay *replay, gint64 cell, CopSpan core[2])
{
    const CopPopCell *box = &replay->cells[cell];
    double reach = replay->n_cells > 1 ? replay->delta / 2 : 0;
    core[0] = shrink((CopSpan){box->left, box->right}, replay->extent[0], reach);
    core[1] = shrink((CopSpan){box->bottom, box->top}, replay->extent[1], reach);
}

gint64 cop_replay_find_cell(const CopReplay *replay, CopPopPoint point)
{
    gint64 count;
    const gint64 *near = cop_cell_index_get_near(replay->indexes[replay->phase], point, &count);
    for (gint64 i = 0; i < count; i++)
        if (cop_cell_holds(&replay->cells[near[i]], 0, point))
            return near[i];
    return -1;
}
