/* Random tables in random dialects read back as written, and damaged ones never crash. */
#include "reading.h"

#define PICK(random, list) (list)[g_rand_int_range(random, 0, G_N_ELEMENTS(list))]

typedef struct {
    GRand *random;
    char delimiter, decimal;
    gboolean quotes_all;
    const char *line_end;
    GString *text, *expected;
} Writer;

static void put_cell(Writer *writer, const char *cell, gboolean is_first)
{
    if (!is_first)
        g_string_append_c(writer->text, writer->delimiter);
    if (!writer->quotes_all && !strchr(cell, writer->delimiter) && !strchr(cell, '"')) {
        g_string_append(writer->text, cell);
        return;
    }
    g_autoptr(GString) escaped = g_string_new(cell);
    g_string_replace(escaped, "\"", "\"\"", 0);
    g_string_append_printf(writer->text, "\"%s\"", escaped->str);
}

static void put_value(Writer *writer, gboolean is_first)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE] = "NA";
    /* Two decimals, as three after a comma are rightly refused as ambiguous. */
    if (g_rand_int_range(writer->random, 0, 10) > 0)
        g_ascii_formatd(text, sizeof text, "%g", g_rand_int_range(writer->random, -999, 999) / 4.0);
    g_string_append_printf(writer->expected, " %s", text);
    put_cell(writer, g_strdelimit(text, ".", writer->decimal), is_first);
}

static void put_table(Writer *writer)
{
    static const char *const names[] = {"TP53", "a b", "p,q", "p;q", "5\" x", "é", "it's", "1-Mar"};
    const int rows = g_rand_int_range(writer->random, 3, 12);
    const int columns = g_rand_int_range(writer->random, 2, 7);
    const gboolean has_names = g_rand_boolean(writer->random);
    const gboolean has_corner = has_names && g_rand_boolean(writer->random);

    if (has_corner)
        put_cell(writer, "gene", TRUE);
    for (int column = 0; column < columns; column++) {
        g_autofree char *heading = g_strdup_printf("s%d", column);
        put_cell(writer, heading, column == 0 && !has_corner);
        g_string_append_printf(writer->expected, "%s%s", column ? " " : "", heading);
    }
    for (int row = 0; row < rows; row++) {
        g_string_append(writer->text, writer->line_end);
        g_string_append(writer->expected, " /");
        if (has_names) {
            const char *name = PICK(writer->random, names);
            put_cell(writer, name, TRUE);
            g_string_append_printf(writer->expected, " %s:", name);
        }
        for (int column = 0; column < columns; column++)
            put_value(writer, column == 0 && !has_names);
    }
    if (g_rand_boolean(writer->random))
        g_string_append(writer->text, writer->line_end);
}

static void make_table(GRand *random, GString *text, GString *expected)
{
    static const char delimiters[] = {'\t', ',', ';', ' '}, decimals[] = {'.', ','};
    static const char *const line_ends[] = {"\n", "\r\n", "\r"};
    Writer writer = {.random = random, .text = text, .expected = expected};
    writer.delimiter = PICK(random, delimiters);
    writer.decimal = PICK(random, decimals);
    writer.quotes_all = g_rand_int_range(random, 0, 4) == 0;
    writer.line_end = PICK(random, line_ends);
    put_table(&writer);
}

static int count_rounds(void)
{
    return g_test_thorough() ? 20000 : 1500;
}

static void test_round_trip(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int i = 0; i < count_rounds(); i++) {
        g_autoptr(GString) text = g_string_new(NULL), expected = g_string_new(NULL);
        make_table(random, text, expected);
        g_auto(Reading) reading = read_bytes(text->str, -1, "threads=1");
        g_autofree char *actual = reading.matrix ? describe_matrix(reading.matrix) : NULL;
        if (g_strcmp0(actual, expected->str) != 0)
            g_test_message("%s", text->str);
        assert_gave(&reading, expected->str);
    }
}

static void mutate(GRand *random, GString *text)
{
    static const char troublesome[] = "\"\"\\\t,; \n\r#.-e9\xC3\xFF";
    const gssize place = g_rand_int_range(random, 0, (gint32)text->len + 1);
    const gssize run = g_rand_int_range(random, 1, 40);
    if (g_rand_int_range(random, 0, 3) > 0)
        g_string_insert_c(text, place, PICK(random, troublesome));
    else
        g_string_erase(text, place, MIN(run, (gssize)text->len - place));
}

static void test_mutations(void)
{
    static const char *const settings[] = {"threads=1", "threads=1 header=yes",
                                           "threads=1 header=no",
                                           "threads=1 decimal=, row-names=2"};
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (int i = 0; i < count_rounds(); i++) {
        g_autoptr(GString) text = g_string_new(NULL), expected = g_string_new(NULL);
        make_table(random, text, expected);
        for (int count = g_rand_int_range(random, 1, 12); count > 0; count--)
            mutate(random, text);
        g_auto(Reading) reading = read_bytes(text->str, (gssize)text->len, PICK(random, settings));
        g_autofree char *outcome =
            reading.matrix ? describe_matrix(reading.matrix) : g_strdup(reading.error->message);
        g_assert_true(g_utf8_validate(outcome, -1, NULL));
        if (reading.matrix)
            g_assert_cmpint(cop_matrix_get_stats(reading.matrix)->first_infinite, ==, -1);
        else
            assert_contains(outcome, "input");
    }
}

int main(int argc, char **argv)
{
    io_test_init(&argc, &argv);
    g_test_add_func("/table/random/reads-back-as-written", test_round_trip);
    g_test_add_func("/table/random/damage-gives-a-sound-matrix-or-a-message", test_mutations);
    return g_test_run();
}
