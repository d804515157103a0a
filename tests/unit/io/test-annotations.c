#include "reading.h"

#define NAMED "id,a,b\nx,1,2\n07,3,4\nz,5,6\n"

static Reading annotate(const char *data, const char *flag, const char *annotations)
{
    g_autofree char *path = scratch_file("annotations", annotations, -1);
    g_autofree char *settings = g_strdup_printf("%s=%s", flag, path);
    return read_bytes(data, -1, settings);
}

static void test_by_name(void)
{
    g_auto(Reading) reading = annotate(
        NAMED, "annotations", "gene\tstage\tage\nother\tI\t1\n07\tstage 2\t030\nx\tI\t4\n");
    assert_gave(&reading, "a b / x: 1 2 {stage=I} {age=4} / 07: 3 4 {stage=stage 2} {age=030} / "
                          "z: 5 6 {stage=} {age=}");
    assert_contains(reading.warnings->str, "no annotation for 1 of the 3 rows: \"z\"");
}

static void test_columns(void)
{
    static const char *const files[][2] = {
        {"sample,kind\nb,q\na,p\n", "kind"},
        {"\"kind\"\n\"b\" \"q\"\n\"a\" \"p\"\n", "kind"},
        {"b;q\na;p\n", "annotation 1"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
        g_auto(Reading) reading = annotate(NAMED, "column-annotations", files[i][0]);
        assert_gave(&reading, "a b / x: 1 2 / 07: 3 4 / z: 5 6");
        const CopTextColumn *kind =
            cop_names_get_annotation(cop_matrix_get_names(reading.matrix, COP_AXIS_COLUMNS), 0);
        g_assert_cmpstr(kind->heading, ==, files[i][1]);
        g_assert_cmpstr(kind->values[0], ==, "p");
        g_assert_cmpstr(kind->values[1], ==, "q");
        g_assert_cmpstr(reading.warnings->str, ==, "");
    }
}

static void test_file_names(void)
{
    static const char *const cases[][4] = {
        {"id,a\ndir/S1.bam,1\nC:\\S2_Aligned.sortedByCoord.out.bam,2\n", "S2,q\nS1,p\n", "p q", ""},
        {"id,a\nS1,1\nS2,2\n", "file,kind\nx/S2.CEL.gz,q\nS1.sorted.bam,p\n", "p q", ""},
        {"id,a\nS1.bam,1\nS1,2\n", "S1,q\nS1.bam,p\n", "p q", ""},
        {"id,a\nS1.bam,1\nS1,2\n", "S1,q\n", " q", "\"S1.bam\""},
        {"id,a\nS1.2,1\nS2,2\n", "S1,p\nS2,q\n", " q", "\"S1.2\""},
        {"id,a\na/S1.bam,1\nb/S1.bam,2\n", "S1,p\n", "p p", "line 1 is joined to both"},
        {"id,a\nS1,1\nS2,2\n", "\"\",sample,kind\n1,S2,q\n2,S1,p\n", "p q", ""},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Reading) reading = annotate(cases[i][0], "annotations", cases[i][1]);
        g_assert_no_error(reading.error);
        const CopNames *names = cop_matrix_get_names(reading.matrix, COP_AXIS_ROWS);
        g_assert_cmpuint(cop_names_count_annotations(names), ==, 1);
        const char *const *kinds = cop_names_get_annotation(names, 0)->values;
        g_autofree char *both = g_strjoin(" ", kinds[0], kinds[1], NULL);
        g_assert_cmpstr(both, ==, cases[i][2]);
        g_assert_cmpint(reading.warnings->len > 0, ==, *cases[i][3] != '\0');
        assert_contains(reading.warnings->str, cases[i][3]);
    }
}

static void test_refusals(void)
{
    static const char *const cases[][3] = {
        {NAMED, "sample,kind\na,p\nb,q\n", "none of the names of the data's rows"},
        {NAMED, "id,kind\nx,p\nz,q\nx,q\n", "lines 2 and 4 give different annotations for \"x\""},
        {NAMED, "a/x.bam,p\nb/x.bam,q\n", "lines 1 and 2 give different annotations for \"x\""},
        {NAMED, "id,kind\nx,p\nz\n07,q\n", "line 3 has 1 cell"},
        {NAMED, "x\nz\n", "at least one of annotations"},
        {"1,2\n3,4\n", "id,kind\n1,p\n", "rows have no names"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Reading) reading = annotate(cases[i][0], "annotations", cases[i][1]);
        assert_refused(&reading, cases[i][2]);
    }
}

int main(int argc, char **argv)
{
    io_test_init(&argc, &argv);
    g_test_add_func("/annotations/join-by-name-and-report-the-missing", test_by_name);
    g_test_add_func("/annotations/of-columns-with-any-header", test_columns);
    g_test_add_func("/annotations/match-file-names-after-exact-ones", test_file_names);
    g_test_add_func("/annotations/refuse-a-file-that-does-not-fit", test_refusals);
    return g_test_run();
}
