/* Text as this terminal's cells hold it. Any bytes will do: controls, invalid bytes and what the
 * terminal's character set lacks are spelt out, as "\x1b" or "\u4e2d". */
#pragma once

#include <glib.h>
#include <wchar.h>

#define TUI_GLYPH_LENGTH 5

/* A character with the marks that combine with it. */
typedef struct {
    wchar_t characters[TUI_GLYPH_LENGTH + 1];
    int width; /* 1 or 2 cells */
} TuiGlyph;

/* Whether the terminal's character set has it. */
gboolean tui_text_can_show(gunichar character);

/* Returns an array of TuiGlyph that is at most `width` wide, with an ellipsis if it was cut. */
GArray *tui_text_shape(const char *text, int width);

/* In cells; a text wider than any screen counts as a little less. */
int tui_text_measure(const char *text);

/* Returns the end of `text` that fits in `width`. */
const char *tui_text_find_tail(const char *text, int width);

/* Returns lines of at most `width`, broken at newlines, at spaces, and else within words. */
GStrv tui_text_wrap(const char *text, int width);
