/* Drawing a frame. Each is drawn whole, and ncurses sends what has changed. */
#pragma once

#include "ui/tui/term/palette.h"
#include "ui/tui/term/text.h"

typedef struct {
    int x, y, width, height;
} TuiRect;

/* Each cuts a part off `rect`, no larger than what is left, and returns it. */
TuiRect tui_take_top(TuiRect *rect, int height);
TuiRect tui_take_bottom(TuiRect *rect, int height);
TuiRect tui_take_left(TuiRect *rect, int width);
TuiRect tui_take_right(TuiRect *rect, int width);

/* Line `index` of `rect`, which is empty if there is no such line. */
TuiRect tui_rect_line(TuiRect rect, int index);
TuiRect tui_rect_inset(TuiRect rect, int columns, int lines);
TuiRect tui_rect_centre(TuiRect rect, int width, int height);
gboolean tui_rect_contains(TuiRect rect, int x, int y);

/* Returns the whole screen, blank. */
TuiRect tui_draw_begin(void);
void tui_draw_end(void);

/* Shows the terminal's own cursor in this frame. */
void tui_place_caret(int x, int y);
void tui_hide_caret(void);

/* Each writes at one end of the first line of `rect`, and takes the cells that it used off it. */
void tui_write(TuiRect *rect, TuiStyle style, const char *text);
void tui_write_right(TuiRect *rect, TuiStyle style, const char *text);
void tui_printf(TuiRect *rect, TuiStyle style, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Writes in a field of `width`, which it fills and takes off `rect`. */
void tui_write_field(TuiRect *rect, int width, TuiStyle style, const char *text);
void tui_write_centred(TuiRect rect, TuiStyle style, const char *text);

/* Wraps `text`, and takes the lines that it used off the top of `rect`. */
void tui_write_paragraph(TuiRect *rect, TuiStyle style, const char *text);
int tui_measure_paragraph(const char *text, int width);

/* `sign` is one cell wide. */
void tui_fill(TuiRect rect, TuiStyle style, const char *sign);
void tui_put(int x, int y, TuiStyle style, const char *sign);

/* Draws a blank, titled box, and returns its inside. */
TuiRect tui_draw_box(TuiRect rect, const char *title);
void tui_draw_progress(TuiRect rect, TuiStyle style, double fraction);

/* Until the next frame, a click in `rect` stands for `key`. A later one covers an earlier one. */
void tui_add_hotspot(TuiRect rect, int key);
void tui_clear_hotspots(void);

/* Returns 0 if there is none. */
int tui_find_hotspot(int x, int y);

/* Writes a button that stands for `key`. */
void tui_write_button(TuiRect *rect, TuiStyle style, const char *label, int key);
