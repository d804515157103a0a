/* What the sheets of a workbook share. */
#pragma once

#include "io/table/builder.h"
#include "io/xlsx/package.h"

typedef struct {
    char *name, *part;
    gboolean is_hidden;
} CopSheet;

/* How a cell's style shows a number. */
typedef struct {
    enum {
        COP_SHOWN_PLAIN,
        COP_SHOWN_DATE,
        COP_SHOWN_DAY_MONTH,  /* 1-Mar */
        COP_SHOWN_MONTH_YEAR, /* Mar-01 */
    } kind;
    int digits; /* to which zeros pad it, as in a postcode */
} CopNumberStyle;

typedef struct {
    CopPackage package;
    GArray *sheets;     /* of CopSheet; without those that are only a chart */
    GPtrArray *strings; /* the shared ones */
    GArray *styles;     /* of CopNumberStyle */
    gboolean starts_in_1904;
    char *strings_part, *styles_part; /* either may be NULL */
} CopWorkbook;

/* workbook.c: the first finds the sheets; the second reads the strings and the styles. */
gboolean cop_workbook_open(CopWorkbook *book, CopSource *source, CopContext *context,
                           GError **error);
gboolean cop_workbook_load(CopWorkbook *book, GError **error);
void cop_workbook_clear(CopWorkbook *book);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CopWorkbook, cop_workbook_clear)

/* styles.c */
gboolean cop_workbook_read_styles(CopWorkbook *book, GError **error);

/* styles.c: returns the date or time that a number stands for, or NULL if it can be none. */
char *cop_workbook_format_date(const CopWorkbook *book, CopNumberStyle style, double serial);

/* sheet.c: adds the sheet's cells, with `decimal` as the mark in its numbers, and gives the first
 * column that has any. */
gboolean cop_workbook_read_sheet(const CopWorkbook *book, const CopSheet *sheet, char decimal,
                                 CopGridBuilder *builder, gint64 *first_column, GError **error);

/* damage.c: noticing names that a spreadsheet has turned into dates or numbers. */

enum {
    COP_SHEET_COLUMNS = 16384
};

typedef enum {
    COP_SEEN_TEXT,
    COP_SEEN_NUMBER,
    COP_SEEN_DATE,
    COP_SEEN_SHORT_DATE, /* with no year, or no day */
    COP_SEEN_ODD_NUMBER, /* the count of days of a date, or a name such as 2310009E13 */
    COP_N_SEEN,
} CopSeen;

typedef struct CopDamage CopDamage;

CopDamage *cop_damage_new(void);
void cop_damage_free(CopDamage *damage);
CopSeen cop_damage_classify_number(double value);
void cop_damage_note(CopDamage *damage, gint64 row, gint64 column, CopSeen seen, const char *text);
void cop_damage_warn(const CopDamage *damage, const CopPackage *package);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CopDamage, cop_damage_free)

/* Returns "B7", from a row counted from 1 and a column counted from 0. */
char *cop_cell_address(gint64 row, gint64 column);
