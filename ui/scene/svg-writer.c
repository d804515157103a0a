#include "ui/scene/svg-writer.h"

#include "ui/scene/cairo-writer.h"

static void append_number(GString *svg, double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append(svg, g_ascii_formatd(text, sizeof text, "%.6g", value));
}

static void append_point(GString *svg, const char *before, CopPoint point)
{
    g_string_append(svg, before);
    append_number(svg, point.x);
    g_string_append_c(svg, ' ');
    append_number(svg, point.y);
}

static void append_attribute(GString *svg, const char *name, double value)
{
    g_string_append_printf(svg, " %s=\"", name);
    append_number(svg, value);
    g_string_append_c(svg, '"');
}

static void open_rectangle(GString *svg, const char *element, CopRect rect)
{
    g_string_append_printf(svg, "<%s", element);
    append_attribute(svg, "x", rect.x);
    append_attribute(svg, "y", rect.y);
    append_attribute(svg, "width", rect.width);
    append_attribute(svg, "height", rect.height);
}

static void write_box(GString *svg, const CopBox *box, CopColour fill)
{
    open_rectangle(svg, "rect", box->rect);
    if (box->radius > 0)
        append_attribute(svg, "rx", box->radius);
    g_string_append_printf(svg, " fill=\"#%06x\"/>\n", fill);
}

static void append_pen(GString *svg, CopPen pen)
{
    g_string_append_printf(svg, " stroke=\"#%06x\"", pen.colour);
    append_attribute(svg, "stroke-width", pen.width);
    if (pen.dashed)
        append_attribute(svg, "stroke-dasharray", COP_DASH_LENGTH);
}

static void write_path(GString *svg, const CopPath *path, CopColour fill)
{
    if (path->opacity > 0) {
        g_string_append_printf(svg, "<path fill=\"#%06x\"", fill);
        append_attribute(svg, "fill-opacity", path->opacity);
    } else {
        g_string_append(svg,
                        "<path fill=\"none\" stroke-linecap=\"butt\" stroke-linejoin=\"round\"");
        append_pen(svg, path->pen);
    }
    g_string_append(svg, " d=\"");
    gboolean is_joined = FALSE;
    for (guint i = 0; i < path->points->len; i++) {
        CopPoint point = g_array_index(path->points, CopPoint, i);
        gboolean is_present = isfinite(point.x) && isfinite(point.y);
        if (is_present)
            append_point(svg, is_joined ? "L" : "M", point);
        is_joined = is_present;
    }
    g_string_append(svg, "\"/>\n");
}

static void write_discs(GString *svg, const CopDiscs *discs)
{
    g_string_append(svg, "<g");
    append_attribute(svg, "fill-opacity", discs->style.opacity);
    if (discs->style.outline.width > 0)
        append_pen(svg, discs->style.outline);
    g_string_append(svg, ">\n");
    for (guint i = 0; i < discs->discs->len; i++) {
        const CopDisc *disc = &g_array_index(discs->discs, CopDisc, i);
        g_string_append(svg, "<circle");
        append_attribute(svg, "cx", disc->centre.x);
        append_attribute(svg, "cy", disc->centre.y);
        append_attribute(svg, "r", discs->style.radius);
        g_string_append_printf(svg, " fill=\"#%06x\"/>\n", disc->colour);
    }
    g_string_append(svg, "</g>\n");
}

static void write_clip(GString *svg, CopRect rect, guint id)
{
    if (rect.width == 0) {
        g_string_append(svg, "</g>\n");
        return;
    }
    g_string_append_printf(svg, "<clipPath id=\"clip%u\">", id);
    open_rectangle(svg, "rect", rect);
    g_string_append_printf(svg, "/></clipPath>\n<g clip-path=\"url(#clip%u)\">\n", id);
}

static void write_lines(GString *svg, const CopLines *lines)
{
    g_string_append(svg, "<path fill=\"none\"");
    append_pen(svg, lines->pen);
    g_string_append(svg, " d=\"");
    for (guint i = 0; i < lines->ends->len; i++)
        append_point(svg, i % 2 == 0 ? "M" : "L", g_array_index(lines->ends, CopPoint, i));
    g_string_append(svg, "\"/>\n");
}

