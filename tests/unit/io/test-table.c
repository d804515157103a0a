/* How tables are read: each case is a text, and the matrix or the message that it gives. */
#include "cases.h"

#define PLAIN "a b / x: 1.5 2 / y: 3 -4"

// clang-format off
static const Case accepted[] = {
    {"tabs", "id\ta\tb\nx\t1.5\t2\ny\t3\t-4\n", .expected = PLAIN},
    {"commas", "id,a,b\nx,1.5,2\ny,3,-4", .expected = PLAIN},
    {"aligned-with-spaces", "  id  a   b\n x 1.5 \t2 \n y   3  -4\n", .expected = PLAIN},
    {"padded-cells", "id , a, b \nx , 1.5 , 2\ny, 3 ,-4 \n", .expected = PLAIN},
    {"all-in-quotes", "\"id\",\"a\",\"b\"\n\"x\",\"1.5\",\"2\"\n\"y\", \"3\" ,\"-4\"\n", .expected = PLAIN},
    {"any-line-end", "id,a,b\rx,1.5,2\r\ny,3,-4\r", .expected = PLAIN},
    {"byte-order-mark", "\xEF\xBB\xBFid,a,b\nx,1.5,2\ny,3,-4\n", .expected = PLAIN},
    {"comments-and-empty-rows", "# made, by, me\n\nid,a,b\n \nx,1.5,2\n# z,1,2\n,,\ny,3,-4\n\n", .expected = PLAIN},
    {"delimiter-ends-all-rows", "id,a,b,\nx,1.5,2,\ny,3,-4,\n", .expected = PLAIN},
    {"delimiter-ends-data-rows", "id,a,b\nx,1.5,2,\ny,3,-4,\n", .expected = PLAIN},
    {"delimiter-ends-the-header", "id,a,b,\nx,1.5,2\ny,3,-4\n", .expected = PLAIN},
    {"empty-first-column", ",id,a,b\n,x,1.5,2\n,y,3,-4\n", .expected = PLAIN},
    {"declared-delimiter", "sep=;\nid;a;b\nx;1.5;2\ny;3;-4\n", .expected = PLAIN},
    {"typographic-minus", "id,a,b\nx,1.5,2\ny,3,−4\n", .expected = PLAIN},
    {"title", "My data\n\nid,a,b\nx,1.5,2\ny,3,-4\n", PLAIN, .warning = "starts at line 3"},
    {"padded-title", "Report,,\n,,\n,a,b\nx,1.5,2\ny,3,-4\n", PLAIN, .warning = "\"Report\""},
    {"header-in-a-comment", "# a b\n1 2\n3 4\n", .expected = "a b / 1 2 / 3 4"},
    {"name-with-a-hash", "id,a\n#1,5\n#2,6\nx,7\n", "a / #1: 5 / #2: 6 / x: 7", .warning = "line 2"},
    {"row-of-units", "a,b\n-,n/a\n1,2\n", "a b / NA NA / 1 2", .warning = "line 2 has no numbers"},
    {"gap-among-unnamed-rows", "1,2\n,\n3,4\n", "1 2 / 3 4", .warning = "line 2 is skipped"},
    {"row-of-totals", "id,a\nx,1\nTotal,1\n", "a / x: 1 / Total: 1", .warning = "totals"},

    {"decimal-commas", "a;b\n1,5;2,25\n", .expected = "a b / 1.5 2.25"},
    {"decimal-commas-without-header", "1,5;2,25\n3,5;4,5\n", .expected = "1.5 2.25 / 3.5 4.5"},
    {"decimal-commas-with-tabs", "1,500\t2,25\n3\t4\n", .expected = "1.5 2.25 / 3 4"},
    {"decimal-commas-with-spaces", "1,5 2,25\n3,5 4,5\n", .expected = "1.5 2.25 / 3.5 4.5"},
    {"decimal-commas-in-quotes", "id,a,b\nx,\"1,5\",2\ny,3,-4\n", .expected = PLAIN},
    {"thousands-when-told", "a\tb\n1,234\t2,000.5\n", "a b / 1234 2000.5", .settings = "decimal=."},
    {"semicolons-inside-cells", "id,a,go\nx,1,p;q\ny,2,r;s\n", .expected = "a / x: 1 {go=p;q} / y: 2 {go=r;s}"},
    {"spaces-inside-cells", "gene 10,1\ngene 20,2\n", .expected = "gene 10: 1 / gene 20: 2"},

    {"no-header", "1,2\n3,4\n", .expected = "1 2 / 3 4"},
    {"names-without-header", "x,1,2\ny,3,4\n", .expected = "x: 1 2 / y: 3 4"},
    {"one-column", "my value\n1\n2\n", .expected = "my value / 1 / 2"},
    {"one-row", "x\t1\t2\n", .expected = "x: 1 2"},
    {"first-row-all-missing", "x,,\ny,3,4\nz,5,6\n", "x: NA NA / y: 3 4 / z: 5 6", .warning = "or a title"},
    {"short-header", "a b\nx 1.5 2\ny 3 -4\n", .expected = PLAIN},
    {"short-header-over-numeric-names", "\"a\" \"b\"\n\"01\" 1 2\n\"02\" 3 4\n", .expected = "a b / 01: 1 2 / 02: 3 4"},
    {"pandas-defaults", ",0,1\n0,5,6\n1,7,8\n", .expected = "0 1 / 0: 5 6 / 1: 7 8"},
    {"numeric-headings-after-id", "GeneID,01005,2.0\n007,1,2\n", .expected = "01005 2.0 / 007: 1 2"},
    {"heading-that-only-ends-in-id", "acid,b\n1,2\n", .expected = "acid b / 1 2"},
    {"doubtful-first-row", "0,1,2\n0.5,4,3\n", "0 1 2 / 0.5 4 3", .warning = "--header yes"},
    {"heading-with-a-hash", "#gene,0,10\nx,1,2\n", .expected = "0 10 / x: 1 2"},
    {"doubtful-header", "1,x,3\n4,5,6\n", "1 x 3 / 4 5 6", .warning = "--header no"},
    {"names-as-typed", "gene,a\nMARCH1,1\n1-Mar,2\n007,3\nNA,4\nNA,5\n", .expected = "a / MARCH1: 1 / 1-Mar: 2 / 007: 3 / NA: 4 / NA: 5"},
    {"quotes-inside-names", "id,a\n\"p \"\"q\"\", r\",1\n\"s \\\"t\\\"\",2\n5\" disk,3\n\"u\" v,4\n", .expected = "a / p \"q\", r: 1 / s \"t\": 2 / 5\" disk: 3 / \"u\" v: 4"},
    {"line-break-in-a-name", "id,a\n\"p\nq\",1\nr,2\n", "a / p\nq: 1 / r: 2", .warning = "lines 2 to 3"},
    {"windows-1252", "id,a\n\xE9t\xE9 \x80,1\n", .expected = "a / été €: 1"},
    {"missing-values", "a,b,c,d\n1,NA,,nan\n?,N/A,null,2\n#N/A,.,-,3\n", .expected = "a b c d / 1 NA NA NA / NA NA NA 2 / NA NA NA 3", .warning = "column 2 has only missing"},
    {"text-is-an-annotation", "a,day,b\n1,2024-01-02,2\n", .expected = "a b / 1 2 {day=2024-01-02}"},
    {"numeric-class", "a,Class,target\n1,02,3\n", .expected = "a / 1 {Class=02} {target=3}"},
    {"mostly-words", "a,b\n1,p\n2,q\n3,4\n", "a / 1 {b=p} / 2 {b=q} / 3 {b=4}", .warning = "column 2"},

    {"header-yes", "1,2\n3,4\n", "1 2 / 3 4", .settings = "header=yes"},
    {"header-no", "id,1\nx,2\n", "id: 1 / x: 2", .settings = "header=no"},
    {"row-names-by-heading", "a,n\n1,07\n", "a / 07: 1", .settings = "row-names=n"},
    {"row-names-none", "id,a\n7,1\n", "id a / 7 1", .settings = "row-names=none"},
    {"annotation-columns-and-ignore", "a,b,c,d\n1,2,3,4\n5,x,inf,8\n", "a / 1 {b=2} / 5 {b=x}", .settings = "annotation-columns=b ignore=c,4"},
    {"value-columns", "id,class\n7,1\n", "id class / 7 1", .settings = "value-columns=id,class"},
    {"number-under-numeric-headings", "id,1,2\nx,5,6\n", "2 / x: 6", .settings = "ignore=#2"},
    {"dos-end-mark", "1,2\r\n3,4\r\n\x1A", .expected = "1 2 / 3 4"},
    {"delimiter", "1:2\n3:4\n", "1 2 / 3 4", .settings = "delimiter=:"},
    {"transpose", "id,a,b\nx,1,2\ny,3,4\n", "x y / a: 1 3 / b: 2 4", .settings = "transpose"},
};

