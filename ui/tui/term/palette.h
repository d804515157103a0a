/* Styles, and the nearest that this terminal comes to them. Text keeps the terminal's own colours,
 * and the others are of middle lightness, so that light and dark backgrounds both serve. */
#pragma once

#include "ui/scene/colour.h"

/* A colour for a style, in which 0 stands for the terminal's own. */
#define TUI_RGB(colour) ((CopColour)(colour) | 1U << 24)

typedef struct {
    CopColour ink, paper;
    gboolean bold, dim, reverse, underline;
} TuiStyle;

#define TUI_ACCENT_COLOUR TUI_RGB(0x0087d7)
#define TUI_GOOD_COLOUR TUI_RGB(0x00af5f)
#define TUI_PROBLEM_COLOUR TUI_RGB(0xff5f5f)
#define TUI_PLAIN ((TuiStyle){0})
#define TUI_BOLD ((TuiStyle){.bold = TRUE})
#define TUI_DIM ((TuiStyle){.dim = TRUE})
#define TUI_INK(colour) ((TuiStyle){.ink = TUI_RGB(colour)})
#define TUI_ACCENT ((TuiStyle){.ink = TUI_ACCENT_COLOUR, .bold = TRUE})
#define TUI_CURSOR ((TuiStyle){.reverse = TRUE})
#define TUI_BUTTON ((TuiStyle){.ink = TUI_ACCENT_COLOUR, .bold = TRUE, .reverse = TRUE})
#define TUI_GOOD ((TuiStyle){.ink = TUI_GOOD_COLOUR, .bold = TRUE})
#define TUI_WARNING ((TuiStyle){.ink = TUI_RGB(0xd78700)})
#define TUI_PROBLEM ((TuiStyle){.ink = TUI_PROBLEM_COLOUR, .bold = TRUE})
#define TUI_MATCH ((TuiStyle){.ink = TUI_RGB(0xd78700), .bold = TRUE, .underline = TRUE})

void tui_palette_start(void);

gboolean tui_palette_has_colour(void);

/* Whether it has 256 colours or more, as a colour map needs. */
gboolean tui_palette_is_rich(void);

/* Makes `style` that of what ncurses draws next. */
void tui_palette_use(TuiStyle style);
