/* Work off the main thread that the program can wait for before it exits. */
#pragma once

#include <gio/gio.h>

/* Like g_task_run_in_thread(). */
void cop_worker_run(GTask *task, GTaskThreadFunc func);

/* The same on a thread of its own, for work that may wait for hours and would starve the pool. */
void cop_worker_run_apart(GTask *task, GTaskThreadFunc func);

/* Calls `func` on the main thread, from any, before a task of the calling thread completes. */
void cop_worker_post(GSourceFunc func, gpointer data);

/* Calls `destroy` on a worker soon, since giving back a matrix takes longer than a frame. Any
 * thread may call it, and `data` may be NULL. */
void cop_worker_release(gpointer data, GDestroyNotify destroy);

/* Returns once all that has been released is destroyed, so that its memory counts as free. */
void cop_worker_finish_releases(void);

/* The same on a worker, after this turn of the main loop. `callback` may be NULL. */
void cop_worker_finish_releases_async(gpointer source, GAsyncReadyCallback callback);

/* Turns the main loop until every task has finished, so that no file is left half written. Cancel
 * first whatever should not run to its end. */
void cop_worker_wait_for_all(void);
