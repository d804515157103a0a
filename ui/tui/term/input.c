/* ncurses decodes the keys that the terminal's description lists, and hands over the rest as an
 * escape and characters. Those are read here, because many descriptions give ncurses no drags and
 * no columns past 223, and because a sequence left unread would act as typed commands. */
#include "ui/tui/term/input.h"

#include <curses.h>
#include <stdlib.h>

#define SEQUENCE_WAIT_MS 50
#define PASTE_WAIT_MS 500
#define DOUBLE_CLICK_US 400000
#define PASTE_END "\033[201~"

enum {
    MOUSE_BUTTON_BITS = 3,
    MOUSE_MOVED = 32,
    MOUSE_WHEEL = 64,
    OLD_MOUSE_OFFSET = 32,
};

static const struct {
    int key, curses_key;
    const char *sequence; /* after "ESC [" or "ESC O", for when the description is wrong */
} named_keys[] = {
    {TUI_KEY_UP, KEY_UP, "A"},
    {TUI_KEY_DOWN, KEY_DOWN, "B"},
    {TUI_KEY_RIGHT, KEY_RIGHT, "C"},
    {TUI_KEY_LEFT, KEY_LEFT, "D"},
    {TUI_KEY_HOME, KEY_HOME, "H"},
    {TUI_KEY_HOME, KEY_FIND, "1~"},
    {TUI_KEY_END, KEY_END, "F"},
    {TUI_KEY_END, KEY_SELECT, "4~"},
    {TUI_KEY_PAGE_UP, KEY_PPAGE, "5~"},
    {TUI_KEY_PAGE_DOWN, KEY_NPAGE, "6~"},
    {TUI_KEY_DELETE, KEY_DC, "3~"},
    {TUI_KEY_BACK_TAB, KEY_BTAB, "Z"},
    {TUI_KEY_F1, KEY_F(1), "P"},
    {TUI_KEY_ENTER, KEY_ENTER, NULL},
    {TUI_KEY_BACKSPACE, KEY_BACKSPACE, NULL},
};

void tui_input_start(void)
{
    keypad(stdscr, TRUE);
    keyok(KEY_MOUSE, FALSE);
    /* Newer descriptions list the marks around pasted text as keys. */
    define_key("\033[200~", 0);
    define_key(PASTE_END, 0);
}

static int read_byte(void)
{
    timeout(SEQUENCE_WAIT_MS);
    return getch();
}

static TuiEvent decode_named_key(int curses_key, const char *sequence)
{
    for (gsize i = 0; i < G_N_ELEMENTS(named_keys); i++)
        if (sequence ? g_strcmp0(named_keys[i].sequence, sequence) == 0
                     : named_keys[i].curses_key == curses_key)
            return (TuiEvent){.kind = TUI_EVENT_KEY, .key = named_keys[i].key};
    return (TuiEvent){0};
}

static gboolean completes_double_click(int x, int y)
{
    static struct {
        gint64 time;
        int x, y;
    } last;
    gint64 now = g_get_monotonic_time();
    gboolean is_double = last.x == x && last.y == y && now - last.time < DOUBLE_CLICK_US;
    last.time = is_double ? 0 : now;
    last.x = x;
    last.y = y;
    return is_double;
}

static TuiEvent decode_mouse(int code, int column, int line)
{
    TuiEvent event = {.x = column - 1, .y = line - 1};
    int button = code & MOUSE_BUTTON_BITS;
    if (code & MOUSE_WHEEL) {
        event.kind = button < 2 ? TUI_EVENT_WHEEL : TUI_EVENT_NONE;
        event.turns = button == 0 ? -1 : 1;
    } else if (button == 0) {
        event.kind = code & MOUSE_MOVED ? TUI_EVENT_DRAG : TUI_EVENT_CLICK;
        event.is_double = event.kind == TUI_EVENT_CLICK && completes_double_click(event.x, event.y);
    }
    return event;
}

/* "<0;12;5M" */
static TuiEvent decode_mouse_report(char *report)
{
    int numbers[3];
    for (gsize i = 0; i < G_N_ELEMENTS(numbers); i++) {
        if (*report != '<' && *report != ';')
            return (TuiEvent){0};
        guint64 number = g_ascii_strtoull(report + 1, &report, 10);
        numbers[i] = (int)MIN(number, G_MAXINT16);
    }
    return *report == 'M' ? decode_mouse(numbers[0], numbers[1], numbers[2]) : (TuiEvent){0};
}

static TuiEvent read_old_mouse_report(void)
{
    int numbers[3];
    for (gsize i = 0; i < G_N_ELEMENTS(numbers); i++)
        if ((numbers[i] = read_byte() - OLD_MOUSE_OFFSET) < 0)
            return (TuiEvent){0};
    return decode_mouse(numbers[0], numbers[1], numbers[2]);
}

static TuiEvent read_paste(void)
{
    GString *text = g_string_new(NULL);
    wint_t character;
    int status;
    timeout(PASTE_WAIT_MS);
    while ((status = get_wch(&character)) != ERR) {
        if (status == OK && character != 0 && g_unichar_validate(character))
            g_string_append_unichar(text, character == '\r' ? '\n' : character);
        gsize start = text->len - MIN(text->len, strlen(PASTE_END));
        if (g_str_equal(text->str + start, PASTE_END)) {
            g_string_truncate(text, start);
            break;
        }
    }
    return (TuiEvent){.kind = TUI_EVENT_PASTE, .text = g_string_free(text, FALSE)};
}

static TuiEvent read_after_escape(void)
{
    timeout(0);
    int byte = getch();
    if (byte != '[' && byte != 'O') {
        if (byte != ERR)
            ungetch(byte);
        return (TuiEvent){.kind = TUI_EVENT_KEY, .key = TUI_KEY_ESCAPE};
    }
    char sequence[32] = "";
    gsize length = 0;
    do {
        byte = read_byte();
        if (byte > 0 && length + 1 < sizeof sequence)
            sequence[length++] = (char)byte;
    } while (byte >= ' ' && byte < '@');

    if (sequence[0] == '<')
        return decode_mouse_report(sequence);
    if (g_str_equal(sequence, "M"))
        return read_old_mouse_report();
    return g_str_equal(sequence, "200~") ? read_paste() : decode_named_key(0, sequence);
}

gboolean tui_input_read(TuiEvent *event)
{
    wint_t character;
    timeout(0);
    int status = get_wch(&character);
    if (status == ERR)
        return FALSE;
    if (status == KEY_CODE_YES)
        *event = decode_named_key((int)character, NULL);
    else if (character == TUI_KEY_ESCAPE)
        *event = read_after_escape();
    else if (character == '\n' || character == '\b')
        *event = decode_named_key(character == '\n' ? KEY_ENTER : KEY_BACKSPACE, NULL);
    else if (character != 0 && g_unichar_validate(character))
        *event = (TuiEvent){.kind = TUI_EVENT_KEY, .key = (int)character};
    else
        *event = (TuiEvent){0};
    return TRUE;
}
