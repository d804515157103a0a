#include "ui/scene/display-list.h"

static void clear_item(gpointer data)
{
    CopItem *item = data;
    if (item->kind == COP_ITEM_LINES)
        g_array_unref(item->lines.ends);
    else if (item->kind == COP_ITEM_TEXT)
        g_free(item->text.text);
}

CopDisplayList *cop_display_list_new(double width, double height, double resolution,
                                     const CopTheme *theme)
{
    CopDisplayList *list = g_new(CopDisplayList, 1);
    *list = (CopDisplayList){width, height, resolution, *theme,
                             g_array_new(FALSE, FALSE, sizeof(CopItem))};
    g_array_set_clear_func(list->items, clear_item);
    return list;
}

void cop_display_list_free(CopDisplayList *list)
{
    g_array_unref(list->items);
    g_free(list);
}

static double snap(const CopDisplayList *list, double point)
{
    return round(point * list->resolution) / list->resolution;
}

void cop_display_list_add_box(CopDisplayList *list, CopRect rect, double radius, CopColour fill)
{
    double x = snap(list, rect.x), y = snap(list, rect.y);
    rect =
        (CopRect){x, y, snap(list, rect.x + rect.width) - x, snap(list, rect.y + rect.height) - y};
    CopItem item = {.kind = COP_ITEM_BOX, .fill = fill, .box = {rect, radius}};
    if (rect.width > 0 && rect.height > 0)
        g_array_append_val(list->items, item);
}

static GArray *ends_for_pen(CopDisplayList *list, CopPen pen)
{
    if (list->items->len > 0) {
        CopItem *last = &g_array_index(list->items, CopItem, list->items->len - 1);
        if (last->kind == COP_ITEM_LINES && last->lines.pen.colour == pen.colour &&
            last->lines.pen.width == pen.width && last->lines.pen.dashed == pen.dashed)
            return last->lines.ends;
    }
    CopItem item = {.kind = COP_ITEM_LINES,
                    .lines = {pen, g_array_new(FALSE, FALSE, sizeof(CopPoint))}};
    g_array_append_val(list->items, item);
    return item.lines.ends;
}

void cop_display_list_add_line(CopDisplayList *list, CopPoint from, CopPoint to, CopPen pen)
{
    double half = pen.width / 2;
    CopPoint ends[] = {
        {snap(list, from.x - half) + half, snap(list, from.y - half) + half},
        {snap(list, to.x - half) + half, snap(list, to.y - half) + half},
    };
    if (ends[0].x != ends[1].x || ends[0].y != ends[1].y)
        g_array_append_vals(ends_for_pen(list, pen), ends, 2);
}

void cop_display_list_add_text(CopDisplayList *list, const char *text, CopPoint anchor,
                               CopTextStyle style)
{
    CopItem item = {.kind = COP_ITEM_TEXT, .text = {.anchor = anchor, .style = style}};
    double max_width = style.max_width > 0 ? style.max_width : INFINITY;
    item.text.text = cop_text_fit(text, style.font, max_width, &item.text.width);
    g_array_append_val(list->items, item);
}

void cop_display_list_add_image(CopDisplayList *list, CopImage image)
{
    CopItem item = {.kind = COP_ITEM_IMAGE, .image = image};
    g_array_append_val(list->items, item);
}

const CopImage *cop_display_list_get_cells(const CopDisplayList *list)
{
    for (guint i = 0; i < list->items->len; i++) {
        const CopItem *item = &g_array_index(list->items, CopItem, i);
        if (item->kind == COP_ITEM_IMAGE && item->image.is_cells)
            return &item->image;
    }
    return NULL;
}
