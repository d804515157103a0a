#include "io/text.h"

#include "core/memory.h"

enum {
    QUOTED_CHARACTERS = 40
};

typedef struct {
    const char *name;
    const char *mark;
    gsize mark_length;
    int unit_bytes;
    gboolean big_endian;
} Encoding;

/* UTF-32's little-endian mark starts with UTF-16's, so it comes first. */
static const Encoding encodings[] = {
    {"UTF-8", "\xEF\xBB\xBF", 3, 1, FALSE}, {"UTF-32", "\xFF\xFE\0\0", 4, 4, FALSE},
    {"UTF-32", "\0\0\xFE\xFF", 4, 4, TRUE}, {"UTF-16", "\xFF\xFE", 2, 2, FALSE},
    {"UTF-16", "\xFE\xFF", 2, 2, TRUE},
};
static const Encoding windows_1252 = {"Windows-1252", "", 0, 1, FALSE};

/* Windows-1252 differs from Unicode only from 0x80 to 0x9F. */
static const guint16 windows_extras[32] = {
    0x20AC, 0xFFFD, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
    0x2039, 0x0152, 0xFFFD, 0x017D, 0xFFFD, 0xFFFD, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
    0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0xFFFD, 0x017E, 0x0178,
};

static Encoding detect_encoding(const char *bytes, gsize length)
{
    for (gsize i = 0; i < G_N_ELEMENTS(encodings); i++)
        if (length >= encodings[i].mark_length &&
            memcmp(bytes, encodings[i].mark, encodings[i].mark_length) == 0)
            return encodings[i];

    /* With no mark, UTF-16 shows in the zero byte of each digit and delimiter. */
    gsize units = MIN(length, 4096) / 2, zeros[2] = {0, 0};
    for (gsize i = 0; i < 2 * units; i++)
        zeros[i % 2] += bytes[i] == 0;
    for (int side = 0; side < 2; side++)
        if (zeros[side] > units / 2 && zeros[1 - side] <= zeros[side] / 8)
            return (Encoding){"UTF-16", "", 0, 2, side == 0};
    return (Encoding){"UTF-8", "", 0, 1, FALSE};
}

static gunichar get_unit(const Encoding *encoding, const char *bytes)
{
    gunichar unit = 0;
    for (int i = 0; i < encoding->unit_bytes; i++)
        unit = unit << 8 | (guchar)bytes[encoding->big_endian ? i : encoding->unit_bytes - 1 - i];
    return unit;
}

gboolean cop_text_is_plausible(const char *head, gsize length)
{
    Encoding encoding = detect_encoding(head, length);
    gsize controls = 0;
    for (gsize i = 0; i + encoding.unit_bytes <= length; i += encoding.unit_bytes) {
        gunichar unit = get_unit(&encoding, head + i);
        controls += unit < ' ' && unit != '\033' && !g_ascii_isspace(unit);
    }
    return controls <= 1 + length / 100;
}

/* Returns the length in UTF-8, which it writes to `out` unless that is NULL, or -1. */
static gint64 decode(const Encoding *encoding, const char *in, gint64 length, char *out)
{
    const int step = encoding->unit_bytes;
    gint64 written = 0;
    if (length % step != 0)
        return -1;
    for (gint64 i = (gint64)encoding->mark_length; i < length; i += step) {
        gunichar c = get_unit(encoding, in + i);
        if (step == 1 && c >= 0x80 && c < 0xA0)
            c = windows_extras[c - 0x80];
        if (step == 2 && c >> 10 == 0xD800 >> 10 && i + step < length) {
            i += step;
            gunichar low = get_unit(encoding, in + i);
            if (low >> 10 == 0xDC00 >> 10)
                c = 0x10000 + ((c & 0x3FF) << 10) + (low & 0x3FF);
        }
        if (c >= 0x80 && !g_unichar_validate(c))
            return -1;
        written += g_unichar_to_utf8(c, out ? out + written : NULL);
    }
    return written;
}

static gboolean convert(CopSource *source, const Encoding *encoding, CopText *text, GError **error)
{
    gint64 length = decode(encoding, text->bytes, text->length, NULL);
    if (length < 0)
        return cop_source_fail(source, error, "the %s text is damaged or cut short",
                               encoding->name);
    if (!cop_source_check_memory(source, (double)(text->length + length), error))
        return FALSE;
    char *converted = cop_new(char, length + COP_SOURCE_SPARE, error);
    if (!converted)
        return FALSE;
    decode(encoding, text->bytes, text->length, converted);
    g_free(text->bytes);
    text->bytes = converted;
    text->length = length;
    text->encoding = encoding->name;
    return TRUE;
}

typedef struct {
    gboolean is_utf8, has_return, has_nul;
} Survey;

/* Skips blocks of ASCII, which is most of any table, many times faster than GLib does. */
static gboolean is_utf8(const char *bytes, gint64 length)
{
    enum {
        BLOCK = 256
    };
    for (gint64 start = 0; start < length;) {
        gint64 end = MIN(start + BLOCK, length);
        guchar seen = 0;
        for (gint64 i = start; i < end; i++)
            seen |= (guchar)bytes[i];
        if (seen & 0x80) {
            while (end < length && (bytes[end] & 0xC0) == 0x80)
                end++;
            if (!g_utf8_validate_len(bytes + start, end - start, NULL))
                return FALSE;
        }
        start = end;
    }
    return TRUE;
}

