import os
import signal
from pathlib import Path

import pytest

pytest.register_assert_rewrite("coppice_process", "manual", "reference", "remote_hosts")

from coppice_process import Coppice  # noqa: E402
from remote_hosts import Slurm, Sshd, Workstation  # noqa: E402
from small_disk import SmallDisk  # noqa: E402


def pytest_configure():
    """Programs would inherit the signals that `nohup` or `&` ignore, but not a handler."""
    for number in signal.SIGHUP, signal.SIGINT, signal.SIGQUIT:
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)


def pytest_collection_modifyitems(items):
    for item in items:
        item.add_marker(pytest.mark.timeout(3600 if item.get_closest_marker("huge") else 240))


@pytest.fixture(scope="session")
def prefix():
    folder = os.environ.get("COPPICE_BIN")
    if not folder:
        pytest.exit("set COPPICE_BIN to an installed prefix's bin, or use scripts/test", 2)
    return Path(folder).resolve().parent


@pytest.fixture
def coppice(prefix, tmp_path):
    return Coppice(prefix / "bin" / "coppice", tmp_path)


@pytest.fixture
def real_data():
    folder = os.environ.get("COPPICE_TEST_DATA")
    if not folder:
        pytest.skip("COPPICE_TEST_DATA is not set")
    return Path(folder) / "real"


@pytest.fixture
def small_disk(tmp_path_factory):
    disk = SmallDisk(tmp_path_factory.mktemp("disk"))
    yield disk
    disk.close()


@pytest.fixture(scope="session")
def sshd():
    server = Sshd()
    yield server
    server.close()


@pytest.fixture(scope="session")
def slurm(sshd):
    scheduler = Slurm(sshd)
    yield scheduler
    scheduler.close()


@pytest.fixture
def workstation(coppice, sshd):
    return Workstation(coppice, sshd)
