#include "ui/tui/term/rescue.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static const int fatal_signals[] = {SIGSEGV, SIGBUS,  SIGILL,  SIGFPE,  SIGABRT, SIGTRAP,
                                    SIGQUIT, SIGXCPU, SIGALRM, SIGUSR1, SIGUSR2, SIGSYS};

static struct {
    volatile sig_atomic_t is_armed;
    struct termios modes;
    char farewell[256];
    int real_errors; /* standard error while it is held back, else -1 */
    struct sigaction earlier_actions[G_N_ELEMENTS(fatal_signals)];
} rescue = {.real_errors = -1};

static void hold_errors(void)
{
    int held = isatty(STDERR_FILENO) ? memfd_create("stderr", MFD_CLOEXEC) : -1;
    if (held < 0)
        return;
    rescue.real_errors = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    if (rescue.real_errors >= 0)
        dup2(held, STDERR_FILENO);
    close(held);
}

static void release_errors(void)
{
    int real = rescue.real_errors;
    if (real < 0)
        return;
    rescue.real_errors = -1;
    char text[1024];
    ssize_t length;
    lseek(STDERR_FILENO, 0, SEEK_SET);
    while ((length = read(STDERR_FILENO, text, sizeof text)) > 0 && write(real, text, length) > 0)
        continue;
    dup2(real, STDERR_FILENO);
    close(real);
}

/* Safe in a signal handler. */
static void restore(void)
{
    if (rescue.is_armed) {
        rescue.is_armed = FALSE;
        G_GNUC_UNUSED ssize_t sent = write(STDOUT_FILENO, rescue.farewell, strlen(rescue.farewell));
        tcsetattr(STDIN_FILENO, TCSAFLUSH, &rescue.modes);
    }
    release_errors();
}

static void restore_actions(void)
{
    for (gsize i = 0; i < G_N_ELEMENTS(fatal_signals); i++)
        sigaction(fatal_signals[i], &rescue.earlier_actions[i], NULL);
}

/* The signal stays blocked until this returns, and then does what it would have done. */
static void on_fatal_signal(int number)
{
    restore();
    restore_actions();
    raise(number);
}

void tui_rescue_install(const struct termios *modes, const char *farewell)
{
    rescue.modes = *modes;
    g_strlcpy(rescue.farewell, farewell, sizeof rescue.farewell);
    struct sigaction action = {.sa_handler = on_fatal_signal, .sa_flags = SA_ONSTACK};
    for (gsize i = 0; i < G_N_ELEMENTS(fatal_signals); i++) {
        sigaction(fatal_signals[i], NULL, &rescue.earlier_actions[i]);
        if (rescue.earlier_actions[i].sa_handler != SIG_IGN)
            sigaction(fatal_signals[i], &action, NULL);
    }
    atexit(restore);
    g_log_writer_default_set_use_stderr(TRUE);
    hold_errors();
}

void tui_rescue_uninstall(void)
{
    restore();
    restore_actions();
}

void tui_rescue_arm(gboolean is_armed)
{
    rescue.is_armed = is_armed;
}
