#include "io/number.h"

enum {
    MOST_DIGITS = 19, /* that always fit 64 bits */
    LARGEST_EXACT_POWER = 22,
    LONGEST_NUMBER = 1100, /* holds any double written out in full */
};

static const double powers_of_ten[LARGEST_EXACT_POWER + 1] = {
    1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
};

static inline gboolean is_digit(char c)
{
    return (unsigned)(c - '0') < 10;
}

static inline const char *scan_digits(const char *p, guint64 *digits)
{
    for (; is_digit(*p); p++)
        *digits = *digits * 10 + (*p - '0');
    return p;
}

static const char *scan_exponent(const char *start, gint64 *exponent)
{
    const char *p = start + 1 + (start[1] == '-' || start[1] == '+');
    gint64 size = 0;
    if (!is_digit(*p))
        return start;
    for (; is_digit(*p); p++)
        size = MIN(size * 10 + (*p - '0'), G_MAXINT32);
    *exponent += start[1] == '-' ? -size : size;
    return p;
}

G_GNUC_NO_INLINE static const char *scan_slowly(const char *text, const char *end, double *value)
{
    char copy[LONGEST_NUMBER + 1];
    gsize length = end - text;
    if (length > LONGEST_NUMBER)
        return NULL;
    memcpy(copy, text, length);
    copy[length] = '\0';
    char *comma = strchr(copy, ',');
    if (comma)
        *comma = '.';
    *value = g_ascii_strtod(copy, NULL);
    return end;
}

const char *cop_number_scan(const char *text, char decimal, double *value)
{
    static const double signs[] = {1, -1};
    const int negative = *text == '-';
    const char *whole = text + (negative | (*text == '+'));
    guint64 digits = 0;
    const char *p = scan_digits(whole, &digits);
    gint64 count = p - whole, exponent = 0;
    if (*p == decimal) {
        const char *fraction = p + 1;
        p = scan_digits(fraction, &digits);
        exponent = fraction - p;
        count -= exponent;
    }
    if (count == 0)
        return NULL;
    if (*p == 'e' || *p == 'E')
        p = scan_exponent(p, &exponent);

    /* When both operands are exact, the one operation rounds as strtod does. */
    if (count > MOST_DIGITS || digits >> 53 || ABS(exponent) > LARGEST_EXACT_POWER)
        return scan_slowly(text, p, value);
    double exact = signs[negative] * (double)(gint64)digits;
    *value = exponent < 0 ? exact / powers_of_ten[-exponent] : exact * powers_of_ten[exponent];
    return p;
}

const char *cop_number_format(double value, char buffer[G_ASCII_DTOSTR_BUF_SIZE])
{
    static const char *const formats[] = {"%.15g", "%.16g", "%.17g"};
    for (gsize i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_ascii_strtod(g_ascii_formatd(buffer, G_ASCII_DTOSTR_BUF_SIZE, formats[i], value),
                           NULL) == value)
            break;
    return buffer;
}