static const Case refused[] = {
    {"empty", "", .expected = "input: the file is empty"},
    {"only-comments", "# a\n\n", .expected = "only empty lines and comments"},
    {"only-a-header", "id,a,b\n", .expected = "a header but no rows"},
    {"only-text", "id,a\nx,p\ny,q\n", .expected = "no column holds numbers"},
    {"short-row", "a,b,c\n1,2,3\n4,5\n6,7,8\n", .expected = "line 3 has 2 cells, but other rows have 3"},
    {"long-row", "a,b\n1,2\n\n3,4,5\n6,7\n", .expected = "line 4 has 3 cells"},
    {"short-first-row", "1,2\n3,4,5\n6,7,8\n", .expected = "line 1 has 2 cells"},
    {"short-first-row-with-a-name", "x,1\ny,2,3\nz,4,5\n", .expected = "line 1 has 2 cells"},
    {"cut-short", "a,b,c\n1,2,3\n4,5", .expected = "seems to be cut short"},
    {"first-stray-word", "a,b\n1,2\n3,oops\nbad,4\n5,6\n", .expected = "line 3, column 2 (\"b\"): \"oops\" is not a number"},
    {"stray-word-in-the-first-column", "a,b\n1,2\nx,3\n4,5\n", .expected = "--row-names 1"},
    {"spreadsheet-error", "a,b\n1,2\n#DIV/0!,3\n4,5\n", .expected = "line 3, column 1"},
    {"infinity", "1,2\n3,-Inf\n", .expected = "line 2, column 2: \"-Inf\" is infinite"},
    {"infinity-in-the-first-row", "inf,2\n3,4\n", .expected = "line 1, column 1"},
    {"overflow", "1e999,2\n3,4\n", .expected = "is infinite"},
    {"hexadecimal", "a,b\n1,2\n3,0x10\n", .expected = "\"0x10\" is not a number"},
    {"dressed-numbers", "a,b\n1,(2)\n3,4%\n", .expected = "\"(2)\" is not a number"},
    {"thousands-or-decimals", "a\tb\n1,234\t2\n", .expected = "\"1,234\" may mark decimals or thousands"},
    {"two-decimal-marks", "a;b\n1.5;2,5\n3.5;4,5\n5.5;6\n", .expected = "line 2, column 2"},
    {"one-column-of-decimal-commas", "a\n1,5\n2,25\n", .expected = "--delimiter semicolon"},
    {"unknown-column", "a,b\n1,2\n", "has no column \"c\"", .settings = "ignore=c"},
    {"unknown-delimiter", "1,2\n", "--delimiter must be", .settings = "delimiter=tabs"},
    {"over-the-budget", "1,2\n3,4\n", "Reading", .settings = "max-memory=64"},
};
// clang-format on

