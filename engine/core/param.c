#include "core/param.h"

#include <math.h>
#include <string.h>

char *cop_param_flag(const CopParam *param)
{
    return g_strconcat(g_str_equal(param->name, "k") ? "-" : "--", param->name, NULL);
}

gboolean cop_parse_size(const char *text, guint64 *bytes)
{
    static const char prefixes[] = "KMGT";
    if (!g_ascii_isdigit(text[0]))
        return FALSE;
    char *unit = NULL;
    double amount = g_ascii_strtod(text, &unit);
    unit += strspn(unit, " ");
    const char *prefix = *unit != '\0' ? strchr(prefixes, g_ascii_toupper(*unit)) : NULL;
    if (prefix != NULL) {
        amount = ldexp(amount, 10 * (int)(prefix - prefixes + 1));
        unit += g_ascii_strcasecmp(unit + 1, "iB") == 0 ? 2 : 1;
    }
    if ((*unit != '\0' && g_ascii_strcasecmp(unit, "B") != 0) || amount < 1 || amount >= 0x1p63)
        return FALSE;
    *bytes = (guint64)amount;
    return TRUE;
}

/* The fewest digits that read back as `value`. */
static char *format_real(double value)
{
    static const char *const formats[] = {"%.15g", "%.16g", "%.17g"};
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    for (gsize i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_ascii_strtod(g_ascii_formatd(text, sizeof text, formats[i], value), NULL) == value)
            break;
    return g_strdup(text);
}

static char *parse_flag(const CopParam *param, const char *text)
{
    return g_str_equal(text, "true") || g_str_equal(text, "false") ? g_strdup(text) : NULL;
}

static char *parse_int(const CopParam *param, const char *text)
{
    gint64 value = 0;
    if (!g_ascii_string_to_signed(text, 10, G_MININT64, G_MAXINT64, &value, NULL) ||
        (double)value < param->minimum || (double)value > param->maximum)
        return NULL;
    return g_strdup_printf("%" G_GINT64_FORMAT, value);
}

static char *parse_real(const CopParam *param, const char *text)
{
    char *end = NULL;
    double value = g_ascii_strtod(text, &end);
    if (end == text || *end != '\0' || !isfinite(value) || value < param->minimum ||
        value > param->maximum)
        return NULL;
    return format_real(value);
}

static char *parse_size(const CopParam *param, const char *text)
{
    guint64 bytes = 0;
    return cop_parse_size(text, &bytes) ? g_strdup(text) : NULL;
}

static char *parse_choice(const CopParam *param, const char *text)
{
    return g_strv_contains(param->choices, text) ? g_strdup(text) : NULL;
}

static char *parse_text(const CopParam *param, const char *text)
{
    return *text != '\0' ? g_strdup(text) : NULL;
}

static const struct {
    char *(*parse)(const CopParam *param, const char *text);
    const char *noun;
} types[] = {
    [COP_PARAM_FLAG] = {parse_flag, "true or false"},
    [COP_PARAM_INT] = {parse_int, "a whole number"},
    [COP_PARAM_REAL] = {parse_real, "a number"},
    [COP_PARAM_SIZE] = {parse_size, "a size such as 500M or 2G"},
    [COP_PARAM_CHOICE] = {parse_choice, "one of"},
    [COP_PARAM_TEXT] = {parse_text, "some text"},
    [COP_PARAM_PATH] = {parse_text, "the name of a file"},
};

static char *describe_allowed(const CopParam *param)
{
    const char *noun = types[param->type].noun;
    if (param->type == COP_PARAM_CHOICE) {
        g_autofree char *choices = g_strjoinv(", ", (char **)param->choices);
        return g_strdup_printf("%s %s", noun, choices);
    }
    if (param->type != COP_PARAM_INT && param->type != COP_PARAM_REAL)
        return g_strdup(noun);
    g_autofree char *minimum = format_real(param->minimum);
    g_autofree char *maximum = format_real(param->maximum);
    if (param->maximum >= 0x1p53)
        return g_strdup_printf("%s, %s or more", noun, minimum);
    return g_strdup_printf("%s from %s to %s", noun, minimum, maximum);
}

char *cop_param_parse(const CopParam *param, const char *text, GError **error)
{
    char *value = types[param->type].parse(param, text);
    if (value == NULL) {
        g_autofree char *flag = cop_param_flag(param);
        g_autofree char *allowed = describe_allowed(param);
        g_set_error(error, COP_ERROR, COP_ERROR_USAGE, "%s cannot be \"%s\": it takes %s", flag,
                    text, allowed);
    }
    return value;
}
