#include "session-support.h"

#include "app/session/import.h"
#include "app/session/steps.h"
#include "app/session/worker.h"
#include "core/result.h"
#include <math.h>

typedef struct {
    const char *name;
    double (*value)(GRand *random, double level, int column);
    const char *reason; /* part of it */
    const char *steps;
} Kind;

static double reads(GRand *random, double level, int column)
{
    return floor(pow(1e5, level) * (1 + column) * g_rand_double_range(random, 0.2, 2));
}

static double cells(GRand *random, double level, int column)
{
    return g_rand_double(random) < 0.8 ? 0 : ceil(pow(200, level) * g_rand_double(random));
}

static double intensities(GRand *random, double level, int column)
{
    return pow(2e4, level) * g_rand_double_range(random, 0.5, 2);
}

static double shallow_reads(GRand *random, double level, int column)
{
    return floor(pow(300, level) * g_rand_double_range(random, 0, 3));
}

/* As early Affymetrix software gave them, with the background taken off. */
static double signed_intensities(GRand *random, double level, int column)
{
    return pow(2e4, level) * g_rand_double_range(random, 0.5, 2) -
           g_rand_double_range(random, 0, 100);
}

static double ratios(GRand *random, double level, int column)
{
    return g_rand_double(random) < 0.05 ? NAN : g_rand_double_range(random, -2, 2);
}

static double logarithms(GRand *random, double level, int column)
{
    return 4 + 10 * level + g_rand_double(random);
}

static double whole_measurements(GRand *random, double level, int column)
{
    return floor(pow(10, column + 1) * g_rand_double(random));
}

static const Kind kinds[] = {
    {"read-counts", reads, "read counts", "min-count median-of-ratios log2 drop-constant scale"},
    {"single-cells", cells, "sparse counts", "min-count cpm log2 drop-constant scale"},
    {"intensities", intensities, "linear scale", "log2 scale"},
    {"shallow-counts", shallow_reads, "expression levels.", "scale"},
    {"signed-intensities", signed_intensities, "expression levels.", "scale"},
    {"log-ratios", ratios, "log ratios", "max-missing center"},
    {"logarithms", logarithms, "expression levels.", "scale"},
    {"mixed-units", whole_measurements, "different units", "scale"},
};

static char *list_steps(CopDraft *draft, CopSection section)
{
    const CopJob *job = cop_draft_get_values(draft);
    GString *names = g_string_new(NULL);
    for (const CopParam *param = cop_job_get_params(job, section); param->name; param++)
        if (cop_job_has_step(job, param))
            g_string_append_printf(names, "%s%s", names->len > 0 ? " " : "", param->name);
    return g_string_free(names, FALSE);
}

static void test_kind(gconstpointer data)
{
    const Kind *kind = data;
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(GString) text = g_string_new("gene,a,b,c,d,e,f,g,h");
    for (int row = 0; row < 300; row++) {
        double level = g_rand_double(random);
        g_string_append_printf(text, "\ng%d", row);
        for (int column = 0; column < 8; column++)
            g_string_append_printf(text, ",%.10g", kind->value(random, level, column));
    }
    g_autoptr(CopSession) session = open_text(text->str);
    g_autofree char *steps = list_steps(cop_session_get_run_draft(session), COP_SECTION_PREPARE);
    g_assert_cmpstr(steps, ==, kind->steps);
    g_assert_nonnull(strstr(cop_session_get_proposal(session), kind->reason));

    const double first = cop_matrix_get(cop_session_get_matrix(session), 0, 1);
    g_assert_no_error(cop_entry_get_error(run_with(session, (const char *[]){NULL})));
    g_assert_cmpfloat(cop_matrix_get(cop_session_get_matrix(session), 0, 1), ==, first);
}

