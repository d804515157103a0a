"""Host profiles, their checks, and the connection."""

import json
import shutil
import subprocess

import pytest
from coppice_process import IRIS, ROOT
from remote_hosts import free_port, make_key, wait_until, write_lines, write_program

FIXTURES = ROOT / "tests" / "fixtures" / "v1"


def check(workstation, **options):
    done = workstation.attempt("hosts", "check", "cluster", "--json", **options)
    report = json.loads(done.stdout)
    assert done.returncode == (0 if report["ok"] else 1)
    return {step["step"]: step for step in report["steps"]}


def outcomes(steps):
    return " ".join(step["outcome"] for step in steps.values())


def test_hosts_are_added_replaced_listed_and_removed(workstation):
    odd = 'it\'s $(a) "name"'
    workstation.run("hosts", "add", "one", "--ssh", "old", "--ranks", 4)
    workstation.run("hosts", "add", odd, "--ssh", "me@two", "--preamble", "a\nb")
    workstation.run("hosts", "add", "one", "--ssh", "new", "--scheduler", "slurm", "--time", "2h")
    one, two = workstation.summary("hosts", "list")["hosts"]
    assert (one["ssh"], one["time"], "ranks" in one) == ("new", "2h", False)
    assert (two["name"], two["preamble"]) == (odd, "a\nb")
    workstation.run("hosts", "remove", "one")
    assert workstation.run("hosts", "list").stdout.splitlines()[1].startswith(odd)
    assert "no host" in workstation.refuse("hac", IRIS, "--host", "one")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ([], "needs a destination"),
        (["--ssh=-oProxyCommand=true"], "for an option"),
        (["--ssh=me@-oProxyCommand=true"], "for an option"),
        (["--ssh", "$(true)"], "USER@HOST"),
        (["--ssh", "a", "--partition", "p"], "scheduler is slurm"),
        (["--ssh", "a", "--nodes", 2], "--hostfile"),
        (["--ssh", "a", "--time", "soon"], "90s"),
        (["--ssh", "a", "--scheduler", "slurm", "--account", "a\nb"], "control characters"),
        (["--ssh", "a", "--scheduler", "slurm", "--sbatch-options=--array=1-3"], "submits it once"),
        (["--ssh", "a", "--scheduler", "slurm", "--sbatch-options=--arr=1-3"], "submits it once"),
        (["--ssh", "a", "--scheduler", "slurm", "--sbatch-options=-Qa1-3"], "submits it once"),
        (["--ssh", "a", "--scheduler", "slurm", "--sbatch-options=--out x"], "its log"),
        (["--ssh", "a", "--scheduler", "slurm", "--sbatch-options=-c4"], "--threads"),
    ],
)
def test_a_profile_that_cannot_work_is_refused(workstation, flags, cause):
    assert cause in workstation.refuse("hosts", "add", "bad", *flags, status=2)


def test_a_damaged_profile_hides_no_other(workstation):
    for name in "bad", "good":
        workstation.run("hosts", "add", name, "--ssh", "a.invalid", "--ranks", 2)
    path = workstation.private / "config/coppice/hosts.ini"
    path.write_text(path.read_text().replace("ranks=2", "ranks=two", 1))
    listed = workstation.run("hosts", "list", "--json")
    assert [host["name"] for host in json.loads(listed.stdout)["hosts"]] == ["good"]
    assert "[host bad]" in listed.stderr
    assert "[host bad]" in workstation.refuse("info", IRIS, "--host", "bad")


def test_commands_with_parts_explain_themselves(coppice):
    assert "attach, fetch" in coppice.refuse("jobs", status=2)
    assert "a name is needed" in coppice.refuse("hosts", "check", status=2)
    assert "\n  check " in coppice.run("hosts", "--help").stdout
    assert "--preamble" in coppice.run("help", "hosts", "add").stdout
    assert "only with --host" in coppice.refuse("hac", IRIS, "--detach", status=2)


@pytest.mark.sanitized
def test_released_profiles_and_records_still_open(workstation):
    config, data = (workstation.private / name / "coppice" for name in ("config", "data"))
    config.mkdir(parents=True)
    shutil.copy(FIXTURES / "hosts.ini", config)
    shutil.copytree(FIXTURES / "jobs", data / "jobs")

    plain, queued = workstation.summary("hosts", "list")["hosts"]
    assert (plain["ssh"], plain["hostfile"], plain["nodes"]) == ("lab.invalid", "machines", 2)
    assert (queued["preamble"], queued["memory"]) == ("module purge\nmodule load openmpi", "16G")
    done, failed = workstation.summary("jobs", "list", "--offline")["jobs"]
    assert (failed["state"], "partition" in failed["detail"]) == ("failed", True)
    assert workstation.summary("jobs", "fetch", done["job"], "--labels", "l.npy")["clusters"] == 2
    assert workstation.load("l.npy").tolist() == [1, 1, 2, 2]

    record = data / "jobs" / done["job"] / "record.ini"
    record.write_text(record.read_text().replace("version=1", "version=2"))
    listed = workstation.run("jobs", "list", "--offline")
    assert "newer Coppice" in listed.stderr
    assert failed["job"] in listed.stdout


