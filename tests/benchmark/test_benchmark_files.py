"""Gold files and submissions as people hold them: the same scores, or an error that helps."""

import json
import shutil

import pytest
from made_benchmark import (
    GLUE,
    SUPERGLUE,
    hugging_face_frame,
    make_answers,
    make_truth,
    only,
    own_id,
    write_glue,
    write_glue_gold,
    write_hugging_face,
    write_lines,
    write_superglue,
    write_superglue_gold,
    zip_of,
)

import glue_diag
from glue_diag import GlueDiagError

TRUTH, SUPER_TRUTH = make_truth(GLUE), make_truth(SUPERGLUE, seed=5)
ANSWERS, SUPER_ANSWERS = make_answers(GLUE, TRUTH), make_answers(SUPERGLUE, SUPER_TRUTH)


def scored(submissions, gold):
    return glue_diag.score_benchmark(submissions, gold, resamples=100)


def values(scores):
    return pytest.approx(list(scores.scores.value), abs=1e-6)


def codes(scores):
    return {finding.code for finding in scores.findings} - {"partial", "gold-size"}


@pytest.fixture(scope="module")
def native(tmp_path_factory):
    """Both benchmarks' gold under one folder, and a submission for each."""
    root = tmp_path_factory.mktemp("native")
    write_glue_gold(root / "gold/glue_data", TRUTH)
    write_superglue_gold(root / "gold/combined", SUPER_TRUTH)
    write_glue(root / "a", ANSWERS)
    write_superglue(root / "b", SUPER_ANSWERS)
    return root


@pytest.fixture(scope="module")
def clean(native):
    return scored([native / "a", native / "b"], native / "gold")


def task_of(clean, name):
    glue, superglue = (submission["tasks"] for submission in clean.submissions)
    return {name: glue.get(name) or superglue[name]}


@pytest.mark.parametrize(
    "pattern", ["{task}/{split}-00000-of-00001.parquet", "{task}_{split}.jsonl"]
)
def test_hugging_face_exports_give_the_scores_of_the_native_files(native, clean, tmp_path, pattern):
    for folder, tasks, truth in (("one", GLUE, TRUTH), ("two", SUPERGLUE, SUPER_TRUTH)):
        write_hugging_face(tmp_path / folder, tasks, truth, pattern)
    for split in ("train", "test"):
        other = {"CoLA": ANSWERS["CoLA"]}
        write_hugging_face(tmp_path / "one", GLUE, other, pattern.replace("{split}", split))
    scores = scored([native / "a", native / "b"], tmp_path)
    assert list(scores.scores.value) == values(clean)
    assert scores.signature == clean.signature
    assert codes(scores) == {"gold-order"}


@pytest.mark.parametrize(
    "pattern",
    [
        "{task}.jsonl",
        "dev/{task}.parquet",
        "{task}/{split}/0000.parquet",
        "snapshots/abc123/{task}/glue-{split}.json",
    ],
)
def test_an_export_is_found_however_it_is_named(native, clean, tmp_path, pattern):
    for split in ("train", "test"):
        other = {"CoLA": ANSWERS["CoLA"]}
        write_hugging_face(tmp_path, GLUE, other, pattern.replace("{split}", split))
    write_hugging_face(tmp_path, GLUE, {"CoLA": TRUTH["CoLA"]}, pattern)
    write_hugging_face(tmp_path, GLUE, {"CoLA": ANSWERS["CoLA"]}, "train/{task}.parquet")
    assert scored(native / "a", tmp_path).submissions[0]["tasks"] == task_of(clean, "CoLA")


def test_gold_may_be_zipped_sharded_or_one_task(native, clean, tmp_path):
    whole = zip_of(native / "gold", tmp_path / "gold.zip")
    assert list(scored([native / "a", native / "b"], whole).scores.value) == values(clean)
    (tmp_path / "downloads").mkdir()
    zip_of(native / "gold/glue_data/QQP", tmp_path / "downloads/QQP.zip", "QQP/")
    frame = hugging_face_frame(GLUE, "QQP", TRUTH["QQP"])
    (tmp_path / "qqp").mkdir()
    frame[:25].to_parquet(tmp_path / "qqp/validation-00000-of-00002.parquet")
    with pytest.raises(GlueDiagError, match="only 1 of 2 shards"):
        scored(native / "a", tmp_path / "qqp")
    frame[25:].to_parquet(tmp_path / "qqp/validation-00001-of-00002.parquet")
    for gold in (tmp_path / "downloads", tmp_path / "qqp", native / "gold/glue_data/QQP/dev.tsv"):
        assert scored(native / "a", gold).submissions[0]["tasks"] == task_of(clean, "QQP")


