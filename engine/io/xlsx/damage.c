/* A spreadsheet turns the gene MARCH1 into a date as it is typed, and the name is lost. That cannot
 * be undone, but a date among cells of other kinds gives it away. */
#include "io/xlsx/workbook.h"
#include <math.h>

typedef struct {
    gint64 row; /* 0 if there is none */
    char text[32];
} Suspect;

typedef struct {
    gint32 counts[COP_N_SEEN];
    Suspect date, number; /* the first of each */
} Column;

struct CopDamage {
    Column columns[COP_SHEET_COLUMNS];
};

CopDamage *cop_damage_new(void)
{
    return g_new0(CopDamage, 1);
}

void cop_damage_free(CopDamage *damage)
{
    g_free(damage);
}

char *cop_cell_address(gint64 row, gint64 column)
{
    GString *address = g_string_new(NULL);
    for (gint64 rest = column; rest >= 0; rest = rest / 26 - 1)
        g_string_prepend_c(address, (char)('A' + rest % 26));
    g_string_append_printf(address, "%" G_GINT64_FORMAT, row);
    return g_string_free(address, FALSE);
}

CopSeen cop_damage_classify_number(double value)
{
    const double year_2000 = 36526, year_2050 = 54789;
    return (value >= year_2000 && value < year_2050 && value == rint(value)) || value >= 1e15
               ? COP_SEEN_ODD_NUMBER
               : COP_SEEN_NUMBER;
}

void cop_damage_note(CopDamage *damage, gint64 row, gint64 column, CopSeen seen, const char *text)
{
    Column *tally = &damage->columns[column];
    Suspect *suspect = seen == COP_SEEN_ODD_NUMBER ? &tally->number : &tally->date;
    tally->counts[seen] += tally->counts[seen] < G_MAXINT16;
    if (seen != COP_SEEN_TEXT && seen != COP_SEEN_NUMBER && suspect->row == 0) {
        suspect->row = row;
        g_strlcpy(suspect->text, g_str_is_ascii(text) ? text : "", sizeof suspect->text);
    }
}

/* A column of dates under one heading is what it seems. */
static const Suspect *find_suspect(const Column *column)
{
    const gint32 *counts = column->counts;
    const gint32 numbers = counts[COP_SEEN_NUMBER] + counts[COP_SEEN_ODD_NUMBER];
    if (counts[COP_SEEN_SHORT_DATE] > 0 ||
        (counts[COP_SEEN_DATE] > 0 && (counts[COP_SEEN_TEXT] > 1 || numbers > 0)))
        return &column->date;
    return counts[COP_SEEN_ODD_NUMBER] > 0 && counts[COP_SEEN_TEXT] > numbers + 1 ? &column->number
                                                                                  : NULL;
}

void cop_damage_warn(const CopDamage *damage, const CopPackage *package)
{
    for (gint64 i = 0; i < COP_SHEET_COLUMNS; i++) {
        const Suspect *suspect = find_suspect(&damage->columns[i]);
        if (!suspect)
            continue;
        g_autofree char *address = cop_cell_address(suspect->row, i);
        cop_context_warn(package->context,
                         "%s: cell %s holds the %s %s, which is read as that text; spreadsheets "
                         "make such %s, so check it and its like against the original",
                         cop_source_get_name(package->source), address,
                         suspect == &damage->columns[i].date ? "date" : "number", suspect->text,
                         suspect == &damage->columns[i].date
                             ? "dates of gene names such as MARCH1 and SEPT2"
                             : "numbers of names such as MARCH1 and 2310009E13");
        return;
    }
}
