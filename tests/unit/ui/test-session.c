#include "session-support.h"

#include "app/session/history.h"
#include "app/session/recent.h"
#include "app/session/remedy.h"
#include "app/session/worker.h"
#include "core/learning.h"
#include "core/operation.h"
#include "core/paths.h"
#include "core/result.h"
#include <glib/gstdio.h>

#define POINTS "x\n0\n1\n3\n7\n"

static CopSession *open_sample(const CopSample *sample)
{
    CopSession *session = cop_session_new();
    cop_session_open_sample(session, sample);
    cop_worker_wait_for_all();
    return session;
}

static void test_every_sample_runs_to_its_answer(void)
{
    for (const CopSample *sample = cop_samples(); sample->name; sample++) {
        g_autoptr(CopSession) session = open_sample(sample);
        CopEntry *run = cop_session_get_selected(session);
        g_assert_no_error(cop_entry_get_error(run));
        if (g_str_equal(sample->name, "proteins")) {
            g_assert_cmpfloat(cop_result_get_accuracy(cop_entry_get_result(run), "test_accuracy"),
                              >, 0.55);
            continue;
        }
        g_assert_null(cop_entry_get_warnings(cop_session_get_data(session)));
        g_assert_nonnull(cop_result_get_labels(cop_entry_get_result(run), COP_AXIS_ROWS));
    }
}

static void test_the_golub_recipe_parts_all_from_aml(void)
{
    g_autoptr(CopSession) session = open_sample(cop_sample_find("golub", NULL));
    CopResult *result = cop_entry_get_result(cop_session_get_selected(session));
    const gint64 *labels = cop_result_get_labels(result, COP_AXIS_COLUMNS);
    for (int column = 0; column < 38; column++) {
        const char *name =
            cop_matrix_get_name(cop_result_get_matrix(result), COP_AXIS_COLUMNS, column);
        g_assert_cmpint(labels[column], ==, g_str_has_prefix(name, "ALL") ? 1 : 2);
    }
}

static void test_runs_take_turns_and_can_be_cancelled(void)
{
    g_autoptr(CopSession) session = open_text(POINTS);
    CopEntry *runs[3];
    for (int i = 0; i < 3; i++) {
        cop_session_run(session);
        runs[i] = cop_session_get_selected(session);
    }
    g_assert_true(cop_session_get_running(session) == runs[0]);
    g_assert_cmpint(cop_entry_get_state(runs[2]), ==, COP_ENTRY_WAITING);
    g_assert_cmpstr(cop_entry_get_title(runs[2]), ==, "Ward, euclidean (3)");
    cop_entry_cancel(runs[0]);
    cop_entry_cancel(runs[1]);
    cop_worker_wait_for_all();
    g_assert_cmpint(cop_entry_get_state(runs[0]), ==, COP_ENTRY_CANCELLED);
    g_assert_cmpint(cop_entry_get_state(runs[1]), ==, COP_ENTRY_CANCELLED);
    g_assert_cmpint(cop_entry_get_state(runs[2]), ==, COP_ENTRY_DONE);
}

static void test_opening_or_closing_abandons_running_jobs(void)
{
    CopSession *session = open_text(POINTS);
    cop_session_run(session);
    cop_session_open_sample(session, cop_sample_find("golub", NULL));
    cop_session_open_sample(session, cop_sample_find("iris", NULL));
    cop_worker_wait_for_all();
    g_assert_cmpuint(count_runs(session), ==, 1);
    g_assert_cmpint(cop_matrix_get_rows(cop_session_get_matrix(session)), ==, 150);

    cop_session_run(session);
    g_autoptr(CopEntry) run = g_object_ref(cop_session_get_selected(session));
    g_object_unref(session);
    cop_worker_wait_for_all();
    g_assert_cmpint(cop_entry_get_state(run), ==, COP_ENTRY_CANCELLED);
}