def test_the_other_files_of_a_download_are_passed_over(native, clean, tmp_path):
    gold = shutil.copytree(native / "gold/glue_data", tmp_path / "glue_data")
    for name in (
        *("CoLA/train.tsv", "CoLA/test.tsv", "CoLA/original/raw/in_domain_dev.tsv", "SNLI/dev.tsv"),
        *("MRPC/dev_ids.tsv", "MRPC/._dev.tsv", "STS-B/original/sts-dev.tsv", "RTE/dev.tsv.lock"),
    ):
        write_lines(gold / name, ["index\tlabel", "0\t1"])
    (gold / "loop").symlink_to(gold)
    assert scored(native / "a", gold).submissions[0]["tasks"] == clean.submissions[0]["tasks"]


def test_two_gold_files_must_agree(native, tmp_path):
    write_glue_gold(tmp_path / "v1", {"CoLA": TRUTH["CoLA"]})
    write_glue_gold(tmp_path / "v2", {"CoLA": ANSWERS["CoLA"]})
    with pytest.raises(GlueDiagError, match=r"could be .*v1.* or .*v2.*they differ"):
        scored(native / "a", tmp_path)


def test_a_submission_beside_the_gold_is_not_taken_for_it(tmp_path):
    with pytest.raises(GlueDiagError, match="has no gold file for BoolQ"):
        scored(write_superglue(tmp_path / "a", SUPER_ANSWERS), tmp_path)


@pytest.mark.parametrize("numbered", ["every row", "labelled rows"])
def test_gold_rows_without_a_label_are_left_out_and_named(clean, tmp_path, numbered):
    gold = write_glue_gold(tmp_path / "gold", {"QQP": [*TRUTH["QQP"][:9], "", *TRUTH["QQP"][9:]]})
    answers = [*ANSWERS["QQP"][:9], *["1"] * (numbered == "every row"), *ANSWERS["QQP"][9:]]
    scores = scored(write_glue(tmp_path / "a", {"QQP": answers}), gold)
    assert scores.submissions[0]["tasks"] == task_of(clean, "QQP")
    (found,) = (finding for finding in scores.findings if finding.code == "unlabelled-gold")
    assert (found.severity, "line 11" in found.message) == ("warning", True)


def test_a_zip_from_a_mac_is_read_without_being_unpacked(native, clean, tmp_path):
    folder = shutil.copytree(native / "a", tmp_path / "folder")
    write_lines(folder / "__MACOSX/._CoLA.tsv", ["junk"])
    write_glue(folder / "old", {"CoLA": TRUTH["CoLA"]})
    zipped = zip_of(folder, tmp_path / "a.zip", "../my run/")
    shutil.rmtree(folder)
    scores = scored(zipped, native / "gold")
    assert scores.submissions[0] == clean.submissions[0]
    assert codes(scores) == {"unused-files"}
    assert list(tmp_path.iterdir()) == [zipped]


def tsv(rows):
    return ["index\tprediction", *(f"{index}\t{label}" for index, label in rows)]


MRPC = list(enumerate(ANSWERS["MRPC"]))
WORDS = {"0": "not_equivalent", "1": "equivalent"}


