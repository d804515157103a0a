#include "ui/tui/widgets/counts.h"

#include "ui/tui/term/text.h"

#define WIDEST_NAME 14
#define LEAST_NAME 4

static void write_cell(TuiRect *line, int width, TuiStyle style, const char *text)
{
    TuiRect cell = tui_take_left(line, width + 1);
    tui_take_left(&cell, 1);
    if (cell.width == width)
        tui_write_right(&cell, style, text);
}

static int measure_names(const TuiCounts *table, int side)
{
    int width = side == 0 && table->heading ? tui_text_measure(table->heading) : 1;
    for (gint64 i = 0; i < table->lengths[side] && width < WIDEST_NAME; i++)
        width = MAX(width, MIN(tui_text_measure(table->names[side][i]), WIDEST_NAME));
    return width;
}

static gint64 find_greatest(const gint64 *counts, gint64 length)
{
    gint64 most = 0;
    for (gint64 i = 0; i < length; i++)
        most = MAX(most, counts[i]);
    return most;
}

static void draw_row(const TuiCounts *table, gint64 row, gint64 first, int width, TuiRect line)
{
    const gint64 *counts = table->counts + row * table->lengths[1];
    const gint64 most = find_greatest(counts, table->lengths[1]);
    for (gint64 column = first; column < table->lengths[1] && line.width > 0; column++) {
        g_autofree char *text = g_strdup_printf("%" G_GINT64_FORMAT, counts[column]);
        const gboolean stands_out = table->is_confusion ? row == column : counts[column] == most;
        const TuiStyle other = table->is_confusion ? TUI_WARNING : TUI_PLAIN;
        if (counts[column] == 0)
            write_cell(&line, width, TUI_DIM, "·");
        else
            write_cell(&line, width, stands_out ? TUI_BOLD : other, text);
    }
}

static void draw_extent(const gint64 lengths[2], const gint64 first[2], const gint64 shown[2],
                        TuiRect line)
{
    static const char *const sides[] = {"↑↓", "←→"};
    for (int side = 0; side < 2; side++)
        if (shown[side] < lengths[side])
            tui_printf(&line, TUI_DIM,
                       "%s %" G_GINT64_FORMAT "–%" G_GINT64_FORMAT " of %" G_GINT64_FORMAT "   ",
                       sides[side], first[side] + 1, first[side] + shown[side], lengths[side]);
}

void tui_counts_draw(const TuiCounts *table, gint64 first[2], TuiRect area)
{
    const gint64 *lengths = table->lengths;
    const int name_width = measure_names(table, 0), room = area.width - name_width;
    const int digits = g_snprintf(NULL, 0, "%" G_GINT64_FORMAT,
                                  find_greatest(table->counts, lengths[0] * lengths[1]));
    const int share = (int)MAX(room / MAX(lengths[1], 1) - 1, LEAST_NAME);
    const int width = MAX(digits, MIN(measure_names(table, 1), share));
    gint64 shown[] = {area.height - 1, room / (width + 1)};
    const gboolean tells_extent =
        (shown[0] < lengths[0] || shown[1] < lengths[1]) && shown[0] > 1 && shown[1] > 0;
    shown[0] -= tells_extent;
    for (int side = 0; side < 2; side++)
        first[side] = CLAMP(first[side], 0, MAX(lengths[side] - MAX(shown[side], 1), 0));

    if (tells_extent)
        draw_extent(lengths, first, shown, tui_take_bottom(&area, 1));

    TuiRect line = tui_take_top(&area, 1);
    tui_write_field(&line, name_width, TUI_DIM, table->heading ? table->heading : "");
    for (gint64 column = first[1]; column < lengths[1] && line.width > 0; column++)
        write_cell(&line, width, TUI_DIM, table->names[1][column]);
    for (gint64 row = first[0]; row < lengths[0] && area.height > 0; row++) {
        line = tui_take_top(&area, 1);
        tui_write_field(&line, name_width, TUI_DIM, table->names[0][row]);
        draw_row(table, row, first[1], width, line);
    }
}
