#include "summary.h"

#include "app/session/plain-text.h"
#include "core/json.h"
#include "terminal.h"

enum {
    LABEL_WIDTH = 20,
};

void cli_print_json(FILE *stream, JsonObject *object)
{
    g_autofree char *json = cop_json_to_text(object, FALSE);

    /* JSON may hold these controls unescaped, but some terminals act on them. */
    for (const guchar *byte = (const guchar *)json; *byte; byte++) {
        if (byte[0] == 0xc2 && byte[1] >= 0x80 && byte[1] <= 0x9f)
            fprintf(stream, "\\u%04x", *++byte);
        else if (*byte < ' ')
            fprintf(stream, "\\u%04x", *byte);
        else
            fputc(*byte, stream);
    }
    fputc('\n', stream);
}

void cli_print_summary(FILE *stream, JsonObject *summary)
{
    g_auto(GStrv) facts = cop_plain_text_of_summary(summary);

    for (char **fact = facts; *fact; fact += 2)
        cli_print_summary_line(stream, fact[0], fact[1]);
}

void cli_print_summary_line(FILE *stream, const char *label, const char *text)
{
    g_autofree char *line = g_strdup_printf("%-*s %s", LABEL_WIDTH, label, text);

    cli_put_harmless(stream, line, "");
    fputc('\n', stream);
}
