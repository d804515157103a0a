#include "app/session/worker.h"

static guint unfinished; /* used on the main thread only */

static void on_completed(GTask *task, GParamSpec *pspec, gpointer unused)
{
    unfinished--;
}

static void count(GTask *task)
{
    unfinished++;
    g_signal_connect(task, "notify::completed", G_CALLBACK(on_completed), NULL);
}

void cop_worker_run(GTask *task, GTaskThreadFunc func)
{
    count(task);
    g_task_run_in_thread(task, func);
}

typedef struct {
    GTask *task;
    GTaskThreadFunc func;
} Assignment;

static gboolean release_task(gpointer task)
{
    g_object_unref(task);
    return G_SOURCE_REMOVE;
}

static gpointer run_assignment(gpointer data)
{
    g_autofree Assignment *assignment = data;
    GTask *task = assignment->task;
    assignment->func(task, g_task_get_source_object(task), g_task_get_task_data(task),
                     g_task_get_cancellable(task));
    cop_worker_post(release_task, task); /* its source must not be finalised on this thread */
    return NULL;
}

void cop_worker_run_apart(GTask *task, GTaskThreadFunc func)
{
    Assignment assignment = {g_object_ref(task), func};
    count(task);
    g_thread_unref(
        g_thread_new("apart", run_assignment, g_memdup2(&assignment, sizeof assignment)));
}

void cop_worker_post(GSourceFunc func, gpointer data)
{
    g_idle_add_full(G_PRIORITY_DEFAULT, func, data, NULL);
}

typedef struct {
    gpointer data;
    GDestroyNotify destroy;
} Release;

static GQueue releases;
G_LOCK_DEFINE_STATIC(releases);
G_LOCK_DEFINE_STATIC(destroying);

static Release *take_release(void)
{
    G_LOCK(releases);
    Release *release = g_queue_pop_head(&releases);
    G_UNLOCK(releases);
    return release;
}

void cop_worker_finish_releases(void)
{
    G_LOCK(destroying);
    for (Release *release; (release = take_release()); g_free(release))
        release->destroy(release->data);
    G_UNLOCK(destroying);
}

static void run_releases(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
    cop_worker_finish_releases();
    g_task_return_boolean(task, TRUE);
}

static gboolean start_task(gpointer data)
{
    g_autoptr(GTask) task = data;
    unfinished--;
    cop_worker_run_apart(task, run_releases);
    return G_SOURCE_REMOVE;
}

void cop_worker_finish_releases_async(gpointer source, GAsyncReadyCallback callback)
{
    unfinished++;
    cop_worker_post(start_task, g_task_new(source, NULL, callback, NULL));
}

static gboolean start_releases(gpointer unused)
{
    cop_worker_finish_releases_async(NULL, NULL);
    return G_SOURCE_REMOVE;
}

/* It waits for the next turn, or a view that lets go in this one would be the last to. */
void cop_worker_release(gpointer data, GDestroyNotify destroy)
{
    if (!data)
        return;
    const Release release = {data, destroy};
    G_LOCK(releases);
    if (g_queue_is_empty(&releases))
        cop_worker_post(start_releases, NULL);
    g_queue_push_tail(&releases, g_memdup2(&release, sizeof release));
    G_UNLOCK(releases);
}

void cop_worker_wait_for_all(void)
{
    while (unfinished > 0)
        g_main_context_iteration(NULL, TRUE);
    cop_worker_finish_releases();
}
