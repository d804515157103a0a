#include "app/session/worker.h"

static guint unfinished; /* used on the main thread only */

static void on_completed(GTask *task, GParamSpec *pspec, gpointer unused)
{
    unfinished--;
}

void cop_worker_run(GTask *task, GTaskThreadFunc func)
{
    unfinished++;
    g_signal_connect(task, "notify::completed", G_CALLBACK(on_completed), NULL);
    g_task_run_in_thread(task, func);
}

void cop_worker_wait_for_all(void)
{
    while (unfinished > 0)
        g_main_context_iteration(NULL, TRUE);
}
