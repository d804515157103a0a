#include "io/name-match.h"

#include "core/memory.h"
#include <stdlib.h>

typedef struct {
    const char *start;
    gint64 length;
    gint64 key;
} Spelling;

/* Only these are taken off, since "S1.2" and "TP53.5" are names in their own right. */
static const char *const endings[] = {
    ".gz",    ".bz2",    ".bam", ".sam",    ".cram", ".fastq", ".fq",   ".cel",
    ".idat",  ".bed",    ".bw",  ".bigwig", ".txt",  ".tsv",   ".csv",  ".tab",
    ".count", ".counts", ".sf",  ".h5",     ".nii",  ".raw",   ".mzml",
};

/* What aligners put between the sample's name and such an ending. */
static const char *const stages[] = {
    ".sorted",  "_sorted",  ".sort",  ".dedup",         "_dedup",           ".markdup",
    ".trimmed", "_trimmed", ".out",   ".sortedByCoord", ".toTranscriptome", ".Aligned",
    "_Aligned", "Aligned",  ".htseq", "_counts",
};

static gboolean take_off(Spelling *name, const char *const *suffixes, gsize count)
{
    for (gsize i = 0; i < count; i++) {
        const gint64 rest = name->length - (gint64)strlen(suffixes[i]);
        if (rest > 0 &&
            g_ascii_strncasecmp(name->start + rest, suffixes[i], strlen(suffixes[i])) == 0) {
            name->length = rest;
            return TRUE;
        }
    }
    return FALSE;
}

static Spelling spell_exactly(const char *name)
{
    return (Spelling){name, (gint64)strlen(name), -1};
}

static Spelling spell_stem(const char *name)
{
    for (const char *p = name; *p; p++)
        if ((*p == '/' || *p == '\\') && p[1])
            name = p + 1;
    Spelling stem = spell_exactly(name);
    if (take_off(&stem, endings, G_N_ELEMENTS(endings)))
        while (take_off(&stem, endings, G_N_ELEMENTS(endings)) ||
               take_off(&stem, stages, G_N_ELEMENTS(stages)))
            continue;
    return stem;
}

static int compare_spellings(const void *left, const void *right)
{
    const Spelling *a = left, *b = right;
    if (a->length != b->length)
        return a->length < b->length ? -1 : 1;
    const int order = memcmp(a->start, b->start, a->length);
    return order != 0 ? order : (a->key > b->key) - (a->key < b->key);
}

static gint64 count_before(const Spelling *sorted, gint64 count, Spelling wanted)
{
    gint64 low = 0;
    while (low < count) {
        const gint64 middle = low + (count - low) / 2;
        if (compare_spellings(&sorted[middle], &wanted) < 0)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

typedef struct {
    const char *const *names, *const *keys;
    gint64 n_names, n_keys;
    Spelling *sorted;
    gboolean *is_taken; /* for each key */
    gint64 n_ordered;
} Search;

static void match_spellings(Search *search, Spelling (*spell)(const char *), CopMatching *matching)
{
    const gint64 offset = search->n_ordered;
    gint64 count = 0;
    for (gint64 key = 0; key < search->n_keys; key++) {
        if (search->is_taken[key] || !*search->keys[key])
            continue;
        search->sorted[count] = spell(search->keys[key]);
        search->sorted[count++].key = key;
    }
    qsort(search->sorted, count, sizeof(Spelling), compare_spellings);
    for (gint64 i = 0; i < count; i++)
        matching->order[search->n_ordered++] = search->sorted[i].key;

    for (gint64 i = 0; i < search->n_names; i++) {
        if (matching->matches[i].count > 0)
            continue;
        Spelling wanted = spell(search->names[i]);
        const gint64 first = count_before(search->sorted, count, wanted);
        wanted.key = G_MAXINT64;
        const gint64 end = count_before(search->sorted, count, wanted);
        matching->matches[i] = (CopMatch){offset + first, end - first, spell == spell_exactly};
        matching->n_matched += end > first;
        for (gint64 j = first; j < end && !search->is_taken[search->sorted[j].key]; j++)
            search->is_taken[search->sorted[j].key] = TRUE;
    }
}

gboolean cop_match_names(const char *const *names, gint64 n_names, const char *const *keys,
                         gint64 n_keys, CopMatching *matching, GError **error)
{
    g_autofree Spelling *sorted = cop_new(Spelling, n_keys, error);
    g_autofree gboolean *is_taken = cop_new(gboolean, n_keys, error);
    *matching =
        (CopMatching){cop_new(CopMatch, n_names, error), cop_new(gint64, 2 * n_keys, error), 0};
    if (!sorted || !is_taken || !matching->matches || !matching->order)
        return FALSE;
    Search search = {names, keys, n_names, n_keys, sorted, is_taken, 0};
    match_spellings(&search, spell_exactly, matching);
    if (matching->n_matched < n_names)
        match_spellings(&search, spell_stem, matching);
    return TRUE;
}

void cop_matching_clear(CopMatching *matching)
{
    g_clear_pointer(&matching->matches, g_free);
    g_clear_pointer(&matching->order, g_free);
}
