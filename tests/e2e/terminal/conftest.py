import tempfile
from pathlib import Path

import pytest

pytest.register_assert_rewrite("terminal_driver")

from terminal_driver import Tui  # noqa: E402


@pytest.fixture
def tui(coppice):
    """Starts `coppice tui` in the test's folder, under a tmux server and in a home of its own."""
    # A socket's path must be short, which pytest's folders are not.
    with tempfile.TemporaryDirectory() as home:
        driver = Tui(coppice, Path(home))
        yield driver
        errors = driver.stop()
    assert [line for line in errors.splitlines() if not line.startswith("coppice: ")] == []
