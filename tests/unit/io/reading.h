/* Running jobs on small files, and stating what they give as one line of text. */
#pragma once

#include "core/result.h"
#include "data/matrix.h"

typedef struct {
    CopResult *result; /* NULL after a failure */
    CopMatrix *matrix;
    GError *error;
    GString *warnings;
} Reading;

void io_test_init(int *argc, char ***argv);

/* The running test's own folder, which is removed after it. */
const char *scratch_folder(void);

/* Both return a path in the test's folder, to be freed with g_free(). A `length` of -1 takes a
 * string. */
char *scratch_path(const char *name);
char *scratch_file(const char *name, const void *bytes, gssize length);

char *file_text(const char *path);

/* `settings` is NULL, or like "header=no k=3". */
CopJob *job_with(const char *operation, const char *settings);
Reading run_on_file(const char *operation, const char *path, const char *settings);
Reading run_on_text(const char *operation, const char *text, const char *settings);
Reading read_bytes(const void *bytes, gssize length, const char *settings);

/* Returns "a b / x: 1 2 {class=u} / y: 3 NA {class=v}": the headings, then each row's name, values
 * and annotations, less the parts that are absent. */
char *describe_matrix(const CopMatrix *matrix);

void assert_contains(const char *text, const char *part);
void assert_gave(const Reading *reading, const char *description);
void assert_refused(const Reading *reading, const char *part_of_message);

void reading_clear(Reading *reading);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reading, reading_clear)