def test_check_passes_over_one_connection(workstation, sshd):
    workstation.add_host()
    sshd.drop_connections()
    logins = sshd.count_logins()
    assert outcomes(check(workstation)) == "ok ok ok ok skipped"
    workstation.run("info", IRIS, "--host", "cluster")
    assert sshd.count_logins() == logins + 1


def test_check_asks_slurm_without_submitting(workstation, slurm):
    before = slurm.run("squeue", "-h", "-t", "all", "-o", "%i").split()
    workstation.add_host("--scheduler", "slurm", "--ranks", 2)
    assert outcomes(check(workstation)) == "ok ok ok ok ok"
    workstation.add_host("--scheduler", "slurm", "--partition", "nowhere")
    step = check(workstation)["scheduler"]
    assert "partition" in step["detail"]
    assert "sinfo" in step["advice"]
    assert set(slurm.run("squeue", "-h", "-t", "all", "-o", "%i").split()) <= set(before)


@pytest.mark.parametrize(
    ("flags", "expected", "failed", "cause", "advice"),
    [
        (["--directory", "/proc/no"], "ok failed ok ok", "directory", "/proc/no", "--directory"),
        (["--program", "~/no/coppice"], "ok ok failed skipped", "program", "no program", "Build"),
        (
            ["--preamble", "lod mpi"],
            "ok ok failed skipped",
            "program",
            "lod: command",
            "--preamble",
        ),
        (["--hostfile", "absent"], "ok ok ok failed", "mpi", "no file", "--hostfile"),
    ],
)
def test_check_says_how_to_mend_a_step(workstation, flags, expected, failed, cause, advice):
    workstation.add_host(*flags)
    steps = check(workstation)
    assert outcomes(steps).startswith(expected)
    assert cause in steps[failed]["detail"]
    assert "Welcome" not in steps[failed]["detail"]
    assert advice in steps[failed]["advice"]


def test_another_version_is_refused_before_anything_is_sent(workstation):
    old = write_program(workstation.private / "coppice", "echo coppice 0.0.1")
    workstation.add_host("--program", old)
    assert "version 0.0.1" in check(workstation)["program"]["detail"]
    assert "version 0.0.1" in workstation.refuse("hac", IRIS, "--host", "cluster", "-o", "r.h5")
    assert not list(workstation.directory.iterdir())
    assert not workstation.summary("jobs", "list")["jobs"]


def test_a_host_that_does_not_answer_fails_at_once(workstation, sshd):
    config = sshd.write_config(workstation.private / "ssh_config", f"Port {free_port()}")
    workstation.add_host("--ssh-config", config)
    assert outcomes(check(workstation)) == "failed skipped skipped skipped skipped"
    assert "Connection refused" in workstation.refuse("hac", IRIS, "--host", "cluster")


@pytest.mark.parametrize("cause", ["is not trusted", "has changed"])
def test_host_keys_are_checked(workstation, sshd, cause):
    other = [f"cluster {make_key(workstation.private / 'other')}"] if "changed" in cause else []
    known = write_lines(workstation.private / "known", *other)
    before, logins = known.read_text(), sshd.count_logins()
    config = sshd.write_config(workstation.private / "ssh_config", f"UserKnownHostsFile {known}")
    workstation.add_host("--ssh-config", config)
    step = check(workstation)["connect"]
    assert cause in step["detail"]
    assert "key" in step["advice"]
    assert (known.read_text(), sshd.count_logins()) == (before, logins)


def test_a_passphrase_is_asked_for_once_and_stored_nowhere(workstation, sshd):
    asked = workstation.private / "asked"
    askpass = write_program(
        workstation.folder / "ask", f"echo >>{asked}", f"echo {sshd.PASSPHRASE}"
    )
    env = {"SSH_ASKPASS": str(askpass), "SSH_ASKPASS_REQUIRE": "force"}
    workstation.add_host(
        "--ssh", "guarded", "--ssh-config", sshd.write_config(workstation.private / "ssh_config")
    )
    for _ in range(2):
        assert workstation.summary("info", IRIS, "--host", "cluster", env=env)["rows"] == 150
    assert asked.read_text() == "\n"
    for path in [*workstation.private.rglob("*"), *workstation.directory.rglob("*")]:
        assert not path.is_file() or sshd.PASSPHRASE.encode() not in path.read_bytes()


