/* A parameter is declared once. Flags, help, forms, job files and validation all read this. */
#pragma once

#include "core/internal.h"

typedef enum {
    COP_PARAM_FLAG, /* "true" or "false" */
    COP_PARAM_INT,
    COP_PARAM_REAL,
    COP_PARAM_SIZE, /* bytes, with an optional K, M, G or T (powers of 1024) */
    COP_PARAM_CHOICE,
    COP_PARAM_TEXT,
    COP_PARAM_PATH,
} CopParamType;

/* Tables of these end with an entry that has no name. */
typedef struct {
    const char *name;  /* the flag without its dashes, and the job file's key */
    const char *title; /* the label in a form */
    const char *help;  /* one sentence */
    CopParamType type;
    gboolean advanced;          /* a form may fold it away */
    const char *fallback;       /* the default as text; NULL if it may stay unset */
    const char *unset_title;    /* what a form shows while it is unset: "None", "All cores" */
    const char *placeholder;    /* stands for the value in help: "K", "FILE" */
    const char *const *choices; /* COP_PARAM_CHOICE; ends with NULL */
    double minimum, maximum;    /* COP_PARAM_INT and COP_PARAM_REAL; inclusive */
    const char *only_if;        /* "name=value", or several joined by "|"; NULL for always */
    const char *example;        /* what a form starts with when it switches this on */
    gboolean repeats;           /* COP_PARAM_PATH: any number of files, one a line */
    gboolean replaces_input;    /* a form for a data set leaves it out */
} CopParam;

/* The parts of a job, in the order in which they act. Names are unique across them. */
typedef enum {
    COP_SECTION_INPUT,
    COP_SECTION_PREPARE,
    COP_SECTION_OPERATION,
    COP_SECTION_RUN,
    COP_N_SECTIONS,
} CopSection;

/* Returns `text` in its canonical spelling, or NULL with COP_ERROR_USAGE if it is not allowed. */
COP_INTERNAL char *cop_param_parse(const CopParam *param, const char *text, GError **error);

/* Returns the flag as it is typed: "-k", "--linkage". */
COP_INTERNAL char *cop_param_flag(const CopParam *param);

/* Parses the text of a COP_PARAM_SIZE. */
gboolean cop_parse_size(const char *text, guint64 *bytes);