static void test_distances_are_taken_as_they_are(void)
{
    g_autoptr(CopSession) session = open_text("id,a,b,c\na,0,1,5\nb,1,0,3\nc,5,3,0\n");
    CopTree tree;
    CopEntry *run = run_with(session, (const char *[]){NULL});
    g_assert_true(cop_result_get_tree(cop_entry_get_result(run), COP_AXIS_ROWS, &tree));
    g_assert_cmpfloat(tree.merges[1].height, ==, 4);
}

static void test_bold_is_cleaned_and_read_again_when_that_changes(void)
{
    g_autofree char *path =
        g_build_filename(g_getenv("COPPICE_SAMPLES"), "fmri/fsl_bold.nii.gz", NULL);
    g_autoptr(CopSession) session = cop_session_new();
    CopDraft *input = cop_session_get_input_draft(session);
    cop_session_open(session, path);
    cop_worker_wait_for_all();
    g_assert_nonnull(strstr(cop_session_get_proposal(session), "BOLD"));
    g_assert_true(cop_session_follows_proposal(session));
    g_assert_cmpfloat(cop_matrix_get_stats(cop_session_get_matrix(session))->maximum, <, 8);
    const gint64 volumes = cop_matrix_get_columns(cop_session_get_matrix(session));

    g_assert_true(cop_draft_set(input, "drop-volumes", "4", NULL));
    g_assert_false(cop_session_follows_proposal(session));
    CopEntry *run = run_with(session, (const char *[]){NULL});
    g_assert_no_error(cop_entry_get_error(run));
    g_assert_cmpstr(cop_job_get(cop_entry_get_job(run), "neighbors"), ==, "6");
    g_assert_cmpint(cop_matrix_get_columns(cop_result_get_matrix(cop_entry_get_result(run))), ==,
                    volumes - 4);

    cop_session_use_proposal(session);
    g_assert_false(cop_job_is_set(cop_draft_get_values(input), "drop-volumes"));
    g_assert_true(cop_job_get_flag(cop_draft_get_values(input), "detrend"));
}

static void test_roles_changed_faster_than_the_preview_all_hold(void)
{
    g_autoptr(CopSession) session = open_text("id,a,b,c,d\nx,1,2,3,4\ny,5,6,7,8\n");
    g_autoptr(CopImport) import =
        cop_import_new(cop_draft_get_values(cop_session_get_input_draft(session)), 5);
    cop_worker_wait_for_all();
    cop_import_set_role(import, 1, COP_ROLE_IGNORED);
    cop_import_set_role(import, 2, COP_ROLE_NAMES);
    cop_import_set_role(import, 3, COP_ROLE_IGNORED);
    cop_worker_wait_for_all();
    g_assert_no_error(cop_import_get_problem(import));
    const CopRole expected[] = {COP_ROLE_ANNOTATION, COP_ROLE_IGNORED, COP_ROLE_NAMES,
                                COP_ROLE_IGNORED, COP_ROLE_VALUE};
    for (gsize i = 0; i < G_N_ELEMENTS(expected); i++)
        g_assert_cmpint(cop_import_get_preview(import)->columns[i].role, ==, expected[i]);

    cop_import_set_role(import, 1, COP_ROLE_VALUE);
    g_clear_object(&import);
    cop_worker_wait_for_all();
}

int main(int argc, char **argv)
{
    init_session_tests(&argc, &argv);
    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++) {
        g_autofree char *path = g_strconcat("/proposals/suit-", kinds[i].name, NULL);
        g_test_add_data_func(path, &kinds[i], test_kind);
    }
    g_test_add_func("/proposals/distances-are-taken-as-they-are",
                    test_distances_are_taken_as_they_are);
    g_test_add_func("/proposals/bold-is-cleaned-and-read-again-when-that-changes",
                    test_bold_is_cleaned_and_read_again_when_that_changes);
    g_test_add_func("/import/roles-changed-faster-than-the-preview-all-hold",
                    test_roles_changed_faster_than_the_preview_all_hold);
    return g_test_run();
}
