#include "io/number.h"

#include <math.h>

enum {
    MOST_DIGITS = 19,           /* that always fit 64 bits */
    LARGEST_POWER_OF_FIVE = 27, /* likewise */
    LONGEST_NUMBER = 1100,      /* holds any double written out in full */
};

static const char *scan_exponent(const char *start, gint64 *exponent)
{
    const char *p = start + 1 + (start[1] == '-' || start[1] == '+');
    gint64 size = 0;
    if (!g_ascii_isdigit(*p))
        return start;
    for (; g_ascii_isdigit(*p); p++)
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

/* Returns digits / 10^power for the 17 digits that most programs print. The quotient by 5^power has
 * over 60 bits, and its last says whether it is inexact, so that it is rounded only once. */
static double divide_exactly(guint64 digits, int power)
{
    guint64 divisor = 1;
    for (int i = 0; i < power; i++)
        divisor *= 5;
    const int shift = MAX(62 + __builtin_clzll(digits) - __builtin_clzll(divisor), 0);
    const unsigned __int128 scaled = (unsigned __int128)digits << shift;
    const guint64 quotient = (guint64)(scaled / divisor);
    const gboolean is_inexact = (unsigned __int128)quotient * divisor != scaled;
    return ldexp((double)(quotient | is_inexact), -shift - power);
}

static gint64 count_leading_zeros(const char *p, const char *end, char decimal)
{
    gint64 count = 0;
    for (p += *p == '-' || *p == '+'; p < end && (*p == '0' || *p == decimal); p++)
        count += *p == '0';
    return count;
}

const char *cop_number_finish(const char *text, CopDigits scanned, char decimal, double *value)
{
    const char *end = scanned.end;
    const double sign = *text == '-' ? -1 : 1;
    gint64 exponent = -scanned.decimals;
    if (*end == 'e' || *end == 'E')
        end = scan_exponent(end, &exponent);
    if (scanned.count > MOST_DIGITS &&
        scanned.count - count_leading_zeros(text, scanned.end, decimal) > MOST_DIGITS)
        return scan_slowly(text, end, value);

    /* When both operands are exact, the one operation rounds as strtod does. */
    const double exact = sign * (double)scanned.digits;
    if (scanned.digits >> 53 == 0 && ABS(exponent) < (gint64)G_N_ELEMENTS(cop_powers_of_ten))
        *value = exponent < 0 ? exact / cop_powers_of_ten[-exponent]
                              : exact * cop_powers_of_ten[exponent];
    else if (scanned.digits > 0 && exponent <= 0 && exponent >= -LARGEST_POWER_OF_FIVE)
        *value = sign * divide_exactly(scanned.digits, (int)-exponent);
    else
        return scan_slowly(text, end, value);
    return end;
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
