#include "app/session/appearance.h"

#include "core/result.h"

#define ENTRY_KEY "appearance"

struct _CopAppearance {
    GObject parent_instance;
    GHashTable *options;
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE(CopAppearance, cop_appearance, G_TYPE_OBJECT)

CopAppearance *cop_appearance_of(CopEntry *entry)
{
    CopAppearance *self = g_object_get_data(G_OBJECT(entry), ENTRY_KEY);
    if (!self) {
        self = g_object_new(COP_TYPE_APPEARANCE, NULL);
        self->options =
            cop_heatmap_options_from_json(cop_result_get_appearance(cop_entry_get_result(entry)));
        g_signal_connect_object(self, "changed", G_CALLBACK(cop_entry_mark_unsaved), entry,
                                G_CONNECT_SWAPPED);
        g_object_set_data_full(G_OBJECT(entry), ENTRY_KEY, self, g_object_unref);
    }
    return self;
}

CopResult *cop_appearance_dress(CopEntry *entry)
{
    GHashTable *options = cop_appearance_of(entry)->options;
    g_autofree char *json =
        g_hash_table_size(options) > 0 ? cop_heatmap_options_to_json(options) : NULL;
    return cop_result_with_appearance(cop_entry_get_result(entry), json);
}

GHashTable *cop_appearance_get_options(CopAppearance *self)
{
    return self->options;
}

void cop_appearance_set_options(CopAppearance *self, GHashTable *options)
{
    if (!cop_heatmap_options_find_difference(self->options, options))
        return;
    g_hash_table_unref(self->options);
    self->options = options ? g_hash_table_ref(options) : cop_heatmap_options_copy(NULL);
    g_signal_emit(self, changed_signal, 0);
}

gboolean cop_appearance_set(CopAppearance *self, const char *name, const char *value,
                            GError **error)
{
    g_autoptr(GHashTable) options = cop_heatmap_options_copy(self->options);
    if (!cop_heatmap_options_put(options, name, value, error))
        return FALSE;
    cop_appearance_set_options(self, options);
    return TRUE;
}

static void cop_appearance_finalize(GObject *object)
{
    g_clear_pointer(&COP_APPEARANCE(object)->options, g_hash_table_unref);
    G_OBJECT_CLASS(cop_appearance_parent_class)->finalize(object);
}

static void cop_appearance_class_init(CopAppearanceClass *class)
{
    G_OBJECT_CLASS(class)->finalize = cop_appearance_finalize;
    changed_signal = g_signal_new("changed", COP_TYPE_APPEARANCE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
}

static void cop_appearance_init(CopAppearance *self)
{
}
