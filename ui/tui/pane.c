#include "ui/tui/pane.h"

TuiPane *tui_pane_new(const TuiPaneClass *class, TuiApp *app, CopEntry *entry)
{
    TuiPane *pane = g_malloc0(class->size);
    *pane = (TuiPane){.class = class, .app = app, .entry = entry ? g_object_ref(entry) : NULL};
    return pane;
}

void tui_pane_free(TuiPane *pane)
{
    if (pane->class->clear)
        pane->class->clear(pane);
    g_clear_object(&pane->entry);
    g_free(pane);
}

void tui_pane_draw(TuiPane *pane, TuiRect area)
{
    pane->is_ready = pane->class->draw(pane, area);
}

gboolean tui_pane_handle(TuiPane *pane, const TuiEvent *event)
{
    if (!pane->is_ready)
        return FALSE;
    if (pane->class->handle && pane->class->handle(pane, event))
        return TRUE;
    return event->kind == TUI_EVENT_KEY &&
           tui_bindings_act(pane->class->bindings, pane, event->key);
}

static gboolean is_offered(const TuiBinding *binding, TuiPane *pane)
{
    return !binding->is_offered || binding->is_offered(pane);
}

gboolean tui_bindings_act(const TuiBinding *bindings, TuiPane *pane, int key)
{
    TUI_EACH_BINDING (binding, bindings) {
        for (gsize i = 0; i < G_N_ELEMENTS(binding->keys); i++) {
            if (binding->keys[i] == key && binding->act && is_offered(binding, pane)) {
                binding->act(pane, binding->argument);
                return TRUE;
            }
        }
    }
    return FALSE;
}

void tui_bindings_draw_hints(const TuiBinding *bindings, TuiPane *pane, TuiRect line)
{
    TUI_EACH_BINDING (binding, bindings) {
        if (!binding->hint || !is_offered(binding, pane))
            continue;
        int width = tui_text_measure(binding->label) + 1 + tui_text_measure(binding->hint);
        if (width > line.width)
            continue;
        TuiRect place = tui_take_left(&line, width);
        tui_take_left(&line, 2);
        tui_add_hotspot(place, binding->keys[0]);
        tui_write(&place, TUI_ACCENT, binding->label);
        tui_printf(&place, TUI_PLAIN, " %s", binding->hint);
    }
}
