#include "reading.h"
#include <math.h>

typedef struct {
    const char *name;
    const char *settings;
    const char *text;
    const char *expected; /* a matrix, or part of a message */
} Case;

// clang-format off
static const Case applied[] = {
    {"cpm", "cpm", "1,5\n3,NA\n", "250000 1000000 / 750000 NA"},
    {"keep-rows-in-their-own-order", "keep-rows=z,w", "w,1\nx,2\nz,3\nw,4\n", "w: 1 / z: 3 / w: 4"},
    {"keep-rows-by-number", "keep-rows=3,1", "5\n6\n7\n", "1: 5 / 3: 7"},
    {"keep-a-name-with-a-comma", "keep-rows=\"a,b\",c", "id\tv\na,b\t1\na\t2\nc\t3\n", "v / a,b: 1 / c: 3"},
    {"keep-columns-before-centring", "keep-columns=c,a center=rows", "id,a,b,c\nx,1,50,3\n", "a c / x: -1 1"},
    {"keep-rows-after-cpm", "keep-rows=x cpm", "x,1\ny,3\n", "x: 250000"},
    {"max-missing-keeps-the-limit", "max-missing=0.5", "x,1,NA\ny,NA,NA\nz,1,2\n", "x: 1 NA / z: 1 2"},
    {"min-count-keeps-the-limit", "min-count=10", "x,4,6\ny,9,NA\nz,0,11\n", "x: 4 6 / z: 0 11"},
    {"median-of-ratios", "median-of-ratios", "1,4\n2,8\n0,6\n100,100\n", "2 2 / 4 4 / 0 3 / 200 50"},
    {"log2", "log2", "0,1\n7,NA\n", "0 1 / 3 NA"},
    {"top-variance-keeps-the-order", "top-variance=2", "w,0,2\nx,0,1\ny,0,9\nz,2,0\n", "w: 0 2 / y: 0 9"},
    {"top-variance-numbers-unnamed-rows", "top-variance=1", "0,1\n0,9\n", "2: 0 9"},
    {"top-variance-above-the-rows", "top-variance=5", "0,1\n0,9\n", "0 1 / 0 9"},
    {"impute-column-mean", "impute=mean", "1,2\nNA,4\n5,9\n", "1 2 / 3 4 / 5 9"},
    {"impute-row-mean", "impute=row-mean", "1,NA,5\n2,4,9\n", "1 3 5 / 2 4 9"},
    {"center-rows", "center=rows", "1,NA,5\n0.1,0.1,0.1\n", "-2 NA 2 / 0 0 0"},
    {"center-columns", "center=columns", "1,2\n3,8\n", "-1 -3 / 1 3"},
    {"scale-rows-divides-by-n-less-1", "scale=rows", "1,2,3,NA\n0,0,0,4\n", "-1 0 1 NA / -0.5 -0.5 -0.5 1.5"},
    {"scale-a-constant-column-to-0", "scale=columns", "1,0.1\n2,0.1\n3,0.1\n", "-1 0 / 0 0 / 1 0"},
    {"scale-at-any-magnitude", "scale=rows", "0,1e-310\n-1e308,1e308\n1,1.0000000000000002\n", "-0.7071068 0.7071068 / -0.7071068 0.7071068 / -0.7071068 0.7071068"},
    {"normalize", "normalize", "2,7,-1e308\n4,7,NA\n10,7,1e308\n", "0 0 0 / 0.25 0 NA / 1 0 1"},
    {"steps-in-order", "center=rows top-variance=1 log2", "x,0,7\ny,100,200\n", "x: -1.5 1.5"},
    {"drop-constant-alone", "drop-constant", "w,1,1,NA\nx,1,2,3\ny,NA,NA,NA\nz,NA,4,NA\n", "x: 1 2 3"},
    {"drop-rows-that-centring-makes-constant", "drop-constant center=columns scale=rows", "x,1,3\ny,2,1\nz,0,5\n", "y: 0.7071068 -0.7071068 / z: -0.7071068 0.7071068"},
    {"drop-rows-that-normalizing-makes-constant", "drop-constant normalize", "x,1,2\ny,2,6\nz,3,4\n", "y: 0.5 1 / z: 1 0.5"},
};

