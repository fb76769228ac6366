import os
import signal
import subprocess
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest

import fisym
from fisym.suite.workers import in_workers

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux forks workers.")

CASES = Path(__file__).parents[1] / "cases"
HEADER = "from fisym.authoring import *\nimport os, sys, time\na = Scalar('a')\n"


def suite(path, *bodies):
    claims = [
        f"@claim('c{at}')\ndef c{at}():\n    {body}\n    return a * a >= 0\n"
        for at, body in enumerate(bodies)
    ]
    path.write_text(HEADER + "".join(claims))
    return path


def timeless(results):
    return [(replace(result, seconds=0).to_json(), str(result), result.source) for result in results]


@pytest.mark.parametrize(("count", "jobs"), [(2, 2), (3, 3), (7, 2), (50, 5)])
def test_each_place_is_done_once_and_every_worker_helps(count, jobs):
    done = list(in_workers(lambda place: (place**2, os.getpid()), count, jobs))
    assert sorted((place, square) for place, (square, _) in done) == [(n, n**2) for n in range(count)]
    assert len({worker for _, (_, worker) in done} - {os.getpid()}) == jobs


def test_the_others_go_on_when_a_worker_dies():
    def task(place):
        return os.kill(os.getpid(), signal.SIGKILL) if place == 3 else place

    assert sorted(place for place, _ in in_workers(task, 8, 2)) == [0, 1, 2, 4, 5, 6, 7]


def test_no_worker_outlives_a_run_that_is_left_early():
    run = in_workers(lambda place: os.getpid(), 100, 2)
    _, worker = next(run)
    run.close()
    with pytest.raises(ProcessLookupError):
        os.kill(worker, 0)


@pytest.mark.parametrize(
    "targets",
    [
        ("woodbury", "any-square-root", "theorem-1-converse", "many-items-suffice", "markov-global"),
        pytest.param((), marks=pytest.mark.long),
        pytest.param((CASES / "claims.toml",), marks=pytest.mark.long),
        pytest.param((CASES / "limit-claims.toml",), marks=pytest.mark.long),
    ],
)
def test_jobs_change_no_result(targets):
    alone, shared = (fisym.verify(*targets, examples=5, jobs=jobs) for jobs in (1, 3))
    assert timeless(shared) == timeless(alone)


def test_results_come_from_the_workers(tmp_path):
    path = suite(tmp_path / "suite.py", *[f"assert os.getpid() != {os.getpid()}"] * 3)
    assert fisym.verify(path, symbolic_only=True, jobs=2).as_expected


def test_a_claim_whose_worker_dies_is_still_checked(tmp_path):
    path = suite(tmp_path / "suite.py", *[f"os.getpid() == {os.getpid()} or os._exit(1)"] * 3)
    assert [result.verdict for result in fisym.verify(path, symbolic_only=True, jobs=2)] == ["proved"] * 3


def test_an_exit_in_a_suite_is_one_clear_error(cli, tmp_path):
    run = cli("verify", "--jobs", 2, suite(tmp_path / "suite.py", "pass", "sys.exit(0)"))
    assert (run.returncode, run.stderr) == (
        2,
        "fisym: The suite called exit() before its claims were checked.\n",
    )


def test_an_interrupt_ends_the_workers_quietly(tmp_path):
    path = suite(tmp_path / "suite.py", *["os.write(2, b'waiting\\n'); time.sleep(200)"] * 2)
    command = [sys.executable, "-m", "fisym", "verify", "--jobs", "2", str(path)]
    # A shell's background job ignores interrupts, and its children inherit that.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, start_new_session=True, preexec_fn=heed
    ) as run:
        assert [run.stderr.readline(), run.stderr.readline()] == ["waiting\n"] * 2
        os.killpg(run.pid, signal.SIGINT)
        # The stream ends only when every worker has.
        assert (run.communicate(timeout=100)[1], run.returncode) == ("", 130)


@pytest.mark.parametrize("jobs", [0, -1, 65, 1.5, True])
def test_a_wrong_number_of_jobs_is_refused(jobs):
    with pytest.raises(fisym.InputError, match="number of jobs"):
        fisym.verify("woodbury", jobs=jobs)


@pytest.mark.long
def test_the_catalogue_cites_only_earlier_claims():
    ids = [claim.id for claim in fisym.catalogue()]
    assert [result.id for result in fisym.verify(*ids, symbolic_only=True, with_lemmas=True)] == ids