static void test_summary(void)
{
    g_auto(Reading) reading = read_bytes("gene;a;note\nx;1,5;p\n", -1, NULL);
    JsonObject *summary = cop_result_get_summary(reading.result);
    g_assert_cmpstr(json_object_get_string_member(summary, "format"), ==, "csv");
    g_assert_cmpstr(json_object_get_string_member(summary, "delimiter"), ==, "semicolon");
    g_assert_cmpstr(json_object_get_string_member(summary, "decimal"), ==, "comma");
    g_assert_cmpstr(json_object_get_string_member(summary, "row_names"), ==, "gene");
    g_assert_true(json_object_get_boolean_member(summary, "header"));
    JsonArray *annotations = json_object_get_array_member(summary, "annotations");
    g_assert_cmpstr(json_array_get_string_element(annotations, 0), ==, "note");
}

static void test_wide_encodings(void)
{
    static const char *const encodings[] = {"UTF-16", "UTF-16LE", "UTF-16BE", "UTF-32"};
    for (gsize i = 0; i < G_N_ELEMENTS(encodings); i++) {
        gsize length;
        g_autofree char *bytes =
            g_convert("id\ta\r\nя😀\t1\r\n", -1, encodings[i], "UTF-8", NULL, &length, NULL);
        g_auto(Reading) whole = read_bytes(bytes, (gssize)length, NULL);
        assert_gave(&whole, "a / я😀: 1");
        g_auto(Reading) cut = read_bytes(bytes, (gssize)length - 1, NULL);
        assert_refused(&cut, "cut short");
    }
}

