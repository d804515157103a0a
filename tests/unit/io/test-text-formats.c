/* The text formats other than plain tables. */
#include "cases.h"

#define GCT "#1.2\n2\t2\nName\tDescription\ta\tb\n"
#define GCT_13                                                                                     \
    "#1.3\n2\t2\t1\t1\nid\tdose\ta\tb\ncell\t-666\tp\t-666\n01\t5\t1\t2\n02\t-666\t3\tNaN\n"
#define SERIES_HEAD                                                                                \
    "!Series_title\t\"t\"\n\n!Sample_title\t\"one\"\t\"two\"\n!Sample_geo_"                        \
    "accession\t\"GSM1\"\t\"GSM2\"\n"                                                              \
    "!Sample_characteristics_ch1\t\"age: 5\"\t\"sex: F\"\n!Sample_characteristics_ch1\t\"sex: "    \
    "M\"\t\"\"\n!series_matrix_table_begin\n"
#define SERIES                                                                                     \
    SERIES_HEAD "\"ID_REF\"\t\"GSM1\"\t\"GSM2\"\n20\t1\tnull\n21\t3\t4\n!series_matrix_table_"     \
                "end\n"
#define DATASET_HEAD                                                                               \
    "^DATASET = GDS1\n!dataset_feature_count = 1\n^SUBSET = GDS1_1\n!subset_description = ill\n"   \
    "!subset_sample_id = GSM2\n!subset_type = state\n^DATASET = GDS1\n#ID_REF = "                  \
    "probe\n!dataset_table_begin\n"
#define DATASET                                                                                    \
    DATASET_HEAD                                                                                   \
    "ID_REF\tIDENTIFIER\tGSM1\tGSM2\tGene ID\n7\tTP53\t1\t2\t7157\n!dataset_table_end\n"
#define FAMILY_HEAD                                                                                \
    "^SERIES = GSE1\n!Series_sample_id = GSM1\n!Series_sample_id = GSM2\n^PLATFORM = GPL1\n"       \
    "!platform_table_begin\nID\tGene Symbol\np\tTP53\n!platform_table_end\n^SAMPLE = GSM1\n"       \
    "!Sample_characteristics_ch1 = age: "                                                          \
    "5\n!sample_table_begin\nID_REF\tVALUE\tCALL\np\t1\tP\nq\t2\tA\n!sample_table_end\n"
#define FAMILY                                                                                     \
    FAMILY_HEAD                                                                                    \
    "^SAMPLE = "                                                                                   \
    "GSM2\n!sample_table_begin\nID_REF\tRAW\tVALUE\nr\t9\t5\np\t9\t3\n!sample_table_end\n"
#define MTX "%%MatrixMarket matrix "
#define SPARSE MTX "coordinate real general\n% note\n2 3 2\n1 3 1.5\n2 1 -2\n"
#define ARFF                                                                                       \
    "% note\n@RELATION r\n@attribute 'a b' REAL\n@attribute kind {p,'q, r'}\n@attribute c "        \
    "integer\n@data\n"

