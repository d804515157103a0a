"""The manual's commands that open the terminal interface, run as they are printed."""

import pytest
from manual import list_screens, make_files

# By a command's last word.
SHOWN = {"tui": "Samples", "counts.tsv": "600 rows", "golub": r"rows in \d+ clusters"}
SCREENS = list_screens("terminal")


@pytest.mark.parametrize(("page", "words"), SCREENS, ids=[words[-1] for _, words in SCREENS])
def test_the_terminal_opens_on_what_is_named(coppice, tui, page, words):
    make_files(coppice.folder, page)
    tui.start(*words[2:]).wait(SHOWN[words[-1]])
