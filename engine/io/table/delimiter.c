/* Telling a table's delimiter from its first rows. */
#include "io/table/grid.h"

enum {
    SAMPLE_BYTES = 1 << 18
};

static const struct {
    char delimiter;
    const char *name;
} names[] = {
    {'\t', "tab"}, {',', "comma"}, {';', "semicolon"}, {' ', "space"}, {'|', "bar"}, {'\t', "\\t"},
};

char cop_delimiter_parse(const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_ascii_strcasecmp(name, names[i].name) == 0)
            return names[i].delimiter;
    if (strlen(name) != 1 || strchr("\"+-.#", *name) ||
        !(g_ascii_ispunct(*name) || *name == ' ' || *name == '\t'))
        return 0;
    return *name;
}

char *cop_delimiter_to_name(char delimiter)
{
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
        if (names[i].delimiter == delimiter)
            return g_strdup(names[i].name);
    return g_strndup(&delimiter, 1);
}

/* The first row only breaks a tie, as it may be a title or a short header. */
gint64 cop_usual_cell_count(const gint64 *counts, int n_rows)
{
    gint64 usual = n_rows > 0 ? counts[0] : 0;
    int most_votes = 0;
    for (int i = 1; i < n_rows; i++) {
        int votes = counts[0] == counts[i];
        for (int j = 1; j < n_rows; j++)
            votes += 2 * (counts[j] == counts[i]);
        if (votes > most_votes) {
            most_votes = votes;
            usual = counts[i];
        }
    }
    /* A header over one short row, as in a file that is cut short. */
    return n_rows == 2 && counts[0] > usual ? counts[0] : usual;
}

/* How the first rows come apart at one delimiter. */
typedef struct {
    char delimiter;
    gboolean splits;
    int rows, agreeing_rows;
    gint64 number_bytes;
    gint64 straddling_cells;
} Trial;

/* "5 2" is what a split at commas leaves of "1,5 2,25". */
static gboolean straddles_numbers(const CopCell *cell)
{
    return memchr(cell->start, ' ', cell->length) &&
           (gint64)strspn(cell->start, "0123456789 -") >= cell->length;
}

static Trial try_delimiter(char *text, char delimiter)
{
    Trial trial = {.delimiter = delimiter};
    gint64 counts[COP_GRID_SAMPLE] = {0};
    gboolean has_later_cell = FALSE;
    for (char *row = text; *row && trial.rows < COP_GRID_SAMPLE;) {
        if (trial.rows > 8 && row - text > SAMPLE_BYTES)
            break;
        if (*row == '#' || row[strspn(row, " \t")] == '\n') {
            row = strchr(row, '\n') + 1;
            continue;
        }
        CopCursor cursor = {row, delimiter, FALSE};
        gint64 count = 0;
        for (CopCell cell; cop_cursor_next(&cursor, &cell); count++) {
            if (cop_cell_guess_kind(&cell) == COP_CELL_NUMBER)
                trial.number_bytes += cell.length;
            trial.straddling_cells += straddles_numbers(&cell);
            has_later_cell |= count > 0 && cell.length > 0;
        }
        counts[trial.rows++] = count;
        row = cursor.next;
    }

    gint64 usual = cop_usual_cell_count(counts, trial.rows);
    for (int i = 0; i < trial.rows; i++)
        trial.agreeing_rows += counts[i] == usual;
    trial.splits = usual > 1 && has_later_cell &&
                   (delimiter != ' ' || trial.agreeing_rows > 1 || trial.number_bytes > 0);
    return trial;
}

/* Whether the other mark seems to be part of the cells, as a decimal comma is. */
static gboolean lies_inside_cells(const Trial *other, const Trial *spaces)
{
    if (other->agreeing_rows < other->rows && other->agreeing_rows <= spaces->agreeing_rows)
        return TRUE;
    return other->delimiter == ',' && 2 * other->straddling_cells >= other->rows;
}

/* Tabs are rare inside cells and spaces common, so neither is judged by the numbers it yields. */
static gboolean beats(const Trial *later, const Trial *earlier)
{
    if (!later->splits || !earlier->splits)
        return later->splits;
    if (earlier->delimiter == '\t')
        return FALSE;
    if (later->delimiter == ' ' && !lies_inside_cells(earlier, later))
        return FALSE;
    if (later->number_bytes != earlier->number_bytes)
        return later->number_bytes > earlier->number_bytes;
    return later->agreeing_rows > earlier->agreeing_rows;
}

char cop_delimiter_detect(char *text, const char *candidates)
{
    Trial best = {.delimiter = candidates[0]};
    if (candidates[1] == '\0')
        return best.delimiter;
    for (; *candidates; candidates++) {
        Trial trial = try_delimiter(text, *candidates);
        if (beats(&trial, &best))
            best = trial;
    }
    return best.delimiter;
}