// clang-format off
static const Case accepted[] = {
    {"gct/1.2", GCT "01\t7\t1\t2\n#2\tna\t\t4\n", .expected = "a b / 01: 1 2 {Description=7} / #2: NA 4 {Description=na}"},
    {"gct/1.3", GCT_13, "a b / 01: 1 2 {dose=5} / 02: 3 NA {dose=}", .columns = "cell=p,"},
    {"gct/saved-by-a-spreadsheet", "#1.2;;\n1;1;\nName;Description;a\nx;1,234;1,5\n", .expected = "a / x: 1.5 {Description=1,234}"},
    {"gct/with-other-roles", GCT_13, "dose b / 01: 5 2 / 02: -666 NA", "value-columns=dose ignore=a", .columns = "cell=,"},
    {"cluster3/weights", "ORF\tNAME\tGWEIGHT\t0\t1\nEWEIGHT\t\t\t1\t0.5\n1\t2\t1\t3\t4\n", "0 1 / 1: 3 4 {NAME=2}", .warning = "not applied", .columns = "EWEIGHT=1,0.5"},
    {"cluster3/orders", "ORF\tGORDER\ta\nEORDER\t\t9\nAID\t2\t3\n", "a / AID: 3 {GORDER=2}", .columns = "EORDER=9"},
    {"cluster3/as-a-plain-table", "id\tGWEIGHT\ta\nx\t1\t2\n", "GWEIGHT a / x: 1 2", .settings = "format=tsv"},
    {"cdt/trees", "GID\tORF\tNAME\tGWEIGHT\ta\nAID\t\t\t\tARRY0X\nEWEIGHT\t\t\t\t1\nGENE1X\tx\tp\t1.0\t2\n", .expected = "a / x: 2 {NAME=p}"},
    {"cdt/more-annotations", "GID\tORF\tNAME\tn\tGWEIGHT\ta\nday\t\t\t\t\t7\nEWEIGHT\t\t\t\t\t1\nGENE1X\tx\tp\t5\t1\t2\n", "a / x: 2 {NAME=p} {n=5}", .columns = "day=7"},
    {"cdt/not-any-GID", "GID\ta\tb\nx\t1\t2\nAID\t3\t4\n", .expected = "a b / x: 1 2 / AID: 3 4"},
    {"featurecounts/more-attributes", "# Program\nGeneid\tChr\tStart\tEnd\tStrand\tLength\tgene_name\ta\n7\t1\t2\t3\t+\t2\tp\t5\n", .expected = "a / 7: 5 {Chr=1} {Start=2} {End=3} {Strand=+} {Length=2} {gene_name=p}"},
    {"featurecounts/saved-by-r", "Geneid Chr Start End Strand Length a\n1 x 1 2 3 + 2 5\n", .expected = "a / x: 5 {column 1=1} {Chr=1} {Start=2} {End=3} {Strand=+} {Length=2}"},
    {"featurecounts/any-case-and-order", "a,LENGTH,strand,end,start,chr,geneid\n5,2,+,3,2,1,x\n", .expected = "a / x: 5 {LENGTH=2} {strand=+} {end=3} {start=2} {chr=1}"},
    {"htseq/row-of-totals", "x\t8\n__no_feature\t2\nTotal\t10\n", "x: 8 / Total: 10", .warning = "totals"},
    {"htseq/numeric-names", "7\t8\n9\t0\n__no_feature\t2\n__alignment_not_unique\t0\n", .expected = "7: 8 / 9: 0"},
    {"htseq/header-and-symbols", "\t\ta\nx\tp\t8\n__no_feature\t\t2\n", .expected = "a / x: 8 {column 2=p}"},
    {"htseq/sorted", "gene,a\nX,1\n__ambiguous,2\ny,3\n", .expected = "a / X: 1 / y: 3"},
    {"htseq/first-releases", "x\t8\nno_feature\t2\nambiguous\t0\n", .expected = "x: 8"},
    {"series/characteristics-by-topic", SERIES, "GSM1 GSM2 / 20: 1 NA / 21: 3 4", .columns = "title=one,two age=5, sex=M,F"},
    {"series/column-removed", SERIES_HEAD "ID_REF\tGSM2\nx\t4\n!series_matrix_table_end\n", "GSM2 / x: 4", .columns = "title=two sex=F"},
    {"soft/dataset", DATASET, "GSM1 GSM2 / 7: 1 2 {IDENTIFIER=TP53} {Gene ID=7157}", .columns = "state=,ill"},
    {"soft/other-count", DATASET_HEAD "ID_REF\tGSM1\nx\t1\ny\t2\n!dataset_table_end\n", "GSM1 / x: 1 / y: 2", .warning = "line 2 promises 1 rows"},
    {"soft/family", FAMILY, "GSM1 GSM2 / p: 1 3 {symbol=TP53} / q: 2 NA {symbol=} / r: NA 5 {symbol=}", .columns = "age=5,"},
    {"mtx/coordinate", SPARSE, .expected = "0 0 1.5 / -2 0 0"},
    {"mtx/pattern", MTX "coordinate pattern symmetric\n2 2 1\n2 1\n", .expected = "0 1 / 1 0"},
    {"mtx/repeats", MTX "coordinate integer general\n1 1 2\n1 1 2\n1 1 3\n", "5", .warning = "line 4 repeats"},
    {"mtx/array", MTX "array real general\n2 2\n1\n2\n\n3\nnan\n", .expected = "1 3 / 2 NA"},
    {"mtx/skew-array", MTX "ARRAY real skew-symmetric\n3 3\n1\n2\n3\n", .expected = "0 -1 -2 / 1 0 -3 / 2 3 0"},
    {"mtx/open-end", MTX "array real general\n1 1\n12", "12", .warning = "may be cut short"},
    {"arff/dense", ARFF "1, 'q, r' ,2 % note\n\n?,?,?\n3 p 4\n", .expected = "a b c / 1 2 {kind=q, r} / NA NA {kind=} / 3 4 {kind=p}"},
    {"arff/sparse", ARFF "{0 1,1 'q, r'}\n{}\n{ 2 ? }, {3}\n", "a b c / 1 0 {kind=q, r} / 0 0 {kind=p} / 0 NA {kind=p}", .warning = "weights"},
    {"arff/roles", "@attribute s string\n@attribute n {0,1}\n@attribute a real\n@attribute class real\n@data\n'it\\'s',1,2,3\n", .expected = "a / it's: 2 {n=1} {class=3}"},
    {"arff/undeclared-value", ARFF "1,z,2\n", "a b c / 1 2 {kind=z}", .warning = "line 7: \"z\" is not among"},
    {"libsvm/from-one", "# note\n+1 3:1 1:0.5 \n-1\n2,3 2:nan # note\n", .expected = "0.5 0 1 {label=+1} / 0 0 0 {label=-1} / 0 NA 0 {label=2,3}"},
    {"libsvm/from-zero", "1 qid:4 1:2\n0 qid:5 0:3\n", .expected = "0 2 {label=1} {qid=4} / 3 0 {label=0} {qid=5}"},
    {"libsvm/without-labels", "1:2 2:0\n2:3\n", .expected = "2 0 / 0 3"},
    {"libsvm/not-times-in-a-header", "gene 0:00 0:30\nx 1 2\n", .expected = "0:00 0:30 / x: 1 2"},
};

