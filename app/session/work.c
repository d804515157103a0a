#include "app/session/work.h"

#include "app/session/worker.h"

#define FRACTION_STEPS 1000

typedef struct {
    const CopWorkKind *kind;
    CopWork *work; /* NULL once that is freed */
    CopResult *result;
    gint64 cuts[2];
    gpointer data;
    GCancellable *cancellable;
    gboolean is_stopped;
    int progress; /* atomic */
} Turn;

struct CopWork {
    const CopWorkKind *kind;
    gpointer owner;
    Turn *running, *waiting;
};

static void free_turn(Turn *turn)
{
    turn->kind->free_data(turn->data);
    cop_worker_release(turn->result, (GDestroyNotify)cop_result_unref);
    g_object_unref(turn->cancellable);
    g_free(turn);
}

static void on_event(CopEvent *event, gpointer turn)
{
    if (cop_event_get_kind(event) == COP_EVENT_PROGRESS)
        g_atomic_int_set(&((Turn *)turn)->progress,
                         (int)(cop_event_get_fraction(event) * FRACTION_STEPS));
}

static void run_turn(GTask *task, gpointer source, gpointer data, GCancellable *unused)
{
    Turn *turn = data;
    GError *error = NULL;
    const CopWatch watch = {on_event, turn, turn->cancellable};
    g_autoptr(CopResult) result =
        turn->result ? cop_result_dup_with_cuts(turn->result, turn->cuts, &error) : NULL;
    if (!error && turn->kind->run(turn->data, result, &watch, &error))
        g_task_return_boolean(task, TRUE);
    else
        g_task_return_error(task, error);
}

static void start_next(CopWork *work);

static void on_turn_ended(GObject *source, GAsyncResult *task, gpointer data)
{
    Turn *turn = data;
    CopWork *work = turn->work;
    g_autoptr(GError) error = NULL;
    g_task_propagate_boolean(G_TASK(task), &error);
    if (work) {
        work->running = NULL;
        start_next(work);
    }
    if (work && !turn->is_stopped && !(error && g_cancellable_is_cancelled(turn->cancellable)))
        turn->kind->finish(work->owner, turn->data, error);
    free_turn(turn);
}

static void start_next(CopWork *work)
{
    if (work->running || !work->waiting)
        return;
    work->running = g_steal_pointer(&work->waiting);
    g_autoptr(GTask) task = g_task_new(NULL, NULL, on_turn_ended, work->running);
    g_task_set_task_data(task, work->running, NULL);
    cop_worker_run(task, run_turn);
}

void cop_work_start(CopWork *work, CopEntry *entry, gpointer data)
{
    g_clear_pointer(&work->waiting, free_turn);
    work->waiting = g_new(Turn, 1);
    *work->waiting = (Turn){
        .kind = work->kind,
        .work = work,
        .data = data,
        .cancellable = g_cancellable_new(),
    };
    if (entry) {
        CopResult *result = cop_entry_get_result(entry);
        work->waiting->result = cop_result_ref(result ? result : cop_entry_get_partial(entry));
        for (CopAxis axis = COP_AXIS_ROWS; axis <= COP_AXIS_COLUMNS; axis++)
            work->waiting->cuts[axis] = cop_entry_get_cut(entry, axis);
    }
    if (work->running)
        g_cancellable_cancel(work->running->cancellable);
    start_next(work);
}

void cop_work_stop(CopWork *work)
{
    g_clear_pointer(&work->waiting, free_turn);
    if (work->running) {
        work->running->is_stopped = TRUE;
        g_cancellable_cancel(work->running->cancellable);
    }
}

gboolean cop_work_is_busy(const CopWork *work)
{
    return work->waiting || (work->running && !work->running->is_stopped);
}

double cop_work_get_fraction(const CopWork *work)
{
    if (work->waiting || !work->running)
        return work->waiting ? 0 : 1;
    return (double)g_atomic_int_get(&work->running->progress) / FRACTION_STEPS;
}

CopWork *cop_work_new(const CopWorkKind *kind, gpointer owner)
{
    CopWork *work = g_new0(CopWork, 1);
    work->kind = kind;
    work->owner = owner;
    return work;
}

void cop_work_free(CopWork *work)
{
    cop_work_stop(work);
    if (work->running)
        work->running->work = NULL;
    g_free(work);
}
