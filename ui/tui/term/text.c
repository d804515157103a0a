#include "ui/tui/term/text.h"

#include "app/session/plain-text.h"

#define WIDEST_TEXT 2000

/* What stands in for the interface's own signs where the character set lacks them. */
static const struct {
    const char *signs, *ascii;
} stand_ins[] = {
    {"─−–·", "-"}, {"│", "|"},  {"┌┐└┘├┤┬┴┼╭╮╰╯", "+"},
    {"━", "="},    {"┊", ":"},  {"█┃●■", "#"},
    {"░", "."},    {"▸›", ">"}, {"◂‹", "<"},
    {"▾▼", "v"},   {"▴▲", "^"}, {"×✗", "x"},
    {"“”", "\""},  {"‘’", "'"}, {"•✓", "*"},
    {"…", "~"},    {"≤", "<="}, {"≥", ">="},
    {"↑", "Up"},   {"↓", "Dn"}, {"←", "Lt"},
    {"→", "Rt"},   {"±", "+-"},
};

gboolean tui_text_can_show(gunichar character)
{
    char bytes[MB_LEN_MAX];
    return wcwidth((wchar_t)character) >= 0 &&
           wcrtomb(bytes, (wchar_t)character, &(mbstate_t){0}) != (size_t)-1;
}

static int append_ascii(GArray *glyphs, const char *text)
{
    for (const char *byte = text; *byte; byte++)
        g_array_append_vals(glyphs, &(TuiGlyph){{(guchar)*byte}, 1}, 1);
    return (int)strlen(text);
}

static gboolean attach_mark(GArray *glyphs, gunichar mark)
{
    if (glyphs->len == 0)
        return FALSE;
    TuiGlyph *base = &g_array_index(glyphs, TuiGlyph, glyphs->len - 1);
    size_t length = wcslen(base->characters);
    if (length < TUI_GLYPH_LENGTH)
        base->characters[length] = (wchar_t)mark;
    return TRUE;
}

/* Appends the character at `*text` and steps over it. Returns the width that it added. */
static int append_next(GArray *glyphs, const char **text)
{
    char spelling[COP_SPELLING_SIZE];
    gunichar character = cop_plain_text_next(text, spelling);
    if (spelling[0])
        return append_ascii(glyphs, spelling);
    if (tui_text_can_show(character)) {
        int width = wcwidth((wchar_t)character);
        if (width > 0)
            g_array_append_vals(glyphs, &(TuiGlyph){{(wchar_t)character}, width}, 1);
        if (width > 0 || attach_mark(glyphs, character))
            return width;
    }
    for (gsize i = 0; i < G_N_ELEMENTS(stand_ins); i++)
        if (g_utf8_strchr(stand_ins[i].signs, -1, character))
            return append_ascii(glyphs, stand_ins[i].ascii);
    g_snprintf(spelling, sizeof spelling, character > 0xffff ? "\\U%08x" : "\\u%04x", character);
    return append_ascii(glyphs, spelling);
}

static GArray *new_glyphs(void)
{
    return g_array_sized_new(FALSE, FALSE, sizeof(TuiGlyph), 32);
}

GArray *tui_text_shape(const char *text, int width)
{
    GArray *glyphs = new_glyphs();
    int used = 0;
    while (*text && used <= width)
        used += append_next(glyphs, &text);
    if (used <= width)
        return glyphs;
    while (glyphs->len > 0 && used >= width) {
        used -= g_array_index(glyphs, TuiGlyph, glyphs->len - 1).width;
        g_array_set_size(glyphs, glyphs->len - 1);
    }
    if (width > 0)
        append_next(glyphs, &(const char *){"…"});
    return glyphs;
}

/* Steps over as much as fits in `*width`, which becomes the width of that. */
static const char *skip_fitting(const char *text, int *width)
{
    g_autoptr(GArray) glyphs = new_glyphs();
    int used = 0;
    for (const char *next = text; *text; text = next) {
        int added = append_next(glyphs, &next);
        if (used + added > *width)
            break;
        used += added;
    }
    *width = used;
    return text;
}

int tui_text_measure(const char *text)
{
    int width = WIDEST_TEXT;
    skip_fitting(text, &width);
    return width;
}

const char *tui_text_find_tail(const char *text, int width)
{
    const char *tail = text + strlen(text);
    while (tail > text) {
        const char *longer = g_utf8_find_prev_char(text, tail);
        if (!longer || tui_text_measure(longer) > width)
            break;
        tail = longer;
    }
    return tail;
}

static void wrap_paragraph(GStrvBuilder *lines, const char *text, int width)
{
    do {
        const char *end = skip_fitting(text, &(int){width});
        const char *space = *end ? memrchr(text, ' ', end - text + 1) : NULL;
        if (space && space > text)
            end = space;
        else if (end == text && *end)
            end = g_utf8_find_next_char(text, NULL);
        g_autofree char *line = g_strndup(text, end - text);
        g_strv_builder_add(lines, line);
        text = *end == ' ' ? end + 1 : end;
    } while (*text);
}

GStrv tui_text_wrap(const char *text, int width)
{
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    g_auto(GStrv) paragraphs = g_strsplit(text, "\n", -1);
    for (char **paragraph = paragraphs; *paragraph; paragraph++)
        wrap_paragraph(lines, *paragraph, width);
    return g_strv_builder_end(lines);
}