static void test_constant_rows_can_be_dropped(void)
{
    g_autoptr(CopSession) session = open_text("id,a,b,c\np,1,2,4\nflat,3,3,3\nq,5,1,2\n");
    CopEntry *failed = run_with(session, (const char *[]){"scale", "rows", NULL});
    g_assert_error(cop_entry_get_error(failed), COP_ERROR, COP_ERROR_CONSTANT_ROW);
    cop_session_apply_remedy(session, failed);
    cop_worker_wait_for_all();
    CopResult *result = cop_entry_get_result(cop_session_get_selected(session));
    g_assert_cmpint(cop_matrix_get_rows(cop_result_get_matrix(result)), ==, 2);
    g_assert_cmpuint(count_runs(session), ==, 1);
    g_assert_cmpstr(draft_value(session, "drop-constant"), ==, "true");
}

static void test_gaps_can_be_filled_for_every_method_that_they_stop(void)
{
    static const char *const methods[][4] = {{"kmeans", "k", "2"}, {"dbscan", "eps", "1"},
                                             {"join", "eps", "1"}, {"selectivity"},
                                             {"dimension"},        {"hac", "algorithm", "pop"}};
    for (gsize i = 0; i < G_N_ELEMENTS(methods); i++) {
        g_autoptr(CopSession) session = open_text("a,b\n1,2\n3,?\n5,7\n8,8\n9,1\n2,6\n");
        cop_session_set_operation(session, methods[i][0]);
        CopEntry *failed = run_with(session, methods[i] + 1);
        g_assert_nonnull(cop_remedy_find(failed));
        cop_session_apply_remedy(session, failed);
        cop_worker_wait_for_all();
        g_assert_no_error(cop_entry_get_error(cop_session_get_selected(session)));
        g_assert_null(cop_remedy_find(cop_session_get_selected(session)));
        g_assert_cmpstr(draft_value(session, "impute"), ==, "mean");
    }
}

static CopSession *open_recipe(const char *members)
{
    g_autofree char *text =
        g_strdup_printf("{\"format\": \"coppice-job\", \"version\": 1, %s}", members);
    g_autofree char *path = write_scratch_file("recipe.json", text);
    CopSession *session = cop_session_new();
    cop_session_open(session, path);
    cop_worker_wait_for_all();
    return session;
}

static void test_a_recipe_opens_its_data_and_runs(void)
{
    g_autofree char *data = write_scratch_file("cooked.csv", "a,b,c\n0,9,5\n1,8,5\n7,1,4\n9,2,3\n");
    g_autoptr(CopSession) session = open_recipe(
        "\"operation\": \"kmeans\", \"input\": {\"file\": \"cooked.csv\", \"ignore\": \"c\"}, "
        "\"prepare\": {\"normalize\": true}, \"parameters\": {\"k\": 2}, \"run\": {\"seed\": 7}");
    g_assert_cmpuint(count_runs(session), ==, 1);
    CopResult *result = cop_entry_get_result(cop_session_get_selected(session));
    const CopJob *job = cop_result_get_job(result);
    g_assert_cmpint(cop_matrix_get_columns(cop_result_get_matrix(result)), ==, 2);
    g_assert_true(cop_is_same_file(cop_job_get(job, "file"), data));
    g_assert_cmpstr(cop_job_get(job, "normalize"), ==, "true");
    g_assert_cmpstr(cop_job_get(job, "k"), ==, "2");
    g_assert_cmpstr(cop_job_get(job, "seed"), ==, "7");

    cop_session_read_again(session);
    cop_worker_wait_for_all();
    g_assert_cmpuint(count_runs(session), ==, 1);
    g_assert_cmpint(cop_matrix_get_columns(cop_session_get_matrix(session)), ==, 2);
    g_assert_cmpstr(draft_value(session, "k"), ==, "2");
}

