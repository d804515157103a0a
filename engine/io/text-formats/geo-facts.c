#include "io/text-formats/geo.h"

#include "core/memory.h"

enum {
    MOST_TOPICS = 1000,
    LONGEST_JOINED_TEXT = 1000,
};

typedef struct {
    const char *heading;
    const char **texts;
} Topic;

struct CopFacts {
    const CopGrid *grid;
    gint64 n_samples;
    GStringChunk *strings;
    GHashTable *by_heading;
    Topic topics[MOST_TOPICS];
    int n_topics;
    gboolean has_overflowed;
};

CopFacts *cop_facts_new(const CopGrid *grid, gint64 n_samples)
{
    CopFacts *facts = g_new0(CopFacts, 1);
    facts->grid = grid;
    facts->n_samples = n_samples;
    facts->strings = g_string_chunk_new(4096);
    facts->by_heading = g_hash_table_new(g_str_hash, g_str_equal);
    return facts;
}

void cop_facts_free(CopFacts *facts)
{
    for (int i = 0; i < facts->n_topics; i++)
        g_free(facts->topics[i].texts);
    g_hash_table_unref(facts->by_heading);
    g_string_chunk_free(facts->strings);
    g_free(facts);
}

static Topic *add_topic(CopFacts *facts, const char *heading, GError **error)
{
    /* The pointers are held twice: here, and in the names that copy them. */
    const double bytes = 2.0 * (facts->n_topics + 1) * (double)facts->n_samples * sizeof(char *);
    Topic *topic = &facts->topics[facts->n_topics];
    if (!cop_source_check_memory(facts->grid->source, bytes, error) ||
        !(topic->texts = cop_new(const char *, facts->n_samples, error)))
        return NULL;
    topic->heading = g_string_chunk_insert(facts->strings, heading);
    g_hash_table_insert(facts->by_heading, (gpointer)topic->heading, topic);
    facts->n_topics++;
    return topic;
}

gboolean cop_facts_add(CopFacts *facts, gint64 sample, const char *heading, const char *text,
                       GError **error)
{
    if (*text == '\0')
        return TRUE;
    Topic *topic = g_hash_table_lookup(facts->by_heading, heading);
    if (!topic && facts->n_topics == MOST_TOPICS) {
        facts->has_overflowed = TRUE;
        return TRUE;
    }
    if (!topic && !(topic = add_topic(facts, heading, error)))
        return FALSE;
    const char *earlier = topic->texts[sample];
    if (earlier && strlen(earlier) > LONGEST_JOINED_TEXT)
        return TRUE;
    g_autofree char *joined = earlier ? g_strconcat(earlier, "; ", text, NULL) : NULL;
    topic->texts[sample] = g_string_chunk_insert(facts->strings, joined ? joined : text);
    return TRUE;
}

gboolean cop_facts_add_attribute(CopFacts *facts, gint64 sample, const char *attribute,
                                 const char *value, GError **error)
{
    static const struct {
        const char *attribute, *heading;
        gboolean has_topics;
    } kept[] = {
        {"!Sample_title", "title", FALSE},
        {"!Sample_source_name", "source", FALSE},
        {"!Sample_characteristics", "characteristics", TRUE},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(kept); i++) {
        if (g_ascii_strncasecmp(attribute, kept[i].attribute, strlen(kept[i].attribute)) != 0)
            continue;
        const char *colon = kept[i].has_topics ? strchr(value, ':') : NULL;
        g_autofree char *topic =
            colon ? g_strndup(value, colon - value) : g_strdup(kept[i].heading);
        g_autofree char *heading = g_strconcat(
            g_strstrip(topic), g_str_has_suffix(attribute, "_ch2") ? " (channel 2)" : "", NULL);
        return cop_facts_add(facts, sample, heading,
                             colon ? colon + 1 + strspn(colon + 1, " ") : value, error);
    }
    return TRUE;
}

CopNames *cop_facts_to_names(const CopFacts *facts, GError **error)
{
    if (facts->has_overflowed)
        cop_context_warn(facts->grid->context,
                         "%s: only the first %d kinds of sample characteristics are kept",
                         cop_source_get_name(facts->grid->source), MOST_TOPICS);
    g_autoptr(CopNames) names = cop_names_new(facts->n_samples);
    for (int i = 0; i < facts->n_topics; i++)
        if (!cop_names_add_annotation(names, facts->topics[i].heading, facts->topics[i].texts,
                                      error))
            return NULL;
    return g_steal_pointer(&names);
}
