/* Work off the main thread that the program can wait for before it exits. */
#pragma once

#include <gio/gio.h>

/* Like g_task_run_in_thread(). */
void cop_worker_run(GTask *task, GTaskThreadFunc func);

/* Turns the main loop until every task has finished, so that no file is left half written. Cancel
 * first whatever should not run to its end. */
void cop_worker_wait_for_all(void);
