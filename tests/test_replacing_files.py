"""Files that belong together, when a run fails, is killed or races another."""

import errno
import hashlib
import itertools
import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from glue_diag.atomic import write_files
from glue_diag.errors import GlueDiagError
from glue_diag.render.folder import replace_folder

LEDGER, NOTE = ".glue-diag-files", "glue-diag-unfinished.txt"
MINE = {"notes.txt": b"mine", ".draft.tmp": b"mine", "tables/mine.tex": b"mine"}


def files_of(run):
    names = ["results.json", "tables/scores.tex", f"only/{run}/figure.pdf", "report.html"]
    return dict.fromkeys(names, run.encode())


def ledger_of(files):
    lines = (f"{hashlib.sha256(files[name]).hexdigest()}  {name}\n" for name in sorted(files))
    return "".join(lines).encode()


def finished(run):
    return files_of(run) | {LEDGER: ledger_of(files_of(run))} | MINE


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def put(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


@pytest.fixture
def folder(tmp_path):
    put(tmp_path / "out", finished("old"))
    return tmp_path / "out"


def before_each(patch, methods, action):
    def wrap(original):
        def wrapped(*arguments):
            action()
            return original(*arguments)

        return wrapped

    for method in methods:
        patch.setattr(Path, method, wrap(getattr(Path, method)))


def killed_copies(folder, write):
    """The folder as a kill before each step of `write` would leave it."""
    copies = []

    def copy():
        copies.append(shutil.copytree(folder, folder.with_name(f"killed{len(copies)}")))

    with pytest.MonkeyPatch.context() as patch:
        before_each(patch, ["write_bytes", "replace", "unlink"], copy)
        write()
    assert len(copies) > 5
    return copies


def test_a_kill_at_any_step_mixes_nothing_and_the_next_run_clears_up(folder):
    for copy in killed_copies(folder, lambda: replace_folder(folder, files_of("new"))):
        left = contents(copy)
        shown = {name: left[name] for name in files_of("old") | files_of("new") if name in left}
        assert len(set(shown.values())) <= 1
        if "report.html" in shown or NOTE not in left:
            assert shown in (files_of("old"), files_of("new"))
        replace_folder(copy, files_of("next"))
        assert contents(copy) == finished("next")
        assert [path.name for path in (copy / "only").iterdir()] == ["next"]


def test_a_killed_run_never_leaves_a_file_beside_another_runs_sidecar(tmp_path):
    def write(folder, run):
        write_files({folder / "m.tsv.json": run, folder / "m.tsv": run})

    write(tmp_path / "out", b"old")
    for copy in killed_copies(tmp_path / "out", lambda: write(tmp_path / "out", b"new")):
        left = contents(copy)
        if "m.tsv" in left:
            assert left["m.tsv"] == left["m.tsv.json"]
        write(copy, b"next")
        assert contents(copy) == {"m.tsv": b"next", "m.tsv.json": b"next"}


@pytest.mark.parametrize("step", range(11))
@pytest.mark.parametrize("fault", [PermissionError(errno.EACCES, "In use"), KeyboardInterrupt()])
def test_a_failure_at_any_rename_leaves_the_last_folder_whole(folder, monkeypatch, step, fault):
    steps = itertools.count()

    def fail():
        if next(steps) == step:
            raise fault

    before_each(monkeypatch, ["replace"], fail)
    with pytest.raises((GlueDiagError, KeyboardInterrupt)):
        replace_folder(folder, files_of("new"))
    assert contents(folder) == finished("old")


def test_a_failure_that_cannot_be_undone_leaves_the_note(folder, monkeypatch):
    steps = itertools.count()

    def fail():
        if next(steps) > 2:
            raise OSError(errno.EIO, "The drive has gone")

    before_each(monkeypatch, ["replace"], fail)
    with pytest.raises(GlueDiagError, match="The drive has gone"):
        replace_folder(folder, files_of("new"))
    assert NOTE in contents(folder)


def test_what_a_killed_run_of_the_first_release_left_is_cleared(folder):
    killed = {"report.html": b"killed", "plots/a.pdf": b"killed", "plots/b.pdf": b"killed"}
    put(folder, {"report.html": b"killed", "plots/a.pdf": b"killed"})
    put(folder, {"plots/.0123456789abcdef.tmp": b"killed", "figures/.0123456789abcdef.tmp": b"k"})
    put(folder, {".fedcba9876543210.tmp": ledger_of(killed)})
    replace_folder(folder, files_of("next"), subfolders=["figures"])
    assert contents(folder) == finished("next")


def test_a_users_file_is_safe_under_a_name_that_a_killed_run_meant_to_write(folder):
    put(folder, {NOTE: ledger_of(files_of("new")), "only/new/figure.pdf": b"mine"})
    with pytest.raises(GlueDiagError, match="did not write"):
        replace_folder(folder, files_of("new"))
    replace_folder(folder, files_of("next"))
    assert contents(folder) == finished("next") | {"only/new/figure.pdf": b"mine"}


def test_racing_runs_take_turns(folder):
    runs = ["a", "b", "c", "d"]
    start = threading.Barrier(len(runs))

    def write(run):
        start.wait()
        for _ in range(5):
            replace_folder(folder, files_of(run))

    with ThreadPoolExecutor(len(runs)) as pool:
        list(pool.map(write, runs))
    assert contents(folder) in [finished(run) for run in runs]


def test_a_drive_without_locks_is_written_all_the_same(folder, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOLCK, os.strerror(errno.ENOLCK))

    monkeypatch.setattr("fcntl.flock", refuse)
    replace_folder(folder, files_of("new"))
    assert contents(folder) == finished("new")


def test_one_folder_under_two_names_is_locked_once(folder):
    write_files({folder / "a.pdf": b"a", folder / "tables/../a.png": b"a"})
    assert contents(folder) == finished("old") | {"a.pdf": b"a", "a.png": b"a"}