def test_a_build_without_mpi_takes_only_jobs_of_one_rank(workstation):
    version = workstation.run("--version").stdout.split()[1]
    write_program(
        workstation.private / "coppice-worker", f"echo 'coppice-worker {version} (no MPI)'"
    )
    (workstation.private / "coppice").symlink_to(workstation.program)
    workstation.add_host("--program", workstation.private / "coppice")
    assert check(workstation)["mpi"]["outcome"] == "skipped"
    assert "without MPI" in workstation.refuse("hac", IRIS, "--host", "cluster", "--ranks", 2)


def test_a_build_without_cuda_takes_no_job_for_gpus(workstation):
    for name in "coppice", "coppice-worker":  # whose library then has no module beside it
        shutil.copy(workstation.program.with_name(name), workstation.private)
    libraries = workstation.program.parents[1].glob("lib*/**/libcoppice*.so.*")
    for library in libraries:
        shutil.copy(library, workstation.private)
    preamble = f"export LD_LIBRARY_PATH={workstation.private}"
    flags = ["--program", workstation.private / "coppice", "--preamble", preamble, "--gpus", 1]
    workstation.add_host(*flags)
    assert "-Dcuda=enabled" in check(workstation)["program"]["advice"]
    assert "without CUDA" in workstation.refuse("hac", IRIS, "--host", "cluster")
    assert not list(workstation.directory.iterdir())


@pytest.mark.parametrize(
    ("cuda", "outcome"),
    [
        ({"built": False, "detail": "in other words"}, "failed"),
        ({"built": True, "detail": "its driver was built without CUDA"}, "ok"),
        ({"detail": "Coppice was built without CUDA; build it"}, "failed"),
        ({"detail": "there is no GPU"}, "ok"),
        ({"name": 3}, "ok"),
    ],
)
def test_a_host_says_in_json_whether_it_has_cuda(workstation, cuda, outcome):
    listed = json.dumps({"backends": [None, {"name": "cuda", "available": False} | cuda]})
    program = write_program(
        workstation.private / "coppice",
        f"[ \"$*\" = 'backends --json' ] && echo '{listed}' && exit",
        f'exec {workstation.program} "$@"',
    )
    write_program(program.with_name("coppice-worker"), f"echo $({program} --version) '(no MPI)'")
    workstation.add_host("--program", program, "--gpus", 1)
    assert check(workstation)["program"]["outcome"] == outcome


def test_a_jump_host_in_the_configuration_is_used(workstation, sshd):
    inner = ["Host inner", "ProxyJump cluster", f"IdentityFile {sshd.folder}/id"]
    config = sshd.write_config(workstation.private / "ssh_config", *inner)
    workstation.add_host("--ssh", "inner", "--ssh-config", config)
    logins = sshd.count_logins()
    assert workstation.summary("info", IRIS, "--host", "cluster")["rows"] == 150
    assert sshd.count_logins() == logins + 2


def test_the_agent_gives_its_key(workstation, sshd):
    socket = workstation.private / "agent"
    through_agent = [f"IdentityAgent {socket}", "BatchMode yes"]
    config = sshd.write_config(workstation.private / "ssh_config", *through_agent)
    workstation.add_host("--ssh", "guarded", "--ssh-config", config)
    assert "ssh-add" in check(workstation)["connect"]["advice"]
    askpass = write_program(workstation.private / "ask", f"echo {sshd.PASSPHRASE}")
    env = {"SSH_AUTH_SOCK": socket, "SSH_ASKPASS": askpass, "SSH_ASKPASS_REQUIRE": "force"}
    with subprocess.Popen(["ssh-agent", "-D", "-a", socket], stdout=subprocess.PIPE) as agent:
        try:
            agent.stdout.readline()
            subprocess.run(["ssh-add", "-q", sshd.folder / "locked"], env=env, check=True)
            assert workstation.summary("info", IRIS, "--host", "cluster")["rows"] == 150
        finally:
            agent.terminate()


def test_a_connection_that_the_user_has_open_is_shared(workstation, sshd):
    socket = workstation.private / "master"
    config = sshd.write_config(workstation.private / "ssh_config", f"ControlPath {socket}")
    workstation.add_host("--ssh-config", config)
    with subprocess.Popen(["ssh", "-F", config, "-M", "-N", "cluster"]) as master:
        try:
            wait_until(socket.exists, "the user's connection")
            logins = sshd.count_logins()
            assert workstation.summary("info", IRIS, "--host", "cluster")["rows"] == 150
            assert (sshd.count_logins(), master.poll()) == (logins, None)
        finally:
            master.terminate()