static void test_a_recipe_that_cannot_run_says_why(void)
{
    static const char *const cases[][2] = {
        {"\"operation\": \"hac\", \"input\": {\"file\": \"gone.csv\"}", "gone.csv"},
        {"\"operation\": \"hac\"", "no data set"},
        {"\"operation\": \"layout\"", "coppice run"},
        {"\"operation\": \"bake\"", "bake"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(CopSession) session = open_recipe(cases[i][0]);
        const GError *error = cop_entry_get_error(cop_session_get_data(session));
        g_assert_nonnull(strstr(error->message, cases[i][1]));
        g_assert_cmpuint(count_runs(session), ==, 0);
    }
}

static void test_a_refused_file_can_be_read_another_way(void)
{
    g_autoptr(CopSession) session = open_text("a,b\n1,2\n3,oops\n5,6\n7,8\n9,1\n");
    g_assert_error(cop_entry_get_error(cop_session_get_data(session)), COP_ERROR, COP_ERROR_INPUT);
    g_assert_true(cop_draft_set(cop_session_get_input_draft(session), "ignore", "b", NULL));
    cop_session_read_again(session);
    cop_worker_wait_for_all();
    g_assert_cmpint(cop_matrix_get_columns(cop_session_get_matrix(session)), ==, 1);
    CopEntry *run = run_with(session, (const char *[]){NULL});
    g_assert_cmpstr(cop_job_get(cop_entry_get_job(run), "ignore"), ==, "b");
}

static void test_the_draft_follows_the_selection_and_the_cut(void)
{
    g_autoptr(CopSession) session = open_text(POINTS);
    CopEntry *first = run_with(session, (const char *[]){"linkage", "single", "height", "1", NULL});
    cop_session_cut(session, COP_AXIS_ROWS, 2);
    CopEntry *second = run_with(session, (const char *[]){"linkage", "median", "k", "3", NULL});
    g_assert_cmpint(cop_entry_get_state(second), ==, COP_ENTRY_DONE);
    cop_session_remove(session, second);
    g_assert_true(cop_session_get_selected(session) == first);
    g_assert_cmpstr(draft_value(session, "linkage"), ==, "single");
    g_assert_cmpstr(draft_value(session, "k"), ==, "2");
    g_assert_null(draft_value(session, "height"));
}

static void test_a_new_number_of_clusters_needs_no_new_run(void)
{
    g_autoptr(CopSession) session = open_text("a,b,c\n0,1,5\n1,4,2\n3,9,9\n7,0,1\n");
    CopEntry *run = run_with(session, (const char *[]){"axis", "both", "k", "2", NULL});
    g_assert_true(run_with(session, (const char *[]){"k", "3", "column-k", "2", NULL}) == run);
    g_assert_cmpint(cop_entry_get_cut(run, COP_AXIS_ROWS), ==, 3);
    g_assert_cmpint(cop_entry_get_cut(run, COP_AXIS_COLUMNS), ==, 2);
    g_assert_true(run_with(session, (const char *[]){"k", NULL, NULL}) == run);
    g_assert_cmpint(cop_entry_get_cut(run, COP_AXIS_ROWS), ==, 1);

    const char *const others[][5] = {
        {"k", "2", "linkage", "single"}, {"k", "2", "log2", "true"}, {"k", "5"}};
    for (gsize i = 0; i < G_N_ELEMENTS(others); i++) {
        cop_session_select(session, run);
        g_assert_true(run_with(session, others[i]) != run);
    }
    g_assert_cmpint(cop_entry_get_cut(run, COP_AXIS_ROWS), ==, 1);
}

static void test_a_new_height_needs_no_new_run(void)
{
    g_autoptr(CopSession) session = open_text(POINTS);
    CopEntry *run = run_with(session, (const char *[]){"linkage", "single", "height", "1", NULL});
    g_assert_true(run_with(session, (const char *[]){"height", "2.5", NULL}) == run);
    g_autoptr(CopResult) result = cop_entry_dup_result(run, NULL);
    const gint64 expected[] = {1, 1, 1, 2};
    g_assert_cmpmem(cop_result_get_labels(result, COP_AXIS_ROWS), sizeof expected, expected,
                    sizeof expected);
}

static void test_a_subset_is_clustered_beside_the_other_results(void)
{
    g_autoptr(CopSession) session = open_text("a,b,c\n0,1,3\n1,3,7\n3,7,0\n7,0,1\n");
    CopEntry *whole = run_with(session, (const char *[]){"log2", "true", "k", "4", NULL});
    cop_session_open_subset(session, cop_entry_get_result(whole), (gint64[]){3, 0, 1}, 3,
                            (gint64[]){0, 2}, 2, "Part");
    cop_worker_wait_for_all();
    g_assert_cmpuint(count_runs(session), ==, 3);
    CopEntry *run = cop_session_get_selected(session);
    g_assert_no_error(cop_entry_get_error(run));
    const CopMatrix *matrix = cop_result_get_matrix(cop_entry_get_result(run));
    const double logged_once[] = {3, 1, 0, 2, 1, 3};
    g_assert_cmpmem(cop_matrix_get_values(matrix), sizeof logged_once, logged_once,
                    sizeof logged_once);
    g_assert_cmpstr(cop_matrix_get_name(matrix, COP_AXIS_ROWS, 0), ==, "4");
    g_assert_cmpstr(cop_matrix_get_name(matrix, COP_AXIS_COLUMNS, 1), ==, "c");

    cop_session_select(session, cop_session_get_data(session));
    g_assert_cmpstr(draft_value(session, "log2"), ==, "true");
    g_assert_cmpint(cop_matrix_get_rows(cop_session_get_matrix(session)), ==, 4);
    cop_session_select(session, run);
    cop_session_remove(session, cop_entry_get_subset(run));
    g_assert_cmpuint(count_runs(session), ==, 1);
    g_assert_true(cop_session_get_selected(session) == whole);
}

static void test_parameters_that_do_not_apply_stay_out_of_the_job(void)
{
    g_autoptr(CopSession) session = open_text(POINTS);
    CopEntry *run = run_with(session, (const char *[]){"axis", "rows", "column-k", "2", NULL});
    g_assert_cmpint(cop_entry_get_state(run), ==, COP_ENTRY_DONE);
    g_assert_false(cop_job_is_set(cop_entry_get_job(run), "column-k"));
}

static void test_the_draft_follows_a_cut_that_is_undone(void)
{
    g_autoptr(CopSession) session = open_text(POINTS);
    CopEntry *run = run_with(session, (const char *[]){"height", "3", NULL});
    CopHistory *history = cop_history_of(run);
    cop_session_cut(session, COP_AXIS_ROWS, 3);
    g_assert_cmpstr(draft_value(session, "k"), ==, "3");
    cop_history_undo(history);
    g_assert_null(draft_value(session, "k"));
    g_assert_cmpstr(draft_value(session, "height"), ==, "3");
}

static void test_every_operation_runs_with_the_same_preparation(void)
{
    g_autoptr(CopSession) session = open_text("x,class\n0,a\n1,a\n3,b\n7,b\n");
    CopEntry *first =
        run_with(session, (const char *[]){"log2", "true", "linkage", "single", "k", "2", NULL});
    g_autofree const CopOperation **operations = cop_session_list_operations();
    g_assert_nonnull(operations[1]);
    for (const CopOperation **operation = operations; *operation; operation++) {
        if (!cop_operation_takes(*operation, COP_SECTION_PREPARE))
            continue;
        cop_session_set_operation(session, (*operation)->name);
        cop_draft_set(cop_session_get_run_draft(session), "k", "2", NULL); /* if it has one */
        cop_draft_set(cop_session_get_run_draft(session), "eps", "1", NULL);
        CopEntry *run = run_with(session, (const char *[]){NULL});
        g_assert_no_error(cop_entry_get_error(run));
        g_assert_true(cop_job_get_operation(cop_entry_get_job(run)) == *operation);
        g_assert_cmpfloat(cop_matrix_get(cop_result_get_matrix(cop_entry_get_result(run)), 3, 0),
                          ==, 3);
    }
    cop_session_select(session, first);
    g_assert_cmpstr(draft_value(session, "linkage"), ==, "single");
}

static void check_product(CopEntry *run)
{
    g_assert_no_error(cop_entry_get_error(run));
    const CopMatrix *product = cop_result_get_matrix(cop_entry_get_result(run));
    g_assert_cmpstr(cop_matrix_get_name(product, COP_AXIS_COLUMNS, 0), ==, "sum");
    g_assert_cmpfloat(cop_matrix_get(product, 1, 0), ==, 43);
}

static void test_the_data_set_is_multiplied_unprepared(void)
{
    g_autoptr(CopSession) session = open_text("id,x,y\np,1,2\nq,3,4\n");
    g_autofree char *by = write_scratch_file("by.csv", "id,sum\nx,1\ny,10\n");
    cop_session_set_operation(session, "matmul");
    gboolean can_run = TRUE;
    g_autofree char *need = cop_session_describe_need(session, &can_run);
    g_assert_cmpstr(need, ==, "Choose a second matrix, of 2 rows.");
    g_assert_false(can_run);
    CopEntry *run = run_with(session, (const char *[]){"by", by, "log2", "true", NULL});
    check_product(run);
    g_assert_cmpstr(draft_value(session, "log2"), ==, "true");

    g_autofree char *text = cop_job_to_json(cop_entry_get_job(run));
    g_autofree char *recipe = write_scratch_file("product.json", text);
    cop_session_open(session, recipe);
    cop_worker_wait_for_all();
    check_product(cop_session_get_selected(session));

    g_autofree char *saved = scratch_path("product.h5");
    CopResult *product = cop_entry_get_result(cop_session_get_selected(session));
    g_assert_true(cop_result_save(product, saved, NULL, NULL));
    cop_session_open(session, saved);
    cop_worker_wait_for_all();
    g_assert_true(cop_draft_set(cop_session_get_run_draft(session), "by", NULL, NULL));
    g_autofree char *again = cop_session_describe_need(session, &can_run);
    g_assert_cmpstr(again, ==, "Choose a second matrix."); /* not of the product's one row */
}

static guint count_work(CopSession *session)
{
    g_autoptr(GPtrArray) work = cop_session_list_work(session, NULL);
    return work->len;
}

static void test_work_is_what_would_be_lost(void)
{
    g_autoptr(CopSession) session = open_sample(cop_sample_find("iris", NULL));
    CopEntry *own = cop_session_get_selected(session);
    g_assert_cmpuint(count_work(session), ==, 0);
    cop_session_cut(session, COP_AXIS_ROWS, 5);
    g_assert_cmpuint(count_work(session), ==, 1);
    cop_session_run(session);
    g_assert_cmpuint(count_work(session), ==, 2);
    cop_entry_cancel(cop_session_get_selected(session));
    cop_entry_mark_saved(own);
    g_assert_cmpuint(count_work(session), ==, 0);
    cop_worker_wait_for_all();
}

static void test_a_saved_result_stays_when_its_data_is_read_again(void)
{
    g_autoptr(CopSession) session = open_text(POINTS);
    g_autofree char *path = scratch_path("saved.h5");
    CopEntry *run = run_with(session, (const char *[]){"log2", "true", NULL});
    g_assert_true(cop_result_save(cop_entry_get_result(run), path, NULL, NULL));
    cop_session_open(session, path);
    cop_worker_wait_for_all();
    cop_session_read_again(session);
    cop_worker_wait_for_all();
    g_assert_cmpuint(count_runs(session), ==, 1);
    g_assert_cmpfloat(cop_matrix_get(cop_session_get_matrix(session), 3, 0), ==, 7);
    g_assert_cmpstr(draft_value(session, "log2"), ==, "true");
}

static void store_paths(GObject *source, GAsyncResult *result, gpointer paths)
{
    *(GStrv *)paths = cop_recent_list_finish(result, NULL);
}

static void test_recent_files_are_newest_first_and_exist(void)
{
    g_autofree char *first = write_scratch_file("a; b.csv", POINTS);
    g_autofree char *second = write_scratch_file("second.csv", POINTS);
    g_autofree char *gone = write_scratch_file("gone.csv", POINTS);
    const char *const opened[] = {first, second, gone, first};
    g_autoptr(CopSession) session = cop_session_new();
    for (gsize i = 0; i < G_N_ELEMENTS(opened); i++) {
        cop_session_open(session, opened[i]);
        cop_worker_wait_for_all();
    }
    g_assert_cmpint(g_remove(gone), ==, 0);

    g_auto(GStrv) paths = NULL;
    cop_recent_list_async(NULL, store_paths, &paths);
    cop_worker_wait_for_all();
    g_assert_cmpstr(paths[0], ==, first);
    g_assert_cmpstr(paths[1], ==, second);
    g_assert_false(g_strv_contains((const char *const *)paths + 2, first));
}

static void test_a_cut_keeps_the_parts_of_a_mask_apart(void)
{
    g_autoptr(CopSession) session = open_text("id,x\na,0\nb,1\nc,3\nd,7\n");
    CopEntry *run = run_with(session, (const char *[]){NULL});
    json_object_set_int_member(cop_result_get_summary(cop_entry_get_result(run)), "parts", 3);
    cop_session_cut(session, COP_AXIS_ROWS, 2);
    g_assert_cmpint(cop_entry_get_cut(run, COP_AXIS_ROWS), ==, 3);
    cop_session_cut(session, COP_AXIS_ROWS, 4);
    g_assert_cmpint(cop_entry_get_cut(run, COP_AXIS_ROWS), ==, 4);
}

static void test_classes_are_read_as_by_the_command_line(void)
{
    g_autoptr(GString) table = g_string_new("id,kind,size,weight\n");
    for (int i = 0; i < 30; i++)
        g_string_append_printf(table, "row%d,0%d,%d,%d\n", i, i % 2, i % 3, i);
    g_autoptr(CopSession) session = open_text(table->str);
    cop_session_set_operation(session, "mlp");
    for (const char *const *target = (const char *[]){"2", "kind", NULL}; *target; target++) {
        CopEntry *run = run_with(
            session, (const char *[]){"target", *target, "epochs", "2", "log2", "true", NULL});
        g_assert_no_error(cop_entry_get_error(run));
        JsonObject *summary = cop_result_get_summary(cop_entry_get_result(run));
        g_assert_cmpstr(json_object_get_string_member(summary, "target"), ==, "kind");
        JsonArray *classes = json_object_get_array_member(summary, "classes");
        g_assert_cmpstr(json_array_get_string_element(classes, 1), ==, "01");
    }
}

static void count_signal(int *count)
{
    ++*count;
}

static void note_thread(gpointer thread)
{
    *(GThread **)thread = g_thread_self();
}

/* The matrix notes in `freer` which thread frees its values. */
static CopEntry *create_watched_entry(GThread **freer)
{
    static const double values[] = {0, 1, 3};
    g_autoptr(GBytes) bytes = g_bytes_new_with_free_func(values, sizeof values, note_thread, freer);
    g_autoptr(CopMatrix) matrix = cop_matrix_new(COP_TYPE_F64, 3, 1, bytes, NULL);
    g_autoptr(CopJob) job = cop_job_new("hac", NULL);
    cop_job_set_matrix(job, matrix);
    CopEntry *entry = cop_entry_new(job, "watched");
    cop_entry_start(entry);
    cop_worker_wait_for_all();
    g_assert_nonnull(cop_entry_get_result(entry));
    return entry;
}

static void test_a_matrix_is_freed_on_a_worker_before_the_next_job(void)
{
    GThread *freer = NULL;
    g_object_unref(create_watched_entry(&freer));
    g_autoptr(CopSession) session = open_text(POINTS);
    g_assert_nonnull(freer);
    g_assert_true(freer != g_thread_self());
}

static void test_a_removal_is_told_again_once_its_memory_is_back(void)
{
    g_autoptr(CopSession) session = open_text(POINTS);
    cop_session_remove(session, run_with(session, (const char *[]){NULL}));
    int count = 0;
    g_signal_connect_swapped(session, "changed", G_CALLBACK(count_signal), &count);
    cop_worker_wait_for_all();
    g_assert_cmpint(count, ==, 1);
}

int main(int argc, char **argv)
{
    init_session_tests(&argc, &argv);
    g_test_add_func("/session/the-data-set-is-multiplied-unprepared",
                    test_the_data_set_is_multiplied_unprepared);
    g_test_add_func("/session/classes-are-read-as-by-the-command-line",
                    test_classes_are_read_as_by_the_command_line);
    g_test_add_func("/session/a-matrix-is-freed-on-a-worker-before-the-next-job",
                    test_a_matrix_is_freed_on_a_worker_before_the_next_job);
    g_test_add_func("/session/a-removal-is-told-again-once-its-memory-is-back",
                    test_a_removal_is_told_again_once_its_memory_is_back);
    g_test_add_func("/session/every-sample-runs-to-its-answer",
                    test_every_sample_runs_to_its_answer);
    g_test_add_func("/session/the-golub-recipe-parts-all-from-aml",
                    test_the_golub_recipe_parts_all_from_aml);
    g_test_add_func("/session/runs-take-turns-and-can-be-cancelled",
                    test_runs_take_turns_and_can_be_cancelled);
    g_test_add_func("/session/opening-or-closing-abandons-running-jobs",
                    test_opening_or_closing_abandons_running_jobs);
    g_test_add_func("/session/a-recipe-opens-its-data-and-runs",
                    test_a_recipe_opens_its_data_and_runs);
    g_test_add_func("/session/a-recipe-that-cannot-run-says-why",
                    test_a_recipe_that_cannot_run_says_why);
    g_test_add_func("/session/gaps-can-be-filled-for-every-method-that-they-stop",
                    test_gaps_can_be_filled_for_every_method_that_they_stop);
    g_test_add_func("/session/constant-rows-can-be-dropped", test_constant_rows_can_be_dropped);
    g_test_add_func("/session/a-refused-file-can-be-read-another-way",
                    test_a_refused_file_can_be_read_another_way);
    g_test_add_func("/session/the-draft-follows-the-selection-and-the-cut",
                    test_the_draft_follows_the_selection_and_the_cut);
    g_test_add_func("/session/a-new-number-of-clusters-needs-no-new-run",
                    test_a_new_number_of_clusters_needs_no_new_run);
    g_test_add_func("/session/parameters-that-do-not-apply-stay-out-of-the-job",
                    test_parameters_that_do_not_apply_stay_out_of_the_job);
    g_test_add_func("/session/recent-files-are-newest-first-and-exist",
                    test_recent_files_are_newest_first_and_exist);
    g_test_add_func("/session/a-new-height-needs-no-new-run", test_a_new_height_needs_no_new_run);
    g_test_add_func("/session/a-subset-is-clustered-beside-the-other-results",
                    test_a_subset_is_clustered_beside_the_other_results);
    g_test_add_func("/session/the-draft-follows-a-cut-that-is-undone",
                    test_the_draft_follows_a_cut_that_is_undone);
    g_test_add_func("/session/every-operation-runs-with-the-same-preparation",
                    test_every_operation_runs_with_the_same_preparation);
    g_test_add_func("/session/work-is-what-would-be-lost", test_work_is_what_would_be_lost);
    g_test_add_func("/session/a-saved-result-stays-when-its-data-is-read-again",
                    test_a_saved_result_stays_when_its_data_is_read_again);
    g_test_add_func("/session/a-cut-keeps-the-parts-of-a-mask-apart",
                    test_a_cut_keeps_the_parts_of_a_mask_apart);
    return g_test_run();
}
