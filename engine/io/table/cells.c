#include "io/table/cells.h"

#include "io/number.h"
#include <math.h>

enum {
    LONGEST_DRESSED_NUMBER = 64
};

static const char *const missing_words[] = {
    "NA", "N/A", "NaN", "-NaN", "null", "None", "?", ".", "-", "--", "#N/A", "#NA", "<NA>", NULL,
};
static const char *const infinite_words[] = {
    "inf", "+inf", "-inf",   "infinity", "+infinity", "-infinity",
    "∞",   "-∞",   "1.#INF", "-1.#INF",  NULL,
};

static gboolean is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static gboolean ends_cell(char c, char delimiter)
{
    return c == delimiter || c == '\n' || (delimiter == ' ' && c == '\t');
}

static char *skip_padding(char *p, char delimiter)
{
    while (is_blank(*p) && (*p != delimiter || delimiter == ' '))
        p++;
    return p;
}

static gboolean can_close(char *quote, char delimiter)
{
    return ends_cell(quote[1], delimiter) ||
           ends_cell(*skip_padding(quote + 1, delimiter), delimiter);
}

/* A quote inside a cell is written "" or, by R, \". */
static char *find_closing_quote(char *opening, char delimiter)
{
    for (char *p = strchr(opening + 1, '"'); p; p = strchr(p + 1, '"')) {
        if (p[-1] == '\\' && p[1] == '"' && can_close(p + 1, delimiter))
            return p + 1;
        if (p[1] == '"')
            p++;
        else if (can_close(p, delimiter))
            return p;
        else if (p[-1] != '\\')
            break;
    }
    return NULL;
}

gboolean cop_cursor_next(CopCursor *cursor, CopCell *cell)
{
    if (cursor->at_end)
        return FALSE;
    const char delimiter = cursor->delimiter;
    char *start = skip_padding(cursor->next, delimiter), *p = start;
    char *closing = *start == '"' ? find_closing_quote(start, delimiter) : NULL;
    if (closing) {
        *cell = (CopCell){start + 1, closing - start - 1, TRUE};
        p = closing + 1;
    } else {
        while (!ends_cell(*p, delimiter))
            p++;
        *cell = (CopCell){start, p - start, FALSE};
        while (cell->length > 0 && is_blank(start[cell->length - 1]))
            cell->length--;
    }
    p = skip_padding(p, delimiter);
    cursor->at_end = *p == '\n';
    cursor->next = p + (cursor->at_end || delimiter != ' ');
    return TRUE;
}

char *cop_cell_take_text(const CopCell *cell)
{
    char *out = cell->start, *end = cell->start + cell->length;
    for (const char *in = cell->start; in < end; in++) {
        if (cell->quoted && in + 1 < end && in[1] == '"') {
            gboolean doubled_follows = in + 2 < end && in[2] == '"';
            in += *in == '"' || (*in == '\\' && !doubled_follows);
        }
        *out++ = *in;
    }
    *out = '\0';
    return cell->start;
}

char *cop_cell_dup_text(const CopCell *cell)
{
    return cop_cell_take_text(
        &(CopCell){g_strndup(cell->start, cell->length), cell->length, cell->quoted});
}

gboolean cop_cell_is(const CopCell *cell, const char *word)
{
    return (gint64)strlen(word) == cell->length &&
           g_ascii_strncasecmp(cell->start, word, cell->length) == 0;
}

gboolean cop_cell_is_one_of(const CopCell *cell, const char *const *words)
{
    for (; *words; words++)
        if (cop_cell_is(cell, *words))
            return TRUE;
    return FALSE;
}

static gboolean is_number(const char *text, char decimal, double *value)
{
    const char *end = cop_number_scan(text, decimal, value);
    return end && *end == '\0';
}

