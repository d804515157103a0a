#include "ui/scene/judgement.h"

#define GAP 22
#define HEADLINE_HEIGHT 26
#define CURVES_SHARE 0.52

void cop_judgement_clear(CopJudgement *judgement)
{
    g_clear_pointer(&judgement->curves, g_ptr_array_unref);
    g_clear_pointer(&judgement->silhouettes, g_ptr_array_unref);
    g_clear_pointer(&judgement->palette, g_array_unref);
    g_clear_pointer(&judgement->cophenetic, g_free);
    g_clear_pointer(&judgement->curves_excuse, g_free);
    g_clear_pointer(&judgement->silhouettes_excuse, g_free);
}

static void draw_row(const GPtrArray *charts, const char *excuse, const GArray *palette,
                     CopDisplayList *list, CopRect room, GArray *panels)
{
    if (!charts && excuse)
        cop_display_list_add_text(list, excuse,
                                  (CopPoint){room.x + room.width / 2, room.y + room.height / 2},
                                  (CopTextStyle){COP_AXIS_FONT, list->theme.dim_text,
                                                 COP_ALIGN_CENTRE, FALSE, room.width});
    for (guint i = 0; charts && i < charts->len; i++) {
        double step = (room.width + GAP) / charts->len;
        CopRect part = {room.x + i * step, room.y, step - GAP, room.height};
        CopPanel panel = {charts->pdata[i], cop_chart_draw(charts->pdata[i], list, part, palette)};
        g_array_append_val(panels, panel);
    }
}

GArray *cop_judgement_draw(const CopJudgement *judgement, CopDisplayList *list)
{
    GArray *panels = g_array_new(FALSE, FALSE, sizeof(CopPanel));
    CopRect room = cop_display_list_get_room(list);
    if (judgement->cophenetic) {
        cop_draw_heading(list, "Cophenetic correlation", judgement->cophenetic,
                         (CopPoint){room.x, room.y}, room.width);
        room.y += HEADLINE_HEIGHT;
        room.height -= HEADLINE_HEIGHT;
    }
    gboolean has_second_row = judgement->silhouettes || judgement->silhouettes_excuse;
    CopRect top = room, bottom = room;
    top.height = has_second_row ? round(CURVES_SHARE * room.height - GAP / 2.0) : room.height;
    bottom.y += top.height + GAP / 2.0;
    bottom.height -= top.height + GAP / 2.0;
    draw_row(judgement->curves, judgement->curves_excuse, NULL, list, top, panels);
    draw_row(judgement->silhouettes, judgement->silhouettes_excuse, judgement->palette, list,
             bottom, panels);
    return panels;
}