@pytest.mark.parametrize(
    ("file", "lines", "found"),
    [
        ("MRPC.tsv", tsv(MRPC[::-1]), set()),
        ("MRPC.tsv", tsv((i + 1, x) for i, x in MRPC), {"one-based-ids"}),
        ("MRPC.tsv", tsv(MRPC + MRPC[:4]), {"repeated-ids"}),
        ("MRPC.tsv", tsv((i, f"LABEL_{x}") for i, x in MRPC), set()),
        ("mrpc.csv", ["\ufeffid;label\r", *(f"{i};{x}.0\r" for i, x in MRPC)], set()),
        ("predict_results_mrpc.txt", tsv((i, WORDS[x]) for i, x in MRPC), set()),
        ("MRPC.tsv", ["IDs\tlabels", *tsv(MRPC[::-1])[1:]], set()),
        ("MRPC.tsv", tsv((f"{i}", f"{x}E+00") for i, x in MRPC), set()),
        ("MRPC.tsv", tsv((f"request-{i}", x) for i, x in MRPC[::-1]), {"affixed-ids"}),
        ("MRPC.tsv", ["index\tlogits", *(f"{i}\t[0.5, {x}]" for i, x in MRPC)], {"logits"}),
        (
            "RTE.tsv",
            tsv(enumerate(x.replace("not_entailment", "neutral") for x in ANSWERS["RTE"])),
            {"merged-labels"},
        ),
        ("multirc.txt", SUPER_ANSWERS["MultiRC"], {"matched-by-order"}),
        ("mrpc.txt", ANSWERS["MRPC"], {"matched-by-order"}),
        ("stsb.tsv", tsv(enumerate(str(x).replace(".", ",") for x in ANSWERS["STS-B"])), set()),
        ("STS-B.tsv", tsv(enumerate([x] for x in ANSWERS["STS-B"])), set()),
        (
            "WSC.jsonl",
            [
                json.dumps({"idx": str(own_id(row)), "label": label == "True"})
                for row, label in enumerate(SUPER_ANSWERS["WSC"])
            ],
            set(),
        ),
        (
            "multirc.jsonl",
            hugging_face_frame(SUPERGLUE, "MultiRC", SUPER_ANSWERS["MultiRC"])[::-1]
            .rename(columns={"label": "prediction"})
            .to_json(orient="records", lines=True)
            .splitlines(),
            set(),
        ),
        (
            "record.jsonl",
            [
                json.dumps(
                    {"idx": {"passage": row // 2, "query": own_id(row)}, "prediction_text": x}
                )
                for row, x in enumerate(SUPER_ANSWERS["ReCoRD"])
            ],
            set(),
        ),
    ],
)
def test_predictions_in_other_forms_score_the_same(native, clean, tmp_path, file, lines, found):
    scores = scored(write_lines(tmp_path / file, lines), native / "gold")
    ((name, metrics),) = scores.submissions[0]["tasks"].items()
    assert metrics == pytest.approx(task_of(clean, name)[name])
    assert codes(scores) == found


@pytest.mark.parametrize(
    ("file", "lines", "message"),
    [
        ("MRPC.tsv", tsv(MRPC[:-2]), "2 ids missing, of the 60 .* 58 to 59"),
        ("MRPC.tsv", tsv([*MRPC, (3, 1 - int(MRPC[3][1]))]), "id 3 has two different answers"),
        ("MRPC.tsv", tsv((own_id(i), x) for i, x in MRPC), r"(?s)line 3: .*'7924'.*position"),
        ("MRPC.tsv", tsv((i, 0.75) for i, _ in MRPC), "not its score"),
        ("MRPC.tsv", tsv(enumerate("01" * 204)), "as the dev set has, and the gold .* has 60"),
        ("MRPC.tsv", tsv(enumerate("011" * 575)), "test labels of GLUE are private"),
        (
            "MRPC.tsv",
            ["index\tidx\tprediction", *(f"{59 - i}\t{i}\t{x}" for i, x in MRPC)],
            "could be in 'idx' or 'index'",
        ),
        (
            "STS-B.tsv",
            ["index\tidx\tprediction", *(f"{59 - i}\t{i}\t{i / 20}" for i, _ in MRPC)],
            r"(?s)could be in 'idx' or 'index'.*Keep one",
        ),
        ("MRPC.txt", ANSWERS["MRPC"][1:], "1 row short for matching by order"),
        ("MRPC.tsv", [], "the file is empty"),
        ("RTE.tsv", tsv(MRPC), "Toolchains disagree"),
        ("STS-B.tsv", tsv((i, "nan" if i == 7 else 1) for i, _ in MRPC), "line 9: 'nan' is not a"),
        ("MultiRC.jsonl", ['{"idx": 0, "label": 1}'] * 2, "not laid out as MultiRC"),
        ("MultiRC.jsonl", ['{"idx": 0, "passage": {"questions": [3]}}'] * 2, "line 1: `questions`"),
        (
            "ReCoRD.jsonl",
            [json.dumps({"idx": own_id(row), "label": row % 3}) for row in range(60)],
            "Write the entity's text",
        ),
        ("notes.txt", ["hello"], "is not a zip, a folder or a task's file"),
        ("cut.zip", ["PK\x03\x04"], "cannot be read as a zip"),
    ],
)
def test_predictions_that_cannot_be_scored_are_refused(native, tmp_path, file, lines, message):
    with pytest.raises(GlueDiagError, match=message):
        scored(write_lines(tmp_path / file, lines), native / "gold")


def test_every_broken_file_is_named_at_once(run, native, tmp_path):
    broken = ANSWERS | {"CoLA": ANSWERS["CoLA"][:-1], "RTE": ["entailmnt"] * 60}
    result = run(
        "benchmark", "score", write_glue(tmp_path / "a", broken), "--gold", native / "gold"
    )
    assert (result.code, result.out) == (2, "")
    assert "CoLA.tsv has 1 id missing" in result.err
    assert "Did you mean 'entailment'?" in result.err


def test_a_folder_of_two_runs_is_refused(native, tmp_path):
    for name in ("run1", "run2"):
        write_glue(tmp_path / name, ANSWERS)
    with pytest.raises(GlueDiagError, match=r"2 files for CoLA: run1/CoLA\.tsv and run2/CoLA\.tsv"):
        scored(tmp_path, native / "gold")


@pytest.mark.parametrize(
    ("file", "lines"),
    [
        (
            "cola/test.jsonl",
            [json.dumps({"sentence": "A.", "label": -1, "idx": i}) for i in range(9)],
        ),
        ("CoLA/test.tsv", ["index\tsentence", "0\tA.", "1\tB."]),
        ("stsb_validation.jsonl", [json.dumps({"label": -1.0, "idx": i}) for i in range(9)]),
        ("record/test.jsonl", ['{"answers": [], "idx": {"passage": 0, "query": 0}}'] * 2),
    ],
)
def test_gold_without_labels_is_called_private(native, tmp_path, file, lines):
    write_lines(tmp_path / file, lines)
    with pytest.raises(GlueDiagError, match=r"test labels of \w+ are private"):
        scored(native / ("b" if "record" in file else "a"), tmp_path)


def test_a_real_upload_is_called_private(run, reference, tmp_path):
    data = reference / "data"
    upload = only(data / "submissions/glue-2018.zip", tmp_path / "a.zip", "CoLA.tsv", "RTE.tsv")
    result = run("benchmark", "score", upload, "--gold", data / "benchmark")
    assert (result.code, result.out) == (2, "")
    assert "test labels of GLUE are private" in result.err


def test_broken_looking_predictions_draw_a_warning(tmp_path):
    tasks = {name: GLUE[name] for name in ("CoLA", "SST-2", "STS-B", "QNLI")}
    truth = make_truth(tasks, {"CoLA": 300, "SST-2": 300, "STS-B": 300, "QNLI": 5463})
    answers = {
        "CoLA": ["1"] * 300,
        "SST-2": [str(1 - int(label)) for label in make_answers(tasks, truth)["SST-2"]],
        "STS-B": [2.5] * 300,
        "QNLI": make_answers(tasks, truth, skill=0)["QNLI"],
    }
    scores = scored(write_glue(tmp_path / "a", answers), write_glue_gold(tmp_path / "gold", truth))
    found = [f for f in scores.findings if f.model and f.code != "partial"]
    assert [finding.code for finding in found] == ["constant", "label-order", "constant", "chance"]
    assert "if these are test predictions" in found[-1].message
    undefined = scores.scores.dropna(subset="undefined")
    assert (set(undefined.slice), set(undefined.value)) == ({"CoLA", "STS-B"}, {0})


def test_an_empty_entity_counts_as_wrong_and_is_named(native, tmp_path):
    answers = {"ReCoRD": [None, *SUPER_TRUTH["ReCoRD"][1:]]}
    scores = scored(write_superglue(tmp_path, answers), native / "gold")
    assert scores.submissions[0]["tasks"]["ReCoRD"] == pytest.approx({"f1": 59 / 60, "em": 59 / 60})
    assert codes(scores) == {"unparsed"}


def test_one_passage_is_scored_without_an_interval(tmp_path):
    gold = write_superglue_gold(tmp_path / "gold", {"MultiRC": [1, 0, 0, 1, 1, 0]})
    scores = scored(write_superglue(tmp_path / "a", {"MultiRC": [1, 0, 0, 1, 0, 0]}), gold)
    assert scores.submissions[0]["tasks"]["MultiRC"] == pytest.approx({"f1a": 0.8, "em": 0.5})
    assert set(scores.scores.no_interval) == {"fewer than 3 families"}


@pytest.mark.parametrize(("task", "stray"), [("COPA", 2), ("COPA", "A"), ("RTE", "dunno")])
def test_a_stray_answer_is_not_sent_to_an_option_that_cannot_mend_it(native, task, stray):
    answers = [stray, *SUPER_TRUTH[task][1:]]
    with pytest.raises(GlueDiagError, match="is not a label") as refusal:
        scored(
            {"m": {"CB": SUPER_TRUTH["CB"], "WiC": SUPER_TRUTH["WiC"], task: answers}},
            native / "gold",
        )
    assert "labels=" not in str(refusal.value)