/* Copies a short cell, trimmed, with ASCII in place of typographic signs, spaces and digits. */
static gboolean copy_plainly(const CopCell *cell, char *plain)
{
    char *out = plain;
    if (cell->length > LONGEST_DRESSED_NUMBER)
        return FALSE;
    for (const char *p = cell->start; p < cell->start + cell->length; p = g_utf8_next_char(p)) {
        gunichar c = g_utf8_get_char(p);
        if (c == 0x2212 || c == 0x2013) /* minus, en dash */
            c = '-';
        else if (c >= 0xFF01 && c <= 0xFF5E) /* full width */
            c -= 0xFF01 - '!';
        else if (c >= 0x80 && g_unichar_isspace(c))
            c = ' ';
        else if (c >= 0x80)
            c = g_unichar_type(c) == G_UNICODE_CURRENCY_SYMBOL ? '$' : 'x';
        *out++ = (char)c;
    }
    *out = '\0';
    g_strstrip(plain);
    return TRUE;
}

static gboolean is_grouped_number(const char *text, char decimal, double *value)
{
    static const char digits[] = "0123456789";
    const char *whole = text + (*text == '-' || *text == '+');
    const char *p = whole + strspn(whole, digits);
    const char mark = *p;
    if (p == whole || p - whole > 3 || *whole == '0' || !mark || mark == decimal ||
        !strchr(",. '", mark))
        return FALSE;

    char joined[LONGEST_DRESSED_NUMBER + 1];
    char *out = mempcpy(joined, text, p - text);
    for (; *p == mark && strspn(p + 1, digits) == 3; p += 4)
        out = mempcpy(out, p + 1, 3);
    g_strlcpy(out, p, sizeof joined - (out - joined));
    return (*p == '\0' || *p == decimal) && is_number(joined, decimal, value);
}

static gboolean is_dressed_number(char *text)
{
    gsize length = strlen(text);
    while (length > 0 && strchr(")%-*$ ", text[length - 1]))
        text[--length] = '\0';
    text += strspn(text, "(<>=~$'- ");
    double value;
    return is_number(text, '.', &value) || is_number(text, ',', &value) ||
           is_grouped_number(text, '.', &value) || is_grouped_number(text, ',', &value);
}

CopCellKind cop_cell_read(const CopCell *cell, CopNotation notation, double *value)
{
    if (cell->length == 0)
        return COP_CELL_EMPTY;
    /* Most names, which need not be compared with each of the words below. */
    if (g_ascii_isalpha(*cell->start) && !strchr("nNiI", *cell->start))
        return COP_CELL_WORD;
    if (cop_number_scan(cell->start, notation.decimal, value) == cell->start + cell->length)
        return isinf(*value) ? COP_CELL_INFINITE : COP_CELL_NUMBER;
    if (cop_cell_is_one_of(cell, missing_words))
        return COP_CELL_MISSING;
    if (cop_cell_is_one_of(cell, infinite_words))
        return COP_CELL_INFINITE;

    char plain[LONGEST_DRESSED_NUMBER + 1];
    if (g_ascii_isalpha(*cell->start) || !copy_plainly(cell, plain))
        return COP_CELL_WORD;
    if (*plain == '\0')
        return COP_CELL_EMPTY;
    if (is_number(plain, notation.decimal, value) ||
        (notation.allows_groups && is_grouped_number(plain, notation.decimal, value)))
        return isinf(*value) ? COP_CELL_INFINITE : COP_CELL_NUMBER;
    return is_dressed_number(plain) ? COP_CELL_MALFORMED : COP_CELL_WORD;
}

CopCellKind cop_cell_guess_kind(const CopCell *cell)
{
    double value;
    char decimal = memchr(cell->start, ',', cell->length) ? ',' : '.';
    return cop_cell_read(cell, (CopNotation){decimal, FALSE}, &value);
}

gboolean cop_cell_is_grouped(const CopCell *cell, char decimal)
{
    char plain[LONGEST_DRESSED_NUMBER + 1];
    double value;
    return copy_plainly(cell, plain) && is_grouped_number(plain, decimal, &value);
}