static void write_text(GString *svg, const CopText *text)
{
    static const char *const anchors[] = {
        [COP_ALIGN_START] = "start", [COP_ALIGN_CENTRE] = "middle", [COP_ALIGN_END] = "end"};
    const CopTextStyle *style = &text->style;
    append_point(svg, "<text transform=\"translate(", text->anchor);
    g_string_append(svg, style->upright ? ") rotate(-90)\"" : ")\"");
    append_attribute(svg, "y", COP_TEXT_BASELINE * style->font.size);
    append_attribute(svg, "font-size", style->font.size);
    if (style->font.bold)
        g_string_append(svg, " font-weight=\"bold\"");
    g_autofree char *escaped = g_markup_escape_text(text->text, -1);
    g_string_append_printf(svg, " text-anchor=\"%s\" fill=\"#%06x\">%s</text>\n",
                           anchors[style->align], style->colour, escaped);
}

static cairo_status_t append_bytes(void *bytes, const unsigned char *data, unsigned int length)
{
    g_byte_array_append(bytes, data, length);
    return CAIRO_STATUS_SUCCESS;
}

/* Takes over `surface`. */
static cairo_status_t write_image(GString *svg, cairo_surface_t *surface, CopRect rect)
{
    g_autoptr(GByteArray) png = g_byte_array_new();
    cairo_status_t status = cairo_surface_write_to_png_stream(surface, append_bytes, png);
    cairo_surface_destroy(surface);

    g_autofree char *encoded = g_base64_encode(png->data, png->len);
    open_rectangle(svg, "image", rect);
    g_string_append_printf(svg,
                           " preserveAspectRatio=\"none\" image-rendering=\"optimizeSpeed\""
                           " xlink:href=\"data:image/png;base64,%s\"/>\n",
                           encoded);
    return status;
}

static void write_header(GString *svg, const CopDisplayList *list)
{
    g_string_append(svg, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                         "<svg xmlns=\"http://www.w3.org/2000/svg\""
                         " xmlns:xlink=\"http://www.w3.org/1999/xlink\" xml:space=\"preserve\"");
    append_attribute(svg, "width", list->width);
    append_attribute(svg, "height", list->height);
    append_point(svg, " viewBox=\"0 0 ", (CopPoint){list->width, list->height});
    g_string_append(svg, "\" font-family=\"" COP_FONT_FAMILY "\" stroke-linecap=\"square\">\n");
    write_box(svg, &(CopBox){.rect = {0, 0, list->width, list->height}}, list->theme.background);
}

cairo_status_t cop_svg_write(const CopDisplayList *list, GString *svg)
{
    cairo_status_t status = CAIRO_STATUS_SUCCESS;
    write_header(svg, list);
    for (guint i = 0; i < list->items->len && status == CAIRO_STATUS_SUCCESS; i++) {
        const CopItem *item = &g_array_index(list->items, CopItem, i);
        switch (item->kind) {
        case COP_ITEM_BOX:
            write_box(svg, &item->box, item->fill);
            break;
        case COP_ITEM_LINES:
            write_lines(svg, &item->lines);
            break;
        case COP_ITEM_TEXT:
            write_text(svg, &item->text);
            break;
        case COP_ITEM_IMAGE:
            status = write_image(svg, cop_cairo_render_image(&item->image, list->resolution),
                                 item->image.clip);
            break;
        case COP_ITEM_PATH:
            write_path(svg, &item->path, item->fill);
            break;
        case COP_ITEM_DISCS:
            write_discs(svg, &item->discs);
            break;
        case COP_ITEM_PICTURE:
            status = write_image(svg, cop_cairo_wrap_picture(&item->picture), item->picture.rect);
            break;
        case COP_ITEM_CLIP:
            write_clip(svg, item->clip, i);
            break;
        }
    }
    g_string_append(svg, "</svg>\n");
    return status;
}
