"""The limits that shared machines set on a process."""

import json
import resource

import numpy as np
import pytest
from coppice_process import IRIS


def limit_address_space(mebibytes):
    return lambda: resource.setrlimit(resource.RLIMIT_AS, (mebibytes << 20, mebibytes << 20))


@pytest.mark.parametrize("mebibytes", [300, 1000])
def test_many_cores_share_a_small_address_space(coppice, mebibytes):
    points = np.random.default_rng(1).standard_normal((3000, 20))
    expected = coppice.tree(points)
    limited = {"env": {"OMP_NUM_THREADS": "256"}, "preexec_fn": limit_address_space(mebibytes)}
    assert np.array_equal(coppice.tree(points, **limited), expected)


@pytest.mark.parametrize("mebibytes", range(160, 420, 32))
def test_a_figure_is_drawn_in_a_small_address_space(coppice, mebibytes):
    coppice.run("hac", IRIS, "-k", 3, "--plot", "a.png", preexec_fn=limit_address_space(mebibytes))


def test_fewer_threads_than_asked_for_get_a_warning(coppice):
    done = coppice.run("hac", IRIS, "--threads", 256, "--json", preexec_fn=limit_address_space(500))
    assert json.loads(done.stdout)["threads"] < 256
    assert "ulimit -v" in done.stderr


def test_a_job_beyond_the_address_space_is_refused(coppice):
    source = coppice.source(np.random.default_rng(1).standard_normal((20_000, 2)))
    flags = ["--algorithm", "matrix", "-o", "result.h5"]
    assert "memory" in coppice.refuse("hac", source, *flags, preexec_fn=limit_address_space(500))


def test_a_thread_that_cannot_start_leaves_no_file(coppice):
    source = coppice.source(np.random.default_rng(1).standard_normal((3000, 20)))
    flags = ["--threads", 2, "-o", "result.h5"]
    impossible = {"env": {"OMP_STACKSIZE": "8G"}, "preexec_fn": limit_address_space(2000)}
    assert coppice.attempt("hac", source, *flags, **impossible).returncode == 1
    assert [path.name for path in coppice.snapshot()] == [source]
