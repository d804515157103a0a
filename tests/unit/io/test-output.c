#include "core/output.h"
#include "io/newick.h"
#include "reading.h"

#define LINE "id,a\nw,0\nx,1\ny,3\nz,7\n"

static void assert_exports(const Reading *run, const char *output, const char *name,
                           const char *expected)
{
    g_autofree char *path = scratch_path(name);
    g_autoptr(GError) error = NULL;
    g_assert_no_error(run->error);
    cop_result_export(run->result, output, path, &error);
    g_assert_no_error(error);
    g_autofree char *text = file_text(path);
    g_assert_cmpstr(text, ==, expected);
}

static void test_text(void)
{
    g_auto(Reading) run = run_on_text("hac", LINE, "linkage=single k=2");
    assert_exports(&run, "tree", "t.tsv",
                   "left\tright\theight\tsize\n0\t1\t1\t2\n2\t4\t2\t3\n3\t5\t4\t4\n");
    assert_exports(&run, "tree", "t.NWK", "(z:4,(y:2,(w:1,x:1):1):2);\n");
    assert_exports(&run, "labels", "l.tsv", "name\tcluster\nw\t1\nx\t1\ny\t1\nz\t2\n");
}

static void test_npy(void)
{
    g_auto(Reading) run = run_on_text("hac", LINE, "linkage=single k=2");
    const char *const cases[][3] = {
        {"tree", "'shape': (3, 4)", "0 1 1 2 / 2 4 2 3 / 3 5 4 4"},
        {"labels", "i8', 'fortran_order': False, 'shape': (4,)", "1 / 1 / 1 / 2"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = scratch_path("out.npy");
        g_assert_true(cop_result_export(run.result, cases[i][0], path, NULL));
        g_autofree char *bytes = file_text(path);
        assert_contains(bytes + 10, cases[i][1]);
        g_assert_cmpint(bytes[127], ==, '\n');
        g_auto(Reading) back = run_on_file("info", path, NULL);
        assert_gave(&back, cases[i][2]);
    }
}

static void test_odd_names(void)
{
    g_auto(Reading) run = run_on_text(
        "hac", "id\ta\n=1+1\t0\nit's (a_b): \"c\"\t1\n-2\t3\n@x,y\t7\n", "linkage=single k=1");
    assert_exports(&run, "tree", "t.nwk",
                   "('@x,y':4,(-2:2,('=1+1':1,'it''s (a_b): \"c\"':1):1):2);\n");
    assert_exports(&run, "labels", "l.csv",
                   "name,cluster\n'=1+1,1\n\"it's (a_b): \"\"c\"\"\",1\n-2,1\n\"'@x,y\",1\n");
    assert_exports(&run, "labels", "l.tsv",
                   "name\tcluster\n=1+1\t1\n\"it's (a_b): \"\"c\"\"\"\t1\n-2\t1\n@x,y\t1\n");
}

static void test_axes(void)
{
    const char *text = "a,b,c\n0,1,9\n0,1,8\n";
    const char *columns = "name,cluster\na,1\nb,1\nc,2\n";
    g_auto(Reading) only = run_on_text("hac", text, "axis=columns k=2");
    assert_exports(&only, "labels", "l.csv", columns);
    assert_exports(&only, "column-labels", "l.csv", columns);
    g_auto(Reading) both = run_on_text("hac", text, "axis=both k=2 column-k=2");
    assert_exports(&both, "labels", "l.csv", "name,cluster\n1,1\n2,2\n");
    assert_exports(&both, "column-labels", "l.csv", columns);

    g_auto(Reading) uncut = run_on_text("hac", text, "axis=both column-k=2");
    g_autofree char *path = scratch_path("none.csv");
    g_assert_false(cop_output_is_in(cop_output_find("labels"), uncut.result));
    g_assert_false(cop_result_export(uncut.result, "labels", path, NULL));
    g_assert_false(g_file_test(path, G_FILE_TEST_EXISTS));
}

static void test_check(void)
{
    static const char *const cases[][4] = {
        {"tree", "-", NULL, NULL},
        {"tree", "t.png", NULL, ".npy, .tsv, .nwk"},
        {"labels", "l.csv", NULL, "-k K"},
        {"labels", "l.csv", "height=1", NULL},
        {"column-tree", "t.nwk", NULL, "--axis both"},
        {"column-labels", "l.npy", "axis=both k=2", "--column-k"},
        {"column-labels", "l.npy", "axis=columns k=2", NULL},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(CopJob) job = job_with("hac", cases[i][2]);
        g_autoptr(GError) error = NULL;
        cop_output_check(cop_output_find(cases[i][0]), job, cases[i][1], &error);
        if (!cases[i][3]) {
            g_assert_no_error(error);
            continue;
        }
        g_assert_error(error, COP_ERROR, COP_ERROR_USAGE);
        assert_contains(error->message, cases[i][3]);
    }
}

static void test_deep_chain(void)
{
    enum {
        LEAVES = 100000
    };
    g_autofree CopMerge *merges = g_new(CopMerge, LEAVES - 1);
    merges[0] = (CopMerge){0, 1, 1, 2};
    for (int i = 1; i < LEAVES - 1; i++)
        merges[i] = (CopMerge){i + 1, LEAVES + i - 1, i + 1, i + 2};

    g_autofree char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    g_assert_true(cop_newick_write(stream, &(CopTree){LEAVES, merges}, NULL, NULL));
    fclose(stream);
    g_assert_true(g_str_has_prefix(text, "(100000:99999,(99999:99998,("));
    assert_contains(text, ",(3:2,(1:1,2:1):1):1)");
    g_assert_true(g_str_has_suffix(text, "):1):1);\n"));
}

int main(int argc, char **argv)
{
    io_test_init(&argc, &argv);
    g_test_add_func("/output/writes-trees-and-labels-as-text", test_text);
    g_test_add_func("/output/writes-plain-numpy-arrays", test_npy);
    g_test_add_func("/output/odd-names-are-quoted-and-never-formulas", test_odd_names);
    g_test_add_func("/output/follows-the-clustered-axis", test_axes);
    g_test_add_func("/output/is-checked-before-the-run", test_check);
    g_test_add_func("/output/newick-of-a-deep-chain-needs-no-recursion", test_deep_chain);
    return g_test_run();
}
