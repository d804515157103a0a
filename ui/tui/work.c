#include "ui/tui/work.h"

#include "app/session/describe.h"
#include "app/session/worker.h"

#define MESSAGE_WIDTH 60

typedef struct {
    const TuiWorkClass *class;
    gpointer request;
} Order;

static void free_order(gpointer data)
{
    Order *order = data;
    order->class->free_request(order->request);
    g_free(order);
}

static void build(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
    const Order *order = data;
    GError *error = NULL;
    gpointer value = order->class->build(order->request, cancellable, &error);
    if (value)
        g_task_return_pointer(task, value, order->class->free_value);
    else if (error)
        g_task_return_error(task, error);
    else
        g_task_return_error_if_cancelled(task);
}

static void on_built(GObject *source, GAsyncResult *task, gpointer data)
{
    if (g_cancellable_is_cancelled(g_task_get_cancellable(G_TASK(task))))
        return; /* the work may be gone */
    TuiWork *work = data;
    work->value = g_task_propagate_pointer(G_TASK(task), &work->error);
    tui_app_redraw(work->owner->app);
    if (work->class->on_done)
        work->class->on_done(work->owner);
}

void tui_work_start(TuiWork *work, const TuiWorkClass *class, TuiPane *owner, gpointer request)
{
    tui_work_clear(work);
    *work = (TuiWork){.class = class, .owner = owner, .cancellable = g_cancellable_new()};
    g_autoptr(GTask) task = g_task_new(NULL, work->cancellable, on_built, work);
    g_task_set_task_data(task, g_memdup2(&(Order){class, request}, sizeof(Order)), free_order);
    cop_worker_run(task, build);
}

void tui_work_clear(TuiWork *work)
{
    g_cancellable_cancel(work->cancellable);
    g_clear_object(&work->cancellable);
    g_clear_error(&work->error);
    if (work->value)
        work->class->free_value(work->value);
    *work = (TuiWork){0};
}

gpointer tui_work_get(const TuiWork *work, TuiRect area, const char *waiting)
{
    if (work->error) {
        g_autofree char *message = cop_describe_message(work->error->message, NULL);
        int width = MIN(area.width, MESSAGE_WIDTH);
        area = tui_rect_centre(area, width, tui_measure_paragraph(message, width));
        tui_write_paragraph(&area, TUI_PROBLEM, message);
    } else if (!work->value) {
        tui_write_centred(area, TUI_DIM, waiting);
    }
    return work->value;
}
