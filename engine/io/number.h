/* Decimal numbers in files, whatever the locale. */
#pragma once

#include <float.h>
#include <glib.h>

/* All that a double holds exactly. */
static const double cop_powers_of_ten[] = {
    1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
};

/* A number's digits, up to any exponent. */
typedef struct {
    guint64 digits; /* wraps if there are too many */
    gint64 count, decimals;
    const char *end;
} CopDigits;

/* The rest of cop_number_scan(), for a number that is long or has an exponent. */
const char *cop_number_finish(const char *text, CopDigits scanned, char decimal, double *value);

static inline const char *cop_scan_digits(const char *p, guint64 *digits)
{
    for (guint64 digit; (digit = (guint64)(guchar)*p - '0') < 10; p++)
        *digits = *digits * 10 + digit;
    return p;
}

/* Reads the number at the start of `text`, correctly rounded, and returns where it ends, or NULL if
 * there is none. `decimal` is '.' or ','. The text must go on to a character that is no part of a
 * number. A number too large for a double gives an infinity. */
static inline const char *cop_number_scan(const char *text, char decimal, double *value)
{
    static const double signs[] = {1, -1};
    const int negative = *text == '-';
    const char *whole = text + (negative | (*text == '+'));
    guint64 digits = 0;
    const char *p = cop_scan_digits(whole, &digits);
    gint64 count = p - whole, decimals = 0;
    if (*p == decimal) {
        const char *fraction = p + 1;
        p = cop_scan_digits(fraction, &digits);
        decimals = p - fraction;
        count += decimals;
    }
    if (count == 0)
        return NULL;
    if (G_UNLIKELY(count > DBL_DIG || *p == 'e' || *p == 'E'))
        return cop_number_finish(text, (CopDigits){digits, count, decimals, p}, decimal, value);
    *value = signs[negative] * (double)(gint64)digits / cop_powers_of_ten[decimals];
    return p;
}

/* Writes a finite `value` to `buffer` so that it reads back the same, and returns `buffer`. */
const char *cop_number_format(double value, char buffer[G_ASCII_DTOSTR_BUF_SIZE]);
