#include "terminal.h"

#include "app/session/plain-text.h"
#include "core/internal.h"
#include <errno.h>
#include <signal.h>
#include <string.h>

static volatile sig_atomic_t reader_has_left;

void cli_put_harmless(FILE *stream, const char *text, const char *kept)
{
    for (const char *next = text; *text; text = next) {
        char spelling[COP_SPELLING_SIZE];

        cop_plain_text_next(&next, spelling);
        if (spelling[0] && !strchr(kept, *text))
            fputs(spelling, stream);
        else
            fwrite(text, 1, next - text, stream);
    }
}

void cli_complain(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *message = g_strdup_vprintf(format, values);
    va_end(values);

    fputs("coppice: ", stderr);
    cli_put_harmless(stderr, message, "");
    fputc('\n', stderr);
}

static void note_closed_pipe(int signal_number)
{
    reader_has_left = TRUE;
}

void cli_survive_failed_writes(void)
{
    signal(SIGPIPE, note_closed_pipe);
    signal(SIGXFSZ, SIG_IGN);
}

gboolean cli_reader_has_left(void)
{
    return reader_has_left;
}

gboolean cli_flush_standard_output(GError **error)
{
    if ((fflush(stdout) == 0 && !ferror(stdout)) || reader_has_left)
        return TRUE;
    return cop_fail(error, COP_ERROR_FILE, "cannot write to standard output: %s",
                    g_strerror(errno));
}
