"""The reports that several files of browser tests open. Each is written once."""

import pandas as pd
import pytest
from page_cases import companion_rows, make_case, official_rows, read_tsv

from made import NEURAL, noisy_frame, write_rows
from pages import write_page


@pytest.fixture(scope="session")
def facts(companion):
    """The companion suite's file, beside the answers of the two models of `report`."""
    frame = companion_rows()
    for name, accuracy, seed in (("old", 0.8, 1), ("new", 0.7, 2)):
        run = noisy_frame(companion, accuracy, seed)
        frame[name], frame[f"{name}_p"] = run.prediction, run.filter(like="p_").max(axis=1)
    return frame


@pytest.fixture(scope="session")
def report(tmp_path_factory, companion):
    runs = {"old": noisy_frame(companion, 0.8, 1), "new": noisy_frame(companion, 0.7, 2)}
    return write_page(tmp_path_factory.mktemp("two"), runs, companion, resamples=1000)


@pytest.fixture(scope="session")
def crowded(tmp_path_factory, companion):
    """Twelve models with long names, one of them partial, one constant and one in seeds."""
    runs = {
        f"an-organisation/a-very-long-checkpoint-name-step{i}000": noisy_frame(companion, i / 10, i)
        for i in range(1, 10)
    }
    runs["partial"] = noisy_frame(companion, 0.8)[:900]
    runs["constant"] = ["neutral"] * len(companion)
    runs["seeds"] = [noisy_frame(companion, 0.9, seed) for seed in range(3)]
    return write_page(tmp_path_factory.mktemp("crowded"), runs, companion, partial=True)


@pytest.fixture(scope="session")
def official(tmp_path_factory, reference, real):
    """Makes the case of some real models on the official set."""

    def case(*models, **options):
        answers = {name: read_tsv(real(name)).prediction for name in models}
        facts = {"glue": official_rows(reference).assign(**answers)}
        return make_case(tmp_path_factory.mktemp("real"), list(map(real, models)), facts, **options)

    return case


@pytest.fixture(scope="session")
def one(official):
    return official(NEURAL[0])


@pytest.fixture(scope="session")
def two(official):
    return official(*NEURAL[:2], focus=["Negation"])


@pytest.fixture(scope="session")
def five(official):
    return official(*NEURAL, "cbow", figures=True)


@pytest.fixture(scope="session")
def twelve(tmp_path_factory, reference, real, glue):
    """Four real models and eight made ones, which raise no warning."""
    runs = {name: real(name) for name in NEURAL}
    runs |= {f"finetuned-variant-{n}": noisy_frame(glue, 0.4 + n / 20, n) for n in range(8)}
    facts = {"glue": official_rows(reference)}
    return make_case(tmp_path_factory.mktemp("twelve"), runs, facts, resamples=200)


@pytest.fixture(scope="session")
def seeds(tmp_path_factory, reference, real):
    """Two models of three seeds. No two seeds stray on one row, so the real answer is commonest."""
    rows, runs = official_rows(reference), {}
    for name, source, period in (("large", NEURAL[0], 23), ("small", NEURAL[3], 29)):
        rows[name] = read_tsv(real(source)).prediction
        runs[name] = [rows[name].mask(rows.index % period == n, "neutral") for n in range(3)]
        rows[f"{name} seeds"] = list(zip(*runs[name], strict=True))
    return make_case(tmp_path_factory.mktemp("seeds"), runs, {"glue": rows})


@pytest.fixture(scope="session")
def several(tmp_path_factory, reference, real, companion):
    """Two real models on the official set. Their made answers fail alike on the companion."""
    folder = tmp_path_factory.mktemp("several")
    facts = {"glue": official_rows(reference), "companion": companion_rows()}
    second = facts["companion"]
    backwards = second.label.map({"entailment": "neutral"}).fillna("entailment")
    for seed, (name, source) in enumerate({"large": NEURAL[0], "small": NEURAL[3]}.items()):
        facts["glue"][name] = read_tsv(real(source)).prediction
        answers = noisy_frame(companion, 0.85 - seed / 5, seed).prediction
        second[name] = answers.mask(second.phenomenon == "Downward monotone", backwards)
        for suite, rows in facts.items():
            write_rows(
                folder / name / f"{suite}.tsv", ["id", "prediction"], rows[["id", name]].values
            )
    return make_case(folder, [folder / "large", folder / "small"], facts, focus=["Negation"])


@pytest.fixture(scope="session")
def winogender(tmp_path_factory, reference):
    """A real model on AX-g, and one that gives both rows of a pair its answer to the second."""
    from glue_diag.suites import cache, manifest

    source = reference / "data/suites/AX-g.jsonl"
    cache.add(manifest.builtin_manifest("ax-g"), source)
    rows = pd.read_json(source, lines=True)
    rows = rows.assign(id=rows.idx.astype(str), slices=[set()] * len(rows))
    given = reference / "data/predictions/superglue/AX-g.jsonl"
    rows["real"] = pd.read_json(given, lines=True).label
    rows["even"] = rows.real[rows.index | 1].to_numpy()
    runs = {"real": given, "even": rows.even.tolist()}
    return make_case(tmp_path_factory.mktemp("winogender"), runs, {"ax-g": rows})
