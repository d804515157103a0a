"""The manual's commands that open a window, run as they are printed."""

import pytest
from lab_driver import Lab
from manual import commands_of, list_screens, make_files, run_in_shell

# By a command's last word.
SHOWN = {
    "coppice-desktop": "Teaching Lab",
    "counts.tsv": "600 rows",
    "golub": "Ward, euclidean: done",
    "cities": "Centroid, euclidean: done",
    "run.json": "k-means .* measured",
    "own.json": "Stripes of B round a ring",
}
SCREENS = list_screens("window")


@pytest.fixture
def desktop_program(prefix, words):
    return prefix / "bin" / words[0]


@pytest.mark.huge
@pytest.mark.parametrize(("page", "words"), SCREENS, ids=[words[-1] for _, words in SCREENS])
def test_the_window_opens_on_what_is_named(coppice, launch, page, words):
    make_files(coppice.folder, page)
    if "--lab" in words:
        run_in_shell(coppice, commands_of(page))
        Lab(launch(*words[1:]), is_open=True).wait_for_text(SHOWN[words[-1]])
    elif "--sample" in words:
        launch(*words[1:]).wait_for_message(SHOWN[words[-1]])
    else:
        launch(*words[1:]).wait_for_text(SHOWN[words[-1]])
