/* Files that other tools wrote are read rightly or refused, never misread. */
#include "reading.h"
#include <math.h>

static void test_other_formats(void)
{
    static const char *const cases[][2] = {
        {"#1.2\n1\t1\nName\tDescription\ta\nx\tp\t1\n", "GCT"},
        {"%%MatrixMarket matrix array real general\n1 1\n5\n", "Matrix Market"},
        {"% iris\n@RELATION iris\n@ATTRIBUTE a REAL\n@DATA\n1\n", "ARFF"},
        {"!Series_title\t\"x\"\nID_REF\ta\nx\t1\n", "GEO series"},
        {"^DATABASE = Geo\nID_REF\ta\nx\t1\n", "GEO SOFT"},
        {"+1 1:0.5 3:1\n-1 2:1 3:2\n", "LIBSVM"},
        {"id\tNAME\tGWEIGHT\ta\nx\tp\t1\t2\n", "Cluster 3.0"},
        {"Geneid\tChr\tStart\tEnd\tStrand\tLength\ta\nx\tc\t1\t2\t+\t2\t5\n", "featureCounts"},
        {"x\t8\n__no_feature\t2\n__alignment_not_unique\t0\n", "HTSeq"},
        {"\x89HDF\r\n\x1A\n1,2\n", "HDF5"},
        {"PK\3\4 1,2\n", "zip archive"},
        {"{\n \"a\": [1,\n2]}\n", "JSON"},
        {"\1\2\3\4,1\n", "binary"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Reading) reading = read_bytes(cases[i][0], -1, NULL);
        assert_refused(&reading, cases[i][1]);
    }
    g_auto(Reading) overruled = read_bytes("id\tGWEIGHT\ta\nx\t1\t2\n", -1, "format=tsv");
    assert_gave(&overruled, "GWEIGHT a / x: 1 2");
}

enum {
    PATH,
    ROWS,
    COLUMNS,
    MISSING,
    SUM,
    FIRST_NAME,
    N_FIELDS
};

static void assert_has_figures(const CopMatrix *matrix, char **fields)
{
    const gint64 rows = cop_matrix_get_rows(matrix), columns = cop_matrix_get_columns(matrix);
    g_assert_cmpint(rows, ==, g_ascii_strtoll(fields[ROWS], NULL, 10));
    g_assert_cmpint(columns, ==, g_ascii_strtoll(fields[COLUMNS], NULL, 10));
    g_assert_cmpint(cop_matrix_get_stats(matrix)->missing, ==,
                    g_ascii_strtoll(fields[MISSING], NULL, 10));

    double sum = 0, expected = g_ascii_strtod(fields[SUM], NULL);
    for (gint64 i = 0; i < rows * columns; i++) {
        double value = cop_matrix_get(matrix, i / columns, i % columns);
        sum += isnan(value) ? 0 : value;
    }
    g_assert_cmpfloat_with_epsilon(sum, expected, 1e-9 * fabs(expected));
    const char *name = cop_matrix_get_name(matrix, COP_AXIS_ROWS, 0);
    g_assert_cmpstr(name ? name : "-", ==, fields[FIRST_NAME]);
}

static void test_collection(void)
{
    const char *data = g_getenv("COPPICE_TEST_DATA");
    if (!data || !*data) {
        g_test_skip("COPPICE_TEST_DATA is not set");
        return;
    }
    g_autofree char *index = g_build_filename(data, "formats", "EXPECTED.tsv", NULL);
    g_autofree char *text = file_text(index);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
    g_assert_cmpuint(g_strv_length(lines), >, 1);

    for (char **line = lines + 1; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, "\t", N_FIELDS + 1);
        g_autofree char *path = g_build_filename(data, "formats", fields[PATH], NULL);
        g_auto(Reading) reading = run_on_file("info", path, NULL);
        g_test_message("%s", reading.error ? reading.error->message : path);
        if (g_regex_match_simple("^(r_table|uci_data|npy)/", fields[PATH], 0, 0))
            g_assert_no_error(reading.error);
        if (reading.error)
            g_assert_true(
                g_regex_match_simple("this is an? |is a folder", reading.error->message, 0, 0));
        else
            assert_has_figures(reading.matrix, fields);
    }
}

int main(int argc, char **argv)
{
    io_test_init(&argc, &argv);
    g_test_add_func("/formats/others-are-refused-by-name", test_other_formats);
    g_test_add_func("/formats/collection-is-read-rightly-or-refused", test_collection);
    return g_test_run();
}
