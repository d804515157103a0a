#include "ui/scene/text.h"

#include <pango/pangocairo.h>

#define MAX_CHARACTERS 120
#define CONTROL_PICTURES 0x2400
#define REPLACEMENT_CHARACTER 0xfffd

static GPrivate thread_layout = G_PRIVATE_INIT(g_object_unref);

/* Unhinted, so that a text has the same width on the screen and in every file format. */
static PangoLayout *create_layout(void)
{
    PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    pango_cairo_context_set_font_options(context, options);
    cairo_font_options_destroy(options);
    pango_context_set_round_glyph_positions(context, FALSE);
    PangoLayout *layout = pango_layout_new(context);
    g_object_unref(context);
    return layout;
}

PangoLayout *cop_text_shape(const char *text, CopFont font)
{
    PangoLayout *layout = g_private_get(&thread_layout);
    if (!layout) {
        layout = create_layout();
        g_private_set(&thread_layout, layout);
    }
    PangoFontDescription *description = pango_font_description_new();
    pango_font_description_set_family_static(description, COP_FONT_FAMILY);
    pango_font_description_set_absolute_size(description, font.size * PANGO_SCALE);
    pango_font_description_set_weight(description,
                                      font.bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
    pango_layout_set_font_description(layout, description);
    pango_font_description_free(description);
    pango_layout_set_text(layout, text, -1);
    return layout;
}

static double measure_printable(const char *text, CopFont font)
{
    int width;
    pango_layout_get_size(cop_text_shape(text, font), &width, NULL);
    return (double)width / PANGO_SCALE;
}

double cop_text_measure(const char *text, CopFont font)
{
    g_autofree char *printable = cop_text_make_printable(text, MAX_CHARACTERS);
    return measure_printable(printable, font);
}

/* XML has no way to write most of these, and the rest would break the line. */
static gunichar make_visible(gunichar character)
{
    if (character < ' ')
        return CONTROL_PICTURES + character;
    if (g_unichar_iscntrl(character) || character == 0x2028 || character == 0x2029 ||
        character == 0xfffe || character == 0xffff)
        return REPLACEMENT_CHARACTER;
    return character;
}

char *cop_text_make_printable(const char *text, glong max_characters)
{
    GString *printable = g_string_new(NULL);
    for (glong count = 0; *text && count < max_characters; count++, text = g_utf8_next_char(text))
        g_string_append_unichar(printable, make_visible(g_utf8_get_char(text)));
    if (*text)
        g_string_append(printable, "…");
    return g_string_free(printable, FALSE);
}

char *cop_text_fit(const char *text, CopFont font, double max_width, double *width)
{
    char *fitted = cop_text_make_printable(text, MAX_CHARACTERS);
    glong characters = g_utf8_strlen(fitted, -1);
    while ((*width = measure_printable(fitted, font)) > max_width && characters > 0) {
        characters = MIN(characters - 1, (glong)((double)characters * MAX(max_width, 0) / *width));
        g_free(fitted);
        fitted = cop_text_make_printable(text, characters);
    }
    return fitted;
}
