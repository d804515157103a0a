#include "core/preview.h"
#include "reading.h"

static CopJob *job_for(const char *text, const char *settings)
{
    g_autofree char *path = scratch_file("input", text, -1);
    CopJob *job = job_with("info", settings);
    g_assert_true(cop_job_set(job, "file", path, NULL));
    return job;
}

static CopPreview *look(const CopJob *job)
{
    g_autoptr(GError) error = NULL;
    CopPreview *preview = cop_input_preview(job, 2, NULL, &error);
    g_assert_no_error(error);
    return preview;
}

/* `expected` is like "id:n a:v / x 1": each heading with its role's initial, and then the rows. */
static void assert_shows(const CopPreview *preview, const char *expected)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (gint64 i = 0; i < preview->n_columns; i++)
        g_string_append_printf(text, "%s%s:%c", i > 0 ? " " : "", preview->columns[i].heading,
                               "vnai"[preview->columns[i].role]);
    for (gint64 i = 0; i < preview->n_rows * preview->n_columns; i++)
        g_string_append_printf(text, "%s %s", i % preview->n_columns ? "" : " /",
                               preview->cells[i]);
    g_assert_cmpstr(text->str, ==, expected);
}

static void test_formats(void)
{
    static const char *const cases[][3] = {
        {"id;a;k\n\"0\"\"7\";1,50;p\ny;NA;q\nz;3;r\n", "csv",
         "id:n a:v k:a / 0\"7 1,50 p / y NA q"},
        {"#1.2\n1\t1\nName\tDescription\ta\nx\t5\t1\n", "gct", "Name:n Description:a a:v / x 5 1"},
        {"@attribute a real\n@attribute k {0,1}\n@data\n{0 2}\n", "arff", "a:v k:a / 2 0"},
        {"+1 2:0.5\n", "libsvm", "label:a :v :v / +1 0 0.5"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(CopJob) job = job_for(cases[i][0], NULL);
        g_autoptr(CopPreview) preview = look(job);
        g_assert_no_error(preview->problem);
        g_assert_cmpstr(json_object_get_string_member(preview->detected, "format"), ==,
                        cases[i][1]);
        assert_shows(preview, cases[i][2]);
        g_assert_cmpint(preview->total_rows, ==, i == 0 ? 3 : 1);
        g_assert_cmpint(preview->has_roles, ==, i < 3);
        g_assert_cmpint(cop_preview_takes(preview, "delimiter"), ==, i == 0);
    }
}

static void test_problems(void)
{
    static const char *const cases[][3] = {
        {"a,b\n1,2\n3,x\n5,6\n", "\"x\" is not a number", "a:v b:v / 1 2 / 3 x"},
        {"id,b\nx,2\ny\nz,6\n", "line 3 has 1 cell", "id:n b:v / x 2 / y "},
        {"a\tb\n1,234\t2\n", "--decimal", "a:v b:v / 1,234 2"},
        {"id,k\nx,p\n", "no column holds numbers", ":n :a / id k / x p"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(CopJob) job = job_for(cases[i][0], i == 3 ? "header=no" : NULL);
        g_autoptr(CopPreview) preview = look(job);
        assert_contains(preview->problem->message, cases[i][1]);
        assert_shows(preview, cases[i][2]);
    }
}

/* Headings that repeat, hold commas or are numbers must not make a change land elsewhere. */
static void test_roles(void)
{
    g_autoptr(CopJob) job = job_for("id,a,a,\"b,c\",2,none,class\n1,2,3,4,5,6,7\n", NULL);
    CopRole roles[] = {COP_ROLE_NAMES, 0, 0, 0, 0, 0, COP_ROLE_ANNOTATION};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int step = 0; step < 200; step++) {
        g_autoptr(CopPreview) preview = look(job);
        const int column = g_rand_int_range(random, 0, G_N_ELEMENTS(roles));
        const CopRole role = g_rand_int_range(random, 0, COP_ROLE_IGNORED + 1);
        for (int i = 0; i < (int)G_N_ELEMENTS(roles); i++) {
            g_assert_cmpint(preview->columns[i].role, ==, roles[i]);
            if (role == COP_ROLE_NAMES && roles[i] == COP_ROLE_NAMES)
                roles[i] = COP_ROLE_ANNOTATION;
        }
        roles[column] = role;
        cop_preview_set_role(preview, job, column, role);
    }
}

static void test_long_file(void)
{
    g_autoptr(GString) text = g_string_new("!Series_title\tt\n");
    while (text->len < 2000000)
        g_string_append(text, "!Series_summary\ta preamble that is longer than the first look\n");
    g_string_append(text, "!series_matrix_table_begin\nID_REF\ta\n");
    while (text->len < 9000000)
        g_string_append(text, "a probe with a long name, so that there are few\t1\n");
    g_string_append(text, "never\treached\n");
    g_autoptr(CopJob) job = job_for(text->str, NULL);
    g_autoptr(CopPreview) preview = look(job);
    g_assert_no_error(preview->problem);
    g_assert_true(preview->is_partial);
    g_assert_cmpint(preview->total_rows, ==, -1);
    g_assert_cmpint(preview->n_rows, ==, 2);
}

static void test_large_matrix(void)
{
    g_autoptr(CopJob) job =
        job_for("%%MatrixMarket matrix coordinate real general\n30000 9000 1\n1 1 1\n", NULL);
    g_autoptr(CopPreview) preview = look(job);
    g_assert_no_error(preview->problem);
    g_assert_cmpint(preview->total_rows, ==, 30000);
    g_assert_cmpint(preview->n_rows, ==, 0);
}

int main(int argc, char **argv)
{
    io_test_init(&argc, &argv);
    g_test_add_func("/preview/shows-cells-as-typed-with-their-roles", test_formats);
    g_test_add_func("/preview/still-shows-rows-that-cannot-be-read", test_problems);
    g_test_add_func("/preview/changes-just-the-chosen-role", test_roles);
    g_test_add_func("/preview/reads-only-the-start-of-a-long-file", test_long_file);
    g_test_add_func("/preview/gives-only-the-shape-of-a-large-matrix", test_large_matrix);
    return g_test_run();
}