static void test_far_stray_word(void)
{
    g_autoptr(GString) text = g_string_new("a,b\n");
    for (int line = 2; line <= 100000; line++)
        g_string_append(text, line == 70001 || line == 99000 ? "1,x\n" : "1,2\n");
    g_auto(Reading) reading = read_bytes(text->str, -1, "threads=3");
    assert_refused(&reading, "line 70001, column 2");
}

/* Long enough for every pass to be shared out, with rows, quotes and characters across the seams.
 */
static void test_many_chunks(void)
{
    enum {
        ROWS = 150000
    };
    g_autoptr(GString) text = g_string_new("id,a,note,b\r\n");
    for (int row = 0; row < ROWS; row++)
        g_string_append_printf(text, "\"я😀%d%s\",%d.5,p,%s\r\n%s", row,
                               row % 3 ? "" : "\r\n1,2,3,4", row, row % 5 ? "1" : "NA",
                               row % 7 ? "" : ",,,\r\n");
    g_auto(Reading) reading = read_bytes(text->str, -1, "threads=3");
    g_assert_no_error(reading.error);
    g_assert_cmpint(cop_matrix_get_rows(reading.matrix), ==, ROWS);
    g_assert_cmpint(cop_matrix_get_stats(reading.matrix)->missing, ==, ROWS / 5);
    for (int row = 0; row < ROWS; row++) {
        g_autofree char *name = g_strdup_printf("я😀%d%s", row, row % 3 ? "" : "\n1,2,3,4");
        g_assert_cmpstr(cop_matrix_get_name(reading.matrix, COP_AXIS_ROWS, row), ==, name);
        g_assert_cmpfloat(cop_matrix_get(reading.matrix, row, 0), ==, row + 0.5);
    }
}

int main(int argc, char **argv)
{
    io_test_init(&argc, &argv);
    add_accepted("table", accepted, G_N_ELEMENTS(accepted));
    add_refused("table", refused, G_N_ELEMENTS(refused));
    g_test_add_func("/table/summary-says-what-was-decided", test_summary);
    g_test_add_func("/table/reads/utf-16-and-utf-32", test_wide_encodings);
    g_test_add_func("/table/refuses/a-stray-word-far-down", test_far_stray_word);
    g_test_add_func("/table/reads/a-long-file-on-several-threads", test_many_chunks);
    return g_test_run();
}
