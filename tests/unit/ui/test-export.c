#include "session-support.h"

#include "app/session/export.h"
#include "app/session/worker.h"
#include "core/result.h"
#include <glib/gstdio.h>

#define POINTS "id,x\na,0\nb,1\nc,3\nd,7\n"

static void store_error(GObject *source, GAsyncResult *result, gpointer error)
{
    g_free(cop_export_finish(result, error));
}

static char *export_selected(CopSession *session, CopExportFunc write, const char *name,
                             const char *file_name, GError **error)
{
    char *path = scratch_path(file_name);
    cop_export_async(cop_session_get_selected(session), write, name, path, store_error, error);
    cop_worker_wait_for_all();
    return path;
}

static void test_files_have_the_chosen_cut(void)
{
    g_autoptr(CopSession) session = open_text(POINTS);
    CopEntry *run = run_with(session, (const char *[]){NULL});
    g_assert_false(cop_export_has_output(run, "labels"));
    cop_session_cut(session, COP_AXIS_ROWS, 3);
    g_assert_true(cop_export_has_output(run, "labels"));
    g_assert_false(cop_export_has_output(run, "column-labels"));

    g_autofree char *labels_path =
        export_selected(session, cop_export_output, "labels", "l.csv", NULL);
    g_autofree char *labels = NULL;
    g_assert_true(g_file_get_contents(labels_path, &labels, NULL, NULL));
    g_assert_true(g_str_has_suffix(labels, "a,1\nb,1\nc,2\nd,3\n"));

    g_autofree char *recipe_path =
        export_selected(session, cop_export_recipe, "recipe", "r.json", NULL);
    g_autofree char *recipe = NULL;
    g_assert_true(g_file_get_contents(recipe_path, &recipe, NULL, NULL));
    g_autoptr(CopJob) job = cop_job_from_json(recipe, NULL);
    g_autoptr(CopResult) repeated = cop_job_run(job, NULL, NULL, NULL, NULL);
    g_assert_cmpint(cop_result_get_labels(repeated, COP_AXIS_ROWS)[3], ==, 3);
}

static void test_a_failure_leaves_no_file(void)
{
    g_autoptr(CopSession) session = open_text(POINTS);
    run_with(session, (const char *[]){NULL});
    g_autoptr(GError) error = NULL;
    g_autofree char *path = export_selected(session, cop_export_output, "tree", "tree.doc", &error);
    g_assert_error(error, COP_ERROR, COP_ERROR_USAGE);
    g_assert_false(g_file_test(path, G_FILE_TEST_EXISTS));
}

static double last_value(CopEntry *entry)
{
    g_assert_no_error(cop_entry_get_error(entry));
    const CopMatrix *matrix = cop_result_get_matrix(cop_entry_get_result(entry));
    return ((const double *)cop_matrix_get_values(matrix))[3];
}

static void test_a_reopened_result_is_never_prepared_twice(void)
{
    g_autoptr(CopSession) session = open_text(POINTS);
    run_with(session, (const char *[]){"log2", "true", "linkage", "single", NULL});
    g_autofree char *path =
        export_selected(session, cop_export_result_file, "result", "r.h5", NULL);
    g_autofree char *source = scratch_path("data.csv");

    cop_session_open(session, path);
    cop_worker_wait_for_all();
    g_assert_cmpstr(draft_value(session, "linkage"), ==, "single");
    CopEntry *from_source = run_with(session, (const char *[]){NULL});
    g_assert_cmpstr(cop_job_get(cop_entry_get_job(from_source), "file"), ==, source);
    g_assert_cmpfloat_with_epsilon(last_value(from_source), 3, 1e-12);

    g_assert_cmpint(g_remove(source), ==, 0);
    cop_session_open(session, path);
    cop_worker_wait_for_all();
    g_assert_cmpfloat_with_epsilon(last_value(run_with(session, (const char *[]){NULL})), 3, 1e-12);
}

int main(int argc, char **argv)
{
    init_session_tests(&argc, &argv);
    g_test_add_func("/session/export/files-have-the-chosen-cut", test_files_have_the_chosen_cut);
    g_test_add_func("/session/export/a-failure-leaves-no-file", test_a_failure_leaves_no_file);
    g_test_add_func("/session/export/a-reopened-result-is-never-prepared-twice",
                    test_a_reopened_result_is_never_prepared_twice);
    return g_test_run();
}
