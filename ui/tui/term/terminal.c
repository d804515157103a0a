#include "ui/tui/term/terminal.h"

#include "core/internal.h"
#include "ui/tui/term/input.h"
#include "ui/tui/term/palette.h"
#include "ui/tui/term/rescue.h"
#include <curses.h>
#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <locale.h>
#include <sys/ioctl.h>

/* Buttons and drags, in the encoding that has no last column; and marks around pasted text. */
#define REPORTS_ON "\033[?1000h\033[?1002h\033[?1006h\033[?2004h"
#define REPORTS_OFF "\033[?2004l\033[?1006l\033[?1002l\033[?1000l"
#define ESCAPE_DELAY_MS 50

static const int watched_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGWINCH, SIGTSTP, SIGCONT};

static struct {
    SCREEN *screen;
    gboolean has_reports;
    TuiEventFunc on_event;
    gpointer data;
    int signal_pipe[2];
    struct sigaction earlier_actions[G_N_ELEMENTS(watched_signals)];
    guint input_source, signal_source;
} terminal;

static const char *get_capability(const char *name)
{
    const char *text = tigetstr(name);
    return text && text != (char *)-1 ? text : NULL;
}

static void send_reports_switch(const char *sequence)
{
    if (terminal.has_reports) {
        fputs(sequence, stdout);
        fflush(stdout);
    }
}

static void emit(TuiEvent event)
{
    terminal.on_event(&event, terminal.data);
}

static void follow_size(void)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 0 && size.ws_col > 0)
        resize_term(size.ws_row, size.ws_col);
    tui_terminal_repaint();
    emit((TuiEvent){.kind = TUI_EVENT_RESIZE});
}

static void take_screen(void)
{
    reset_prog_mode();
    refresh();
    send_reports_switch(REPORTS_ON);
    tui_rescue_arm(TRUE);
}

static void give_screen_back(void)
{
    send_reports_switch(REPORTS_OFF);
    if (!get_capability("rmcup")) { /* the shell has no screen of its own to go back to */
        tui_palette_use(TUI_PLAIN);
        erase();
        refresh();
    }
    endwin();
    tui_rescue_arm(FALSE);
}

static void suspend(void)
{
    struct sigaction ours;
    give_screen_back();
    sigaction(SIGTSTP, &(struct sigaction){.sa_handler = SIG_DFL}, &ours);
    raise(SIGTSTP);
    sigaction(SIGTSTP, &ours, NULL);
    take_screen();
    follow_size();
}

/* Any thread may get a signal, so the handler only passes it to the main loop. */
static void forward_signal(int number)
{
    int saved_errno = errno;
    G_GNUC_UNUSED ssize_t written = write(terminal.signal_pipe[1], &(guchar){number}, 1);
    errno = saved_errno;
}

static gboolean on_signal(int descriptor, GIOCondition condition, gpointer unused)
{
    guchar number;
    if (read(descriptor, &number, 1) != 1)
        return G_SOURCE_CONTINUE;
    if (number == SIGINT) {
        emit((TuiEvent){.kind = TUI_EVENT_INTERRUPT});
    } else if (number == SIGTSTP) {
        suspend();
    } else if (number == SIGCONT) {
        take_screen();
        follow_size();
    } else if (number == SIGWINCH) {
        follow_size();
    } else {
        emit((TuiEvent){.kind = TUI_EVENT_END});
    }
    return G_SOURCE_CONTINUE;
}

static gboolean on_input(int descriptor, GIOCondition condition, gpointer unused)
{
    if (condition & (G_IO_HUP | G_IO_ERR | G_IO_NVAL)) {
        terminal.input_source = 0;
        emit((TuiEvent){.kind = TUI_EVENT_END});
        return G_SOURCE_REMOVE;
    }
    TuiEvent event;
    while (tui_input_read(&event)) {
        emit(event);
        g_free(event.text);
    }
    return G_SOURCE_CONTINUE;
}

/* Before ncurses starts, which otherwise sets handlers of its own. */
static void watch_signals(void)
{
    struct sigaction action = {.sa_handler = forward_signal, .sa_flags = SA_RESTART};
    for (gsize i = 0; i < G_N_ELEMENTS(watched_signals); i++)
        sigaction(watched_signals[i], &action, &terminal.earlier_actions[i]);
    g_unix_set_fd_nonblocking(terminal.signal_pipe[1], TRUE, NULL);
    terminal.signal_source = g_unix_fd_add(terminal.signal_pipe[0], G_IO_IN, on_signal, NULL);
}

