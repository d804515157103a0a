#include "ui/tui/tui.h"

#include "app/session/worker.h"
#include "ui/tui/commands.h"
#include "ui/tui/export.h"
#include "ui/tui/term/terminal.h"
#include <unistd.h>

#define GRACE_SECONDS 3
#define STATUS_INTERRUPTED 130

/* A read can be stuck on a pipe or a dead mount, where cancelling does not reach it. */
static gboolean give_up(gpointer is_interrupted)
{
    _exit(is_interrupted ? STATUS_INTERRUPTED : 0);
}

static void wait_for_workers(gboolean is_interrupted)
{
    guint timer = g_timeout_add_seconds(GRACE_SECONDS, give_up, GINT_TO_POINTER(is_interrupted));
    cop_worker_wait_for_all();
    g_source_remove(timer);
}

static void on_event(const TuiEvent *event, gpointer app)
{
    tui_app_handle(app, event);
}

gboolean tui_run(const char *path, const CopSample *sample, GError **error)
{
    TuiApp *app = tui_app_new();
    if (!tui_terminal_open(on_event, app, error)) {
        tui_app_free(app);
        return FALSE;
    }
    if (path || sample)
        tui_open(app, path, sample);
    else
        tui_choose_data(app);
    gboolean is_interrupted = tui_app_run(app);
    tui_terminal_close();

    gboolean is_written = tui_export_wait(app, error);
    tui_app_free(app);
    wait_for_workers(is_interrupted);
    if (is_written && is_interrupted)
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_CANCELLED, "interrupted");
    return is_written && !is_interrupted;
}