static const Case refused[] = {
    {"gct/fewer-rows", GCT "x\tp\t1\t2\n", .expected = "line 2: it promises 2 rows, but the file has 1"},
    {"gct/more-rows", "#1.2\n1\t1\nName\tDescription\ta\nx\tp\t1\ny\tp\t2\n", .expected = "promises 1 rows, but the file has 2"},
    {"gct/other-columns", "#1.2\n1\t2\nName\tDescription\ta\nx\tp\t1\n", .expected = "line 3: the header has 3 cells"},
    {"gct/column-of-words", GCT "x\tp\t1\tu\ny\tq\t2\tv\n", .expected = "line 4, column 4"},
    {"gct/huge", "#1.2\n99999999999\t2\nName\tDescription\ta\tb\n", .expected = "past the limit"},
    {"gct/not-one", "a,b\n1,2\n", "line 1: a GCT file starts with", .settings = "format=gct"},
    {"featurecounts/not-one", "a,b\n1,2\n", "has Chr, Start", .settings = "format=featurecounts"},
    {"htseq/only-tallies", "__no_feature\t2\n", .expected = "no genes"},
    {"series/no-rows", SERIES_HEAD "ID_REF\tGSM1\n!series_matrix_table_end\n", .expected = "supplementary files"},
    {"series/no-end", SERIES_HEAD "ID_REF\tGSM1\nx\t1\n", .expected = "line 9: the file ends without"},
    {"series/two", SERIES SERIES, .expected = "another table follows"},
    {"soft/fewer-samples", FAMILY_HEAD, .expected = "names 2 samples, but has values for 1"},
    {"soft/probe-twice", "^SAMPLE = GSM1\n!sample_table_begin\nID_REF\tVALUE\np\t1\np\t2\n!sample_table_end\n", .expected = "line 5: \"p\" is in this sample's table twice"},
    {"soft/platform", "^PLATFORM = GPL1\n", .expected = "no samples"},
    {"mtx/more-entries", SPARSE "1 1 1\n", .expected = "line 6: this is past the 2 entries"},
    {"mtx/outside", MTX "coordinate real general\n2 2 1\n0 1 1\n", .expected = "line 3: row 0, column 1 is outside"},
    {"mtx/both-triangles", MTX "coordinate real symmetric\n2 2 2\n2 1 1\n1 2 1\n", .expected = "line 4: this entry or its mirror"},
    {"mtx/not-square", MTX "array real symmetric\n2 3\n", .expected = "must be square"},
    {"mtx/complex", MTX "array complex general\n1 1\n1 2\n", .expected = "\"complex\""},
    {"mtx/rows-on-lines", MTX "array real general\n2 2\n1 2\n3 4\n", .expected = "line 3: \"2\" is more than"},
    {"mtx/infinity", MTX "array real general\n1 1\ninf\n", .expected = "is infinite"},
    {"mtx/huge", MTX "coordinate real general\n900000000 90000000 1\n1 1 1\n", .expected = "of memory"},
    {"mtx/table-flag", SPARSE, "--header does not apply", .settings = "header=no"},
    {"arff/short-row", ARFF "1,p\n", .expected = "line 7: the row has values for 2 of the 3"},
    {"arff/long-row", ARFF "1,p,2,3\n", .expected = "more values than"},
    {"arff/word", ARFF "1,p,2\n1,p,5%\n", .expected = "line 8, column 3 (\"c\")"},
    {"arff/cut-in-a-class", "@attribute a real\n@attribute k {yes}\n@data\n1,ye", .expected = "cut short"},
    {"arff/open-quote", ARFF "1,'q,2\n", .expected = "quote is not closed"},
    {"arff/index-past-the-end", ARFF "{3 1}\n", .expected = "past the last attribute"},
    {"arff/open-brace", ARFF "{0 1\n", .expected = "line 7: a sparse row"},
    {"arff/relational", "@attribute a relational\n@data\n", .expected = "line 1: \"relational\""},
    {"libsvm/stray-word", "1 1:1 2:2\n1 1:1 x 2:2\n", .expected = "line 2: \"x\" is not a pair"},
    {"libsvm/index-twice", "1 1:1 1:2\n", .expected = "index 1 is given twice"},
    {"libsvm/cut-pair", "1 1:1 2:", .expected = "a value is left out"},
    {"libsvm/huge", "1 99999999999:1\n", .expected = "past the limit"},
};
// clang-format on