static void stop_watching_signals(void)
{
    for (gsize i = 0; i < G_N_ELEMENTS(watched_signals); i++)
        sigaction(watched_signals[i], &terminal.earlier_actions[i], NULL);
    g_clear_handle_id(&terminal.signal_source, g_source_remove);
    close(terminal.signal_pipe[0]);
    close(terminal.signal_pipe[1]);
}

/* Only the character set: numbers stay as they are in files. ssh often passes on a locale that the
 * host lacks, although the terminal does speak UTF-8. */
static void adopt_character_set(void)
{
    static const char *const variables[] = {"LC_ALL", "LC_CTYPE", "LANG"};
    if (setlocale(LC_CTYPE, ""))
        return;
    for (gsize i = 0; i < G_N_ELEMENTS(variables); i++) {
        const char *name = g_getenv(variables[i]);
        if (name && *name) {
            if (strcasestr(name, "utf-8") || strcasestr(name, "utf8"))
                setlocale(LC_CTYPE, "C.UTF-8");
            return;
        }
    }
}

static gboolean start_curses(GError **error)
{
    const char *type = g_getenv("TERM");
    /* An exported LINES or COLUMNS is often stale, so the terminal's own size comes first. */
    use_env(FALSE);
    use_tioctl(TRUE);
    terminal.screen = type && *type ? newterm(type, stdout, stdin) : NULL;
    if (terminal.screen && get_capability("cup"))
        return TRUE;
    const char *problem = terminal.screen ? "cannot show a full screen" : "is not known here";
    if (terminal.screen) {
        endwin();
        g_clear_pointer(&terminal.screen, delscreen);
    }
    return cop_fail(error, COP_ERROR_UNAVAILABLE,
                    "the terminal type \"%s\" %s; try `TERM=xterm-256color coppice tui`",
                    type ? type : "", problem);
}

static void prepare_rescue(const struct termios *modes)
{
    static const char *const names[] = {"sgr0", "cnorm", "rmkx", "rmcup"};
    g_autoptr(GString) farewell = g_string_new(terminal.has_reports ? REPORTS_OFF : "");
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        const char *text = get_capability(names[i]);
        /* What follows is a delay, which only tputs() understands. */
        if (text)
            g_string_append_len(farewell, text, (gssize)strcspn(text, "$"));
    }
    tui_rescue_install(modes, farewell->str);
}

gboolean tui_terminal_open(TuiEventFunc on_event, gpointer data, GError **error)
{
    struct termios modes;
    if (!isatty(STDOUT_FILENO) || tcgetattr(STDIN_FILENO, &modes) != 0)
        return cop_fail(error, COP_ERROR_UNAVAILABLE,
                        "`coppice tui` needs a terminal for its input and output; connect with "
                        "`ssh -t`, or use the commands that `coppice --help` lists");
    if (!g_unix_open_pipe(terminal.signal_pipe, FD_CLOEXEC, error))
        return FALSE;
    adopt_character_set();
    watch_signals();
    if (!start_curses(error)) {
        stop_watching_signals();
        return FALSE;
    }
    terminal.on_event = on_event;
    terminal.data = data;
    terminal.has_reports = get_capability("kmous") != NULL;
    prepare_rescue(&modes);
    cbreak();
    noecho();
    nonl();
    set_escdelay(ESCAPE_DELAY_MS);
    def_prog_mode();
    tui_input_start();
    tui_palette_start();
    take_screen();
    terminal.input_source = g_unix_fd_add(STDIN_FILENO, G_IO_IN | G_IO_HUP, on_input, NULL);
    return TRUE;
}

void tui_terminal_close(void)
{
    g_clear_handle_id(&terminal.input_source, g_source_remove);
    flushinp();
    give_screen_back();
    g_clear_pointer(&terminal.screen, delscreen);
    tui_rescue_uninstall();
    stop_watching_signals();
}

void tui_terminal_repaint(void)
{
    clearok(curscr, TRUE);
}