static const Case refused[] = {
    {"log2-of-a-negative", "log2", "id,a,b\nx,1,-0.5\n", "row 1 (\"x\"), column 2 (\"b\") is negative"},
    {"cpm-of-an-empty-column", "cpm", "1,0\n2,0\n", "column 2 has no counts"},
    {"impute-with-no-values", "impute=mean", "1,NA\n2,NA\n", "column 2 has no values"},
    {"dropping-every-row", "drop-constant", "1,1\n2,2\n", "every row is constant"},
    {"an-error-names-a-kept-column", "keep-columns=c log2", "id,a,c\nx,1,-1\n", "column 2 (\"c\") is negative"},
    {"names-that-match-nothing", "keep-rows=q", "x,1\ny,2\n", "no row matches --keep-rows (\"q\"); the rows have \"x\", \"y\""},
    {"filters-with-nothing-in-common", "min-count=2 keep-rows=x", "x,1\ny,2\n", "--keep-rows leaves no row"},
    {"low-counts-everywhere", "min-count=9", "1,1\n2,2\n", "no row has as many"},
    {"gaps-everywhere", "max-missing=0", "1,NA\nNA,2\n", "every row lacks"},
    {"ratios-with-a-zero-in-every-row", "median-of-ratios", "1,0\n0,2\n", "use --cpm"},
    {"overflow", "center=rows", "1.7e308,1.7e308,-1.7e308\n", "too large"},
};
// clang-format on

static void test_applies(gconstpointer data)
{
    const Case *test = data;
    g_auto(Reading) reading = read_bytes(test->text, -1, test->settings);
    assert_gave(&reading, test->expected);
}

static void test_refuses(gconstpointer data)
{
    const Case *test = data;
    g_auto(Reading) reading = read_bytes(test->text, -1, test->settings);
    assert_refused(&reading, test->expected);
}

static void test_constant_row(void)
{
    const char *text = "id,a,b,c\nx,1,2,3\nflat,0.1,0.1,0.1\ny,3,2,1\n";
    g_auto(Reading) refusal = read_bytes(text, -1, "scale=rows");
    g_assert_error(refusal.error, COP_ERROR, COP_ERROR_CONSTANT_ROW);
    assert_refused(&refusal, "row 2 (\"flat\")");
    assert_refused(&refusal, "--drop-constant");

    g_auto(Reading) dropped = read_bytes(text, -1, "scale=rows drop-constant");
    assert_gave(&dropped, "a b c / x: -1 0 1 / y: 1 0 -1");
    assert_contains(dropped.warnings->str, "dropped 1 constant row");
    g_assert_cmpint(
        json_object_get_int_member(cop_result_get_summary(dropped.result), "dropped_constant"), ==,
        1);
}

static void assert_column_is_z_scores(const CopMatrix *input, const CopMatrix *scaled,
                                      gint64 column)
{
    const gint64 rows = cop_matrix_get_rows(input);
    long double sum = 0, squares = 0;
    for (gint64 row = 0; row < rows; row++)
        sum += cop_matrix_get(input, row, column);
    const long double mean = sum / rows;
    for (gint64 row = 0; row < rows; row++)
        squares += powl(cop_matrix_get(input, row, column) - mean, 2);
    for (gint64 row = 0; row < rows; row++) {
        double expected =
            (double)((cop_matrix_get(input, row, column) - mean) / sqrtl(squares / (rows - 1)));
        g_assert_cmpfloat_with_epsilon(cop_matrix_get(scaled, row, column), expected, 1e-12);
    }
}

static void test_threads(void)
{
    enum {
        ROWS = 301,
        COLUMNS = 37
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 1; i <= ROWS * COLUMNS; i++)
        g_string_append_printf(text, "%de-3%c", g_rand_int_range(random, 900000, 999999),
                               i % COLUMNS ? ',' : '\n');

    g_auto(Reading) input = read_bytes(text->str, -1, NULL);
    g_auto(Reading) one = read_bytes(text->str, -1, "scale=columns threads=1");
    g_auto(Reading) three = read_bytes(text->str, -1, "scale=columns threads=3");
    const int bytes = (int)cop_matrix_get_bytes(input.matrix);
    g_assert_cmpmem(cop_matrix_get_values(one.matrix), bytes, cop_matrix_get_values(three.matrix),
                    bytes);
    for (gint64 column = 0; column < COLUMNS; column++)
        assert_column_is_z_scores(input.matrix, one.matrix, column);
}

static void add_cases(const char *verb, const Case *cases, gsize count, GTestDataFunc test)
{
    for (gsize i = 0; i < count; i++) {
        g_autofree char *path = g_strdup_printf("/prepare/%s/%s", verb, cases[i].name);
        g_test_add_data_func(path, &cases[i], test);
    }
}

int main(int argc, char **argv)
{
    io_test_init(&argc, &argv);
    add_cases("applies", applied, G_N_ELEMENTS(applied), test_applies);
    add_cases("refuses", refused, G_N_ELEMENTS(refused), test_refuses);
    g_test_add_func("/prepare/constant-row-is-named-with-the-way-out", test_constant_row);
    g_test_add_func("/prepare/z-scores-are-exact-on-any-thread-count", test_threads);
    return g_test_run();
}
