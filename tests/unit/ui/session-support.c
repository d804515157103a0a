#include "session-support.h"

#include "app/session/worker.h"
#include <glib/gstdio.h>
#include <stdlib.h>

static char *scratch_directory;

static void remove_directory(const char *path)
{
    g_autoptr(GDir) directory = g_dir_open(path, 0, NULL);
    for (const char *name; directory && (name = g_dir_read_name(directory));) {
        g_autofree char *child = g_build_filename(path, name, NULL);
        g_remove(child);
    }
    g_rmdir(path);
}

static void remove_scratch_directory(void)
{
    g_autofree char *state = scratch_path("coppice");
    remove_directory(state);
    remove_directory(scratch_directory);
}

/* G_TEST_OPTION_ISOLATE_DIRS would do this, but LeakSanitizer objects to it. */
void init_session_tests(int *argc, char ***argv)
{
    scratch_directory = g_dir_make_tmp("coppice-session-XXXXXX", NULL);
    g_assert_nonnull(scratch_directory);
    g_assert_cmpint(atexit(remove_scratch_directory), ==, 0);
    g_setenv("XDG_STATE_HOME", scratch_directory, TRUE);
    g_test_init(argc, argv, NULL);
    g_autofree char *samples = g_test_build_filename(G_TEST_DIST, "data", "samples", NULL);
    g_setenv("COPPICE_SAMPLES", samples, TRUE);
}

char *scratch_path(const char *name)
{
    return g_build_filename(scratch_directory, name, NULL);
}

char *write_scratch_file(const char *name, const char *contents)
{
    char *path = scratch_path(name);
    g_assert_true(g_file_set_contents(path, contents, -1, NULL));
    return path;
}

CopSession *open_text(const char *contents)
{
    g_autofree char *path = write_scratch_file("data.csv", contents);
    CopSession *session = cop_session_new();
    cop_session_open(session, path);
    cop_worker_wait_for_all();
    return session;
}

CopEntry *run_with(CopSession *session, const char *const *settings)
{
    for (; settings[0]; settings += 2)
        g_assert_true(
            cop_draft_set(cop_session_get_run_draft(session), settings[0], settings[1], NULL));
    cop_session_run(session);
    cop_worker_wait_for_all();
    return cop_session_get_selected(session);
}

const char *draft_value(CopSession *session, const char *name)
{
    return cop_job_get(cop_draft_get_values(cop_session_get_run_draft(session)), name);
}

guint count_runs(CopSession *session)
{
    return g_list_model_get_n_items(cop_session_get_runs(session));
}
