"""Running a model on suites with prompts, into files that never mix one run with another."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from glue_diag import atomic, progress
from glue_diag.errors import GlueDiagError
from glue_diag.findings import Finding
from glue_diag.predict.files import (
    journal_of,
    paths_in,
    record_of,
    require_file_name,
    require_folder_name,
    require_same_run,
    sidecar_of,
    spare_suite,
)
from glue_diag.predict.job import Job, SuiteFile
from glue_diag.predict.journal import METHOD, differences
from glue_diag.predict.model_setup import ModelSetup, answerers_for, naming
from glue_diag.predict.scorer import Answerer
from glue_diag.predict.scoring_job import ScoringJob
from glue_diag.predict.words.asking_job import AskingJob
from glue_diag.predict.words.replier import Replier
from glue_diag.runs.folders import is_named_after
from glue_diag.suites.suite import Suite


@dataclass(frozen=True)
class Layout:
    """Where a run's files go: `out` is the one file, or a folder by prompt and then by suite."""

    out: Path
    suites: Sequence[Suite]
    by_suite: bool
    prompts: Mapping[str, str | None]
    """Each prompt under its name. None is the default."""

    @property
    def by_prompt(self) -> bool:
        return len(self.prompts) > 1

    @property
    def is_folder(self) -> bool:
        return self.by_suite or self.by_prompt

    def place(self, prompt: str) -> Path:
        """The file or folder that has the answers with one prompt."""
        if not self.by_prompt:
            return self.out
        return self.out / (prompt if self.by_suite else f"{prompt}.tsv")

    def paths(self, prompt: str) -> list[Path]:
        """Each suite's file with one prompt."""
        if self.by_prompt:
            require_folder_name(self.out, "there are several prompts")
        place = self.place(prompt)
        if self.by_suite:
            return paths_in(place, self.suites, ".tsv")
        require_file_name(place)
        spare_suite(self.suites[0], place, sidecar_of(place))
        return [place]


def predict_files(
    setup: ModelSetup, layout: Layout, *, submission: bool = False
) -> tuple[list[SuiteFile], list[Finding]]:
    """Write each file and its sidecar, carrying on whatever the same run has done before."""
    jobs = _jobs(setup, layout, submission)
    files = {job: file for job in jobs if (file := job.finished())}
    _require_one_model(layout, jobs[0].model)

    waiting = [job for job in jobs if job not in files]
    for job in waiting:
        job.model.load()
    if waiting:
        _require_one_model(layout, waiting[0].model)  # The number type is known only now.
    # An example that the model cannot take should stop the run at its start.
    for job in progress.track(waiting, "Tokenizing"):
        with naming(job.suite, layout.suites):
            job.prepare()

    findings = list(dict.fromkeys(found for job in jobs for found in job.model.findings))
    for job in waiting:
        before = sum(done.rows for done in files)
        after = sum(each.rows for each in jobs) - before - job.rows
        with naming(job.suite, layout.suites):
            files[job] = job.run(before, after)
        own = (found for found in files[job].findings if found not in job.model.findings)
        findings += (replace(found, message=_about(job, layout) + found.message) for found in own)
    return [files[job] for job in jobs], findings


def _jobs(setup: ModelSetup, layout: Layout, submission: bool) -> list[Job]:
    paths = [layout.paths(prompt) for prompt in layout.prompts]
    for own in paths if layout.is_folder else ():
        for suite, path in zip(layout.suites, own, strict=True):
            _require_room(suite, path)
    models = answerers_for(setup, layout.suites, list(layout.prompts.values()))
    limit = setup.asking.limit if setup.asking else None
    jobs: list[Job] = []
    for own_paths, own_models in zip(paths, models, strict=True):
        for suite, path, model in zip(layout.suites, own_paths, own_models, strict=True):
            if isinstance(model, Replier):
                jobs.append(AskingJob(suite, path, model, limit))
            else:
                alone = not layout.is_folder
                jobs.append(ScoringJob(suite, path, model, setup.batch_size, submission, alone))
    return jobs


def _about(job: Job, layout: Layout) -> str:
    """The words that tell one file's findings from the others'."""
    if layout.by_prompt:
        return f"In {job.path}: "
    return f"On the suite {job.suite.name}: " if layout.by_suite else ""


def _require_room(suite: Suite, path: Path) -> None:
    """Refuse a place that cannot be written, or a file that `score` would take for this run's."""
    for each in (path, sidecar_of(path), journal_of(path)):
        atomic.prepare(each)
    for other in sorted(path.parent.glob("[!.]*")):
        if not other.is_file() or not (other == path or is_named_after(suite, other.name)):
            continue
        if other != path or not record_of(path):
            raise GlueDiagError(
                f"{other} would be read as this model's answers on the suite {suite.name}, and "
                "is not from this run.",
                "Move it away, or choose another folder with -o.",
            )


def _require_one_model(layout: Layout, model: Answerer) -> None:
    """Refuse a folder that has another model's answers, on whichever suite and prompt."""
    if not layout.is_folder:
        return
    details = {key: value for key, value in model.details.items() if key != "prompt"}
    nested = layout.by_suite and layout.by_prompt
    for path in sorted(layout.out.glob("*/*.tsv" if nested else "*.tsv")):
        if record := record_of(path):
            require_same_run(path, differences(record, {METHOD: None} | details))
