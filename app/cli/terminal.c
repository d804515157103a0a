#include "terminal.h"

#include "core/internal.h"
#include <errno.h>
#include <signal.h>
#include <string.h>

static volatile sig_atomic_t reader_has_left;

static gboolean reorders_text(gunichar character)
{
    return (character >= 0x202a && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069);
}

void cli_put_harmless(FILE *stream, const char *text, const char *kept)
{
    while (*text) {
        gunichar character = g_utf8_get_char_validated(text, -1);
        gboolean valid = g_unichar_validate(character);
        const char *next = valid ? g_utf8_next_char(text) : text + 1;

        if (!valid || (g_unichar_iscntrl(character) && !strchr(kept, *text)))
            fprintf(stream, "\\x%02x", valid ? character : (guchar)*text);
        else if (reorders_text(character))
            fprintf(stream, "\\u%04x", character);
        else
            fwrite(text, 1, next - text, stream);
        text = next;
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
