"""Every log under a folder is scored, or named in a finding."""

import os
import shutil
from pathlib import Path

import pytest

from glue_diag import GlueDiagError, analyze

from made_logs import STAMP, answered, helm_run, inspect_log, inspect_sample, lm_eval_run, questions

SAMPLES = f"samples_quiz_{STAMP}.jsonl"


def quiz(folder, model, accuracy=1):
    return lm_eval_run(folder, {"quiz": answered(questions(4), accuracy)}, model_name=model)


def scored(*paths, **options):
    return analyze(list(paths), resamples=100, **options)


def about(analysis, code):
    return [(f.severity, f.message) for f in analysis.findings if f.code == code]


@pytest.mark.parametrize(
    "folder", [".__ckpt", "..__mine", ".cache__model", "x.json/m", "x.eval", "1/2/3/4/5/6/7"]
)
def test_a_run_is_found_whatever_its_folder_is_called(tmp_path, folder):
    quiz(tmp_path / "org__model", "org/model")
    quiz(tmp_path / folder, "mine")
    assert set(scored(tmp_path, strict=True).models) == {"org/model", "mine"}


def test_a_pattern_takes_a_checkpoints_folder_and_nothing_else_that_is_hidden(tmp_path):
    for folder, accuracy in ((".__ckpt", 0), ("plain", 1), (".trash", 1)):
        quiz(tmp_path / folder, folder, accuracy)
    for pattern in ("*", "*/results_*"):
        assert scored(f"m={tmp_path}/{pattern}").scores.seeds[0] == [0, 1]


def test_links_are_followed_and_no_run_is_read_twice(tmp_path):
    quiz(tmp_path / "out/own", "own")
    quiz(tmp_path / "unrelated", "unrelated")
    (tmp_path / "out/linked").symlink_to(quiz(tmp_path / "scratch", "linked"))
    (tmp_path / "out/latest").symlink_to("own")
    (tmp_path / "out/up").symlink_to("..")
    (tmp_path / "out/own" / f"._{SAMPLES}").write_bytes(b"\0\5\26\7")
    assert scored(tmp_path / "out", strict=True).models == ("linked", "own")


def without_samples(folder):
    lm_eval_run(folder, {})


def hidden(folder):
    quiz(folder / ".old", "other")


def packed(folder):
    quiz(folder, "other")
    (folder / SAMPLES).rename(folder / f"{SAMPLES}.zst")


def empty_inspect_log(folder):
    folder.mkdir()
    (folder / "2026-01-01T00-00-00+00-00_quiz_id.json").touch()


def helm_without_scores(folder):
    folder.mkdir()
    (folder / "run_spec.json").write_text("{}")


def broken_link(folder):
    folder.symlink_to("unmounted")


@pytest.mark.parametrize(
    "make", [without_samples, hidden, packed, empty_inspect_log, helm_without_scores, broken_link]
)
def test_a_run_that_is_not_scored_gets_a_warning_or_alone_an_error(tmp_path, make):
    make(tmp_path / "lost")
    with pytest.raises(GlueDiagError, match=r"lost.* is left out"):
        scored(tmp_path)
    quiz(tmp_path / "sound", "sound")
    severity, message = about(scored(tmp_path), "skipped-log")[0]
    assert severity == "warning"
    assert message.startswith(str(tmp_path / "lost"))


@pytest.mark.parametrize(("method", "name"), [("iterdir", "locked"), ("open", "renamed.json")])
def test_what_may_not_be_opened_gets_a_warning(tmp_path, monkeypatch, method, name):
    quiz(tmp_path / "sound", "sound")
    (tmp_path / "locked").mkdir()
    (tmp_path / "renamed.json").touch()
    allowed = getattr(Path, method)

    def refusing(path, *arguments, **options):
        if path.name == name:
            raise PermissionError(13, os.strerror(13))
        return allowed(path, *arguments, **options)

    monkeypatch.setattr(Path, method, refusing)
    with pytest.raises(GlueDiagError, match=rf"skipped-log.*{name}"):
        scored(tmp_path, strict=True)


@pytest.mark.parametrize("folder", [".ipynb_checkpoints", "m.shards/0"])
def test_a_known_copy_gets_a_notice(tmp_path, folder):
    log = inspect_log(tmp_path / "m.eval", [inspect_sample(0, "C")])
    (tmp_path / folder).mkdir(parents=True)
    shutil.copy(log, tmp_path / folder)
    assert [severity for severity, _ in about(scored(tmp_path), "skipped-log")] == ["notice"]


def test_other_files_beside_a_run_need_no_finding(tmp_path):
    folder = helm_run(tmp_path / "m", [("id0", "test", 0, None, 1)])
    for name in ("run_spec.json", "scenario.json", "notes.txt", ".DS_Store", "../schema.json"):
        (folder / name).write_text("{}")
    assert scored(tmp_path).findings == ()


def test_logs_of_other_tasks_are_named(tmp_path):
    quiz(tmp_path / "a", "a")
    lm_eval_run(tmp_path / "b", {"exam": answered(questions(4), 1)}, model_name="b")
    inspect_log(tmp_path / "crashed.json", None, spec={"task": "exam"}, status="error")
    ((severity, message),) = about(scored(tmp_path, task="quiz"), "other-tasks")
    assert severity == "notice"
    assert "samples_exam_" in message
    assert "crashed.json" in message
