#include "ui/tui/term/draw.h"

#include <curses.h>
#include <math.h>

#define MAX_HOTSPOTS 128

static struct {
    gboolean has_caret;
    int caret_x, caret_y;
    int n_hotspots;
    struct {
        TuiRect rect;
        int key;
    } hotspots[MAX_HOTSPOTS];
} frame;

TuiRect tui_take_top(TuiRect *rect, int height)
{
    TuiRect part = {rect->x, rect->y, rect->width, CLAMP(height, 0, rect->height)};
    rect->y += part.height;
    rect->height -= part.height;
    return part;
}

TuiRect tui_take_bottom(TuiRect *rect, int height)
{
    height = CLAMP(height, 0, rect->height);
    rect->height -= height;
    return (TuiRect){rect->x, rect->y + rect->height, rect->width, height};
}

TuiRect tui_take_left(TuiRect *rect, int width)
{
    TuiRect part = {rect->x, rect->y, CLAMP(width, 0, rect->width), rect->height};
    rect->x += part.width;
    rect->width -= part.width;
    return part;
}

TuiRect tui_take_right(TuiRect *rect, int width)
{
    width = CLAMP(width, 0, rect->width);
    rect->width -= width;
    return (TuiRect){rect->x + rect->width, rect->y, width, rect->height};
}

TuiRect tui_rect_line(TuiRect rect, int index)
{
    return (TuiRect){rect.x, rect.y + index, rect.width, index >= 0 && index < rect.height};
}

TuiRect tui_rect_inset(TuiRect rect, int columns, int lines)
{
    return (TuiRect){rect.x + columns, rect.y + lines, MAX(rect.width - 2 * columns, 0),
                     MAX(rect.height - 2 * lines, 0)};
}

TuiRect tui_rect_centre(TuiRect rect, int width, int height)
{
    width = MIN(width, rect.width);
    height = MIN(height, rect.height);
    return (TuiRect){rect.x + (rect.width - width) / 2, rect.y + (rect.height - height) / 2, width,
                     height};
}

gboolean tui_rect_contains(TuiRect rect, int x, int y)
{
    return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

TuiRect tui_draw_begin(void)
{
    tui_palette_use(TUI_PLAIN);
    erase();
    tui_clear_hotspots();
    frame.has_caret = FALSE;
    return (TuiRect){0, 0, COLS, LINES};
}

void tui_draw_end(void)
{
    if (!frame.has_caret)
        curs_set(0);
    move(frame.has_caret ? frame.caret_y : LINES - 1, frame.has_caret ? frame.caret_x : 0);
    refresh();
    if (frame.has_caret)
        curs_set(1);
}

void tui_hide_caret(void)
{
    frame.has_caret = FALSE;
}

void tui_place_caret(int x, int y)
{
    frame.has_caret = TRUE;
    frame.caret_x = x;
    frame.caret_y = y;
}

static int put_glyphs(int x, int y, const GArray *glyphs)
{
    int used = 0;
    for (guint i = 0; i < glyphs->len; i++) {
        const TuiGlyph *glyph = &g_array_index(glyphs, TuiGlyph, i);
        cchar_t cell;
        if (setcchar(&cell, glyph->characters, A_NORMAL, 0, NULL) == OK)
            mvadd_wch(y, x + used, &cell);
        used += glyph->width;
    }
    return used;
}

void tui_write(TuiRect *rect, TuiStyle style, const char *text)
{
    if (rect->height < 1)
        return;
    g_autoptr(GArray) glyphs = tui_text_shape(text, rect->width);
    tui_palette_use(style);
    tui_take_left(rect, put_glyphs(rect->x, rect->y, glyphs));
}

void tui_write_right(TuiRect *rect, TuiStyle style, const char *text)
{
    TuiRect part = tui_take_right(rect, tui_text_measure(text));
    tui_write(&part, style, text);
}

void tui_printf(TuiRect *rect, TuiStyle style, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *text = g_strdup_vprintf(format, values);
    va_end(values);
    tui_write(rect, style, text);
}

void tui_write_field(TuiRect *rect, int width, TuiStyle style, const char *text)
{
    TuiRect field = tui_rect_line(tui_take_left(rect, width), 0);
    tui_write(&field, style, text);
    style.underline = FALSE;
    tui_fill(field, style, " ");
}

void tui_write_centred(TuiRect rect, TuiStyle style, const char *text)
{
    TuiRect part = tui_rect_centre(rect, tui_text_measure(text), 1);
    tui_write(&part, style, text);
}

void tui_write_paragraph(TuiRect *rect, TuiStyle style, const char *text)
{
    g_auto(GStrv) lines = tui_text_wrap(text, rect->width);
    for (char **line = lines; *line && rect->height > 0; line++) {
        TuiRect place = tui_take_top(rect, 1);
        tui_printf(&place, style, "%s%s", *line, line[1] && rect->height == 0 ? "…" : "");
    }
}

int tui_measure_paragraph(const char *text, int width)
{
    g_auto(GStrv) lines = tui_text_wrap(text, width);
    return (int)g_strv_length(lines);
}

void tui_fill(TuiRect rect, TuiStyle style, const char *sign)
{
    g_autoptr(GArray) glyphs = tui_text_shape(sign, 1);
    tui_palette_use(style);
    for (int y = rect.y; y < rect.y + rect.height; y++)
        for (int x = rect.x; x < rect.x + rect.width; x++)
            put_glyphs(x, y, glyphs);
}

void tui_put(int x, int y, TuiStyle style, const char *sign)
{
    tui_fill((TuiRect){x, y, 1, 1}, style, sign);
}

TuiRect tui_draw_box(TuiRect rect, const char *title)
{
    TuiStyle style = {.ink = TUI_ACCENT_COLOUR};
    int right = rect.x + rect.width - 1, bottom = rect.y + rect.height - 1;
    tui_fill(rect, style, "─");
    tui_fill(tui_rect_inset(rect, 0, 1), style, "│");
    tui_fill(tui_rect_inset(rect, 1, 1), TUI_PLAIN, " ");
    tui_put(rect.x, rect.y, style, "┌");
    tui_put(right, rect.y, style, "┐");
    tui_put(rect.x, bottom, style, "└");
    tui_put(right, bottom, style, "┘");
    TuiRect top = tui_rect_inset(rect, 2, 0);
    tui_printf(&top, TUI_BOLD, " %s ", title);
    return tui_rect_inset(rect, 2, 1);
}

void tui_draw_progress(TuiRect rect, TuiStyle style, double fraction)
{
    tui_fill(tui_take_left(&rect, (int)lround(fraction * rect.width)), style, "█");
    tui_fill(rect, TUI_DIM, "░");
}

void tui_add_hotspot(TuiRect rect, int key)
{
    if (frame.n_hotspots < MAX_HOTSPOTS) {
        frame.hotspots[frame.n_hotspots].rect = rect;
        frame.hotspots[frame.n_hotspots++].key = key;
    }
}

void tui_clear_hotspots(void)
{
    frame.n_hotspots = 0;
}

int tui_find_hotspot(int x, int y)
{
    for (int i = frame.n_hotspots - 1; i >= 0; i--)
        if (tui_rect_contains(frame.hotspots[i].rect, x, y))
            return frame.hotspots[i].key;
    return 0;
}

void tui_write_button(TuiRect *rect, TuiStyle style, const char *label, int key)
{
    int start = rect->x;
    tui_printf(rect, style, " %s ", label);
    tui_add_hotspot((TuiRect){start, rect->y, rect->x - start, MIN(rect->height, 1)}, key);
}