/* Moves `place` past the rest of a character. */
static gint64 find_character(const CopText *text, gint64 place)
{
    for (int i = 0;
         i < 3 && place > 0 && place < text->length && (text->bytes[place] & 0xC0) == 0x80; i++)
        place++;
    return MIN(place, text->length);
}

/* Each chunk gets all three looks while it is in the cache. */
static Survey survey(const CopText *text, int threads)
{
    enum {
        CHUNK = 1 << 17
    };
    gboolean is_valid = TRUE, has_return = FALSE, has_nul = FALSE;
    // clang-format off
#pragma omp parallel for num_threads(threads) if (text->length > 8L * CHUNK) schedule(dynamic, 8) \
    reduction(&& : is_valid) reduction(|| : has_return, has_nul)
    // clang-format on
    for (gint64 i = 0; i < text->length; i += CHUNK) {
        const char *start = text->bytes + find_character(text, i);
        const gint64 length = text->bytes + find_character(text, i + CHUNK) - start;
        has_return = has_return || memchr(start, '\r', length);
        has_nul = has_nul || memchr(start, '\0', length);
        is_valid = is_valid && is_utf8(start, length);
    }
    return (Survey){is_valid, has_return, has_nul};
}

static void remove_returns(CopText *text)
{
    char *end = text->bytes + text->length;
    char *in = memchr(text->bytes, '\r', text->length), *out = in;
    while (in && in < end) {
        if (++in == end || *in != '\n')
            *out++ = '\n';
        char *next = memchr(in, '\r', end - in);
        gsize run = (next ? next : end) - in;
        memmove(out, in, run);
        in += run;
        out += run;
    }
    if (out)
        text->length = out - text->bytes;
}

static void end_last_line(CopText *text)
{
    text->lacked_line_end = text->length == 0 || text->bytes[text->length - 1] != '\n';
    if (text->lacked_line_end)
        text->bytes[text->length++] = '\n';
    text->bytes[text->length] = '\0';
}

static gboolean refuse_nul(CopSource *source, const CopText *text, GError **error)
{
    const char *nul = memchr(text->bytes, '\0', text->length);
    gint64 line = 1;
    for (const char *p = text->bytes; p < nul; p++)
        line += *p == '\n';
    return cop_source_fail(
        source, error, "line %" G_GINT64_FORMAT " has a NUL byte; the file is damaged or not text",
        line);
}

char *cop_text_peek(const CopSource *source)
{
    gsize length;
    const char *head = cop_source_get_head(source, &length);
    const Encoding encoding = detect_encoding(head, length);
    if (encoding.unit_bytes == 1)
        return g_strdup(head + encoding.mark_length);
    GString *text = g_string_new(NULL);
    for (gsize i = encoding.mark_length; i + encoding.unit_bytes <= length;
         i += encoding.unit_bytes) {
        gunichar unit = get_unit(&encoding, head + i);
        g_string_append_c(text, unit < 0x80 ? (char)unit : '?');
    }
    return g_string_free(text, FALSE);
}

/* Returns the length up to the last line end, so that no character or row is cut. */
static gint64 measure_whole_lines(const Encoding *encoding, const CopText *text)
{
    const int step = encoding->unit_bytes;
    gint64 length = text->length / step * step;
    for (; length > (gint64)encoding->mark_length; length -= step) {
        gunichar unit = get_unit(encoding, text->bytes + length - step);
        if (unit == '\n' || unit == '\r')
            break;
    }
    return length;
}

gboolean cop_text_read(CopSource *source, CopText *text, GError **error)
{
    const gint64 limit = cop_source_get_text_limit(source);
    text->bytes = cop_source_read_up_to(source, limit, &text->length, error);
    if (!text->bytes)
        return FALSE;

    Encoding encoding = detect_encoding(text->bytes, text->length);
    text->encoding = encoding.name;
    text->is_partial = text->length == limit;
    if (text->is_partial) {
        text->length = measure_whole_lines(&encoding, text);
        cop_source_get_preview(source)->is_partial = TRUE;
    }
    if (encoding.unit_bytes > 1) {
        if (!convert(source, &encoding, text, error))
            return FALSE;
    } else if (encoding.mark_length > 0) {
        text->length -= (gint64)encoding.mark_length;
        memmove(text->bytes, text->bytes + encoding.mark_length, text->length);
    }
    const Survey found = survey(text, cop_source_get_context(source)->threads);
    if (!found.is_utf8 && !convert(source, &windows_1252, text, error))
        return FALSE;
    /* DOS ended its files with Ctrl+Z, and some old data sets still do. */
    text->length -= text->length > 0 && text->bytes[text->length - 1] == '\x1A';
    if (found.has_return)
        remove_returns(text);
    end_last_line(text);
    return !found.has_nul || refuse_nul(source, text, error);
}

char *cop_text_quote(const char *text, gssize length)
{
    const char *end = text + (length < 0 ? strlen(text) : (gsize)length);
    GString *quoted = g_string_new("\"");
    for (int count = 0; text < end && count < QUOTED_CHARACTERS; count++) {
        gunichar c = g_utf8_get_char_validated(text, end - text);
        gboolean is_valid = g_unichar_validate(c);
        g_string_append_unichar(quoted, !is_valid ? 0xFFFD : g_unichar_iscntrl(c) ? ' ' : c);
        text = is_valid ? g_utf8_next_char(text) : text + 1;
    }
    g_string_append(quoted, text < end ? "...\"" : "\"");
    return g_string_free(quoted, FALSE);
}