static void test_encodings_and_line_ends(void)
{
    static const char *const forms[][2] = {{"UTF-16", "\r\n"}, {"UTF-16BE", "\n"}, {"UTF-8", "\r"}};
    for (gsize i = 0; i < G_N_ELEMENTS(accepted) * G_N_ELEMENTS(forms); i++) {
        const Case *test = &accepted[i / G_N_ELEMENTS(forms)];
        const char *const *form = forms[i % G_N_ELEMENTS(forms)];
        g_autoptr(GString) text = g_string_new(test->text);
        g_string_replace(text, "\n", form[1], 0);
        gsize length;
        g_autofree char *bytes = g_convert(text->str, -1, form[0], "UTF-8", NULL, &length, NULL);
        g_auto(Reading) reading = read_bytes(bytes, (gssize)length, test->settings);
        assert_accepted(test, &reading);
    }
}

/* Formats with a count or an end mark: a cut anywhere before the last value or mark shows. */
static void test_cuts(void)
{
    static const char *const files[][2] = {
        {GCT_13, "format=gct"},  {SERIES, "format=series-matrix"}, {DATASET, "format=soft"},
        {FAMILY, "format=soft"}, {SPARSE, "format=mtx"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
        for (gsize length = 1; length < strlen(files[i][0]) - strlen("NaN\n"); length++) {
            g_auto(Reading) reading = read_bytes(files[i][0], (gssize)length, files[i][1]);
            g_assert_error(reading.error, COP_ERROR, COP_ERROR_INPUT);
        }
    }
}

static void test_tenx(void)
{
    g_autofree char *matrix = scratch_file("GSM1_matrix.mtx", SPARSE, -1);
    g_free(scratch_file("GSM1_genes.tsv", "1\tp\n2\tq\n", -1));
    g_auto(Reading) half = run_on_file("info", scratch_folder(), NULL);
    assert_contains(half.warnings->str, "no barcodes.tsv");

    g_free(scratch_file("GSM1_barcodes.tsv", "a\nb\nc\n", -1));
    g_auto(Reading) folder = run_on_file("info", scratch_folder(), NULL);
    g_auto(Reading) file = run_on_file("info", matrix, NULL);
    assert_gave(&folder, "a b c / 1: 0 0 1.5 {symbol=p} / 2: -2 0 0 {symbol=q}");
    assert_gave(&file, "a b c / 1: 0 0 1.5 {symbol=p} / 2: -2 0 0 {symbol=q}");

    g_free(scratch_file("GSM1_barcodes.tsv", "a\nb\n", -1));
    g_auto(Reading) unequal = run_on_file("info", scratch_folder(), NULL);
    assert_refused(&unequal,
                   "barcodes.tsv: it has 2 lines, but the matrix beside it has 3 columns");

    g_free(scratch_file("GSM2_matrix.mtx", SPARSE, -1));
    g_auto(Reading) two = run_on_file("info", scratch_folder(), NULL);
    assert_refused(&two, "more than one");
}

int main(int argc, char **argv)
{
    io_test_init(&argc, &argv);
    add_accepted("text-formats", accepted, G_N_ELEMENTS(accepted));
    add_refused("text-formats", refused, G_N_ELEMENTS(refused));
    g_test_add_func("/text-formats/reads/any-encoding-and-line-end", test_encodings_and_line_ends);
    g_test_add_func("/text-formats/refuses/a-file-that-is-cut-anywhere", test_cuts);
    g_test_add_func("/text-formats/reads/10x-with-the-lists-beside-it", test_tenx);
    return g_test_run();
}
