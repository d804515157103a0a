#include "ui/scene/scatter-plot.h"

#include "app/session/describe.h"

#define LINE_HEIGHT 17
#define INDENT 15
#define GAP 10
#define MOST_NAME_WIDTH 130
#define BAR_HEIGHT 96
#define BAR_WIDTH 10
#define HEADING_FONT ((CopFont){11.5, TRUE})

static gboolean is_listed(const CopColourKey *key)
{
    return key->name && key->size > 0;
}

static double measure_sizes(const CopColouring *colouring)
{
    gint64 greatest = 0;
    for (guint code = 0; code < colouring->keys->len; code++)
        if (is_listed(cop_colouring_get_key(colouring, code)))
            greatest = MAX(greatest, cop_colouring_get_key(colouring, code)->size);
    g_autofree char *text = cop_describe_count(greatest);
    return greatest > 0 ? GAP + cop_text_measure(text, COP_TICK_FONT) : 0;
}

double cop_scatter_measure_legend(const CopColouring *colouring)
{
    if (!colouring->title)
        return 0;
    double widest = colouring->is_continuous ? 44 : 0;
    for (guint code = 0, listed = 0; code < colouring->keys->len && listed < COP_SCATTER_MOST_KEYS;
         code++) {
        const CopColourKey *key = cop_colouring_get_key(colouring, code);
        if (is_listed(key)) {
            widest = fmax(widest, cop_text_measure(key->name, COP_AXIS_FONT));
            listed++;
        }
    }
    double title = cop_text_measure(colouring->title, HEADING_FONT);
    return ceil(fmax(INDENT + MIN(widest, MOST_NAME_WIDTH) + measure_sizes(colouring),
                     MIN(title, MOST_NAME_WIDTH))) +
           1;
}

static void draw_bar(const CopColouring *colouring, CopDisplayList *list, CopPoint corner)
{
    guint32 *pixels = g_new(guint32, COP_SHADE_HIGHEST + 1);
    for (guint shade = 0; shade <= COP_SHADE_HIGHEST; shade++)
        pixels[shade] =
            0xff000000 | cop_colouring_get_key(colouring, COP_SHADE_HIGHEST - shade)->colour;
    cop_display_list_add_picture(
        list, (CopPicture){
                  pixels, 1, COP_SHADE_HIGHEST + 1, {corner.x, corner.y, BAR_WIDTH, BAR_HEIGHT}});
    for (int end = 0; end < 2; end++) {
        g_autofree char *text =
            cop_format_number(end ? colouring->scale.low : colouring->scale.high, 3);
        cop_display_list_add_text(
            list, text, (CopPoint){corner.x + INDENT, corner.y + (end ? BAR_HEIGHT - 4 : 4)},
            (CopTextStyle){.font = COP_TICK_FONT, .colour = list->theme.text});
    }
}

static void draw_key(const CopColourKey *key, CopDisplayList *list, CopRect line,
                     double sizes_width)
{
    double y = line.y + line.height / 2;
    g_autofree char *size = cop_describe_count(key->size);
    cop_display_list_add_disc(list, (CopDisc){{line.x + 5, y}, key->colour},
                              (CopDiscStyle){.radius = 4.5, .opacity = 1});
    cop_display_list_add_text(
        list, key->name, (CopPoint){line.x + INDENT, y},
        (CopTextStyle){.font = COP_AXIS_FONT,
                       .colour = list->theme.text,
                       .max_width = MAX(line.width - INDENT - sizes_width, GAP)});
    cop_display_list_add_text(
        list, size, (CopPoint){line.x + line.width, y + 0.35},
        (CopTextStyle){COP_TICK_FONT, list->theme.dim_text, COP_ALIGN_END, FALSE, 0});
}

void cop_scatter_draw_legend(const CopColouring *colouring, CopDisplayList *list, CopRect room,
                             CopScatterLayout *layout)
{
    CopRect line = {room.x, room.y + LINE_HEIGHT, room.width, LINE_HEIGHT};
    cop_display_list_add_text(
        list, colouring->title, (CopPoint){room.x, room.y + 6},
        (CopTextStyle){.font = HEADING_FONT, .colour = list->theme.text, .max_width = room.width});
    if (colouring->is_continuous) {
        draw_bar(colouring, list, (CopPoint){line.x, line.y + 2});
        line.y += BAR_HEIGHT + GAP;
    }
    double sizes_width = measure_sizes(colouring);
    guint left_out = 0;
    for (guint code = 0; code < colouring->keys->len; code++) {
        const CopColourKey *key = cop_colouring_get_key(colouring, code);
        if (!is_listed(key))
            continue;
        if (layout->n_keys == COP_SCATTER_MOST_KEYS ||
            line.y + 2 * LINE_HEIGHT > room.y + room.height) {
            left_out++;
            continue;
        }
        draw_key(key, list, line, sizes_width);
        layout->keys[layout->n_keys].rect = line;
        layout->keys[layout->n_keys++].code = code;
        line.y += LINE_HEIGHT;
    }
    g_autofree char *more = g_strdup_printf("%u more", left_out);
    if (left_out > 0)
        cop_display_list_add_text(
            list, more, (CopPoint){line.x, line.y + LINE_HEIGHT / 2.0},
            (CopTextStyle){.font = COP_TICK_FONT, .colour = list->theme.dim_text});
}
