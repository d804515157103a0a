/* Splitting a row of a table into cells, and telling what a cell holds. */
#pragma once

#include <glib.h>

/* Without its quotes and the spaces around it. It points into the table's text. */
typedef struct {
    char *start;
    gint64 length;
    gboolean quoted;
} CopCell;

/* A place in a row of a CopText. The delimiter ' ' stands for any run of spaces and tabs. */
typedef struct {
    char *next; /* after the last cell, the start of the next row */
    char delimiter;
    gboolean at_end;
} CopCursor;

/* Gives the next cell, or FALSE after the last. A quote that does not enclose a whole cell is an
 * ordinary character. */
gboolean cop_cursor_next(CopCursor *cursor, CopCell *cell);

/* Returns the cell as a string, made in place: the row cannot be split again. */
char *cop_cell_take_text(const CopCell *cell);

/* Returns a copy of that string, and leaves the row as it is. */
char *cop_cell_dup_text(const CopCell *cell);

/* Whether the cell is `word`, in any letter case. */
gboolean cop_cell_is(const CopCell *cell, const char *word);

/* Whether the cell is one of `words`, which ends with NULL, in any letter case. */
gboolean cop_cell_is_one_of(const CopCell *cell, const char *const *words);

typedef enum {
    COP_CELL_NUMBER,
    COP_CELL_EMPTY,
    COP_CELL_MISSING,   /* NA and the like */
    COP_CELL_INFINITE,  /* inf, or too large for a double */
    COP_CELL_MALFORMED, /* meant as a number: 12%, (0.5), <3, or with the other decimal mark */
    COP_CELL_WORD,
    COP_N_CELL_KINDS,
} CopCellKind;

typedef struct {
    char decimal;
    gboolean allows_groups; /* of thousands, as in 1,234.5 */
} CopNotation;

/* Sets `value` if the cell is a number. */
CopCellKind cop_cell_read(const CopCell *cell, CopNotation notation, double *value);

/* The kind of a cell while the decimal mark is not known: either makes a number. */
CopCellKind cop_cell_guess_kind(const CopCell *cell);

/* Whether it is a number with its thousands set apart, if `decimal` is the decimal mark. */
gboolean cop_cell_is_grouped(const CopCell *cell, char decimal);
