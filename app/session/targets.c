#include "app/session/targets.h"

#include "app/session/worker.h"

static void clear_target(gpointer target)
{
    g_free(((CopTarget *)target)->detail);
}

static void probe(GTask *task, gpointer source, gpointer unused, GCancellable *cancellable)
{
    GArray *targets = g_array_new(FALSE, FALSE, sizeof(CopTarget));
    g_array_set_clear_func(targets, clear_target);
    for (const CopBackend *backend = cop_backends(); backend->name; backend++) {
        g_autoptr(GError) error = NULL;
        char *description = backend->probe(&error);
        CopTarget target = {backend, description != NULL,
                            description ? description : g_strdup(error->message)};
        g_array_append_val(targets, target);
    }
    g_task_return_pointer(task, targets, (GDestroyNotify)g_array_unref);
}

void cop_targets_probe_async(GCancellable *cancellable, GAsyncReadyCallback callback, gpointer data)
{
    g_autoptr(GTask) task = g_task_new(NULL, cancellable, callback, data);
    cop_worker_run(task, probe);
}

GArray *cop_targets_probe_finish(GAsyncResult *result, GError **error)
{
    return g_task_propagate_pointer(G_TASK(result), error);
}
