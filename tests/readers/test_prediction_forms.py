"""One model's answers, saved in every way that people save them, are read back unchanged."""

import gzip
import io
import json
import zipfile
from collections import namedtuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import glue_diag
from glue_diag import GlueDiagError
from glue_diag.analysis.public import results_of

from made import LABELS, noisy, write_rows

N = 1020
_random = np.random.default_rng(0)
GOLD = _random.integers(0, 3, N)
CODES = np.where(_random.random(N) < 0.6, GOLD, _random.integers(0, 3, N))
LOGITS = (_random.uniform(-1, 1, (N, 3)) + 3 * np.eye(3)[CODES]).astype(np.float32)
PROBS = np.exp(LOGITS) / np.exp(LOGITS).sum(axis=1, keepdims=True)
NAMES = [LABELS[code] for code in CODES]
GOLD_NAMES = [LABELS[code] for code in GOLD]
PREMISES = [f'"Café {i}", she said; it was late.' for i in range(N)]
HYPOTHESES = [f"It was {i} o'clock." for i in range(N)]

PLAIN = pd.DataFrame({"index": range(N), "prediction": NAMES})
FULL = PLAIN.assign(
    premise=PREMISES,
    hypothesis=HYPOTHESES,
    label=GOLD,
    **{f"p_{name}": PROBS[:, i] for i, name in enumerate(LABELS)},
)
MIXED = FULL.sample(frac=1, random_state=0)
SCORES = pd.DataFrame(PROBS, columns=LABELS)
PAIRS = MIXED[["index", "prediction"]].to_numpy().tolist()
TOP = [{"label": name.upper(), "score": 0.9} for name in NAMES]
EVERY = [
    [{"label": LABELS[i].upper(), "score": float(row[i])} for i in np.argsort(-row)]
    for row in PROBS
]
ZERO_SHOT = [
    {"sequence": "x", "labels": [e["label"] for e in row], "scores": [e["score"] for e in row]}
    for row in EVERY
]
Output = namedtuple("PredictionOutput", "predictions label_ids metrics")


@pytest.fixture(scope="module")
def suite(tmp_path_factory):
    rows = zip(range(N), PREMISES, HYPOTHESES, GOLD_NAMES, ["tag"] * N, strict=True)
    header = ["index", "premise", "hypothesis", "label", "phenomenon"]
    return glue_diag.load_suite(write_rows(tmp_path_factory.mktemp("s") / "s.tsv", header, rows))


def saved(write, *arguments, **options):
    buffer = io.BytesIO()
    write(buffer, *arguments, **options)
    return buffer.getvalue()


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def lines(rows, header=None):
    return "".join(f"{row}\n" for row in [header] * bool(header) + list(rows))


def json_lines(rows):
    return lines(map(json.dumps, rows))


def cells(**columns):
    return pd.DataFrame(columns).to_csv(index=False)


def parquet(frame):
    return frame.to_parquet()


def workbook(frame, **options):
    return saved(frame.to_excel, engine="openpyxl", **options)


NAMED = {
    "csv": lambda: MIXED.to_csv(),
    "csv read and saved twice": lambda: pd.read_csv(io.StringIO(MIXED.to_csv())).to_csv(),
    "tsv": lambda: MIXED.to_csv(sep="\t", index=False),
    "unquoted tsv": lambda: lines(
        ("\t".join(map(str, row)) for row in MIXED.to_numpy()), "\t".join(MIXED.columns)
    ),
    "all quoted": lambda: MIXED.to_csv(quoting=1),
    "index as the only id": lambda: MIXED[["prediction"]].to_csv(),
    "no header": lambda: MIXED[["index", "prediction"]].to_csv(header=False, index=False),
    "no header, id last": lambda: MIXED[["prediction", "index"]].to_csv(header=False, index=False),
    "no header, with text": lambda: FULL[["premise", "prediction"]].to_csv(
        header=False, index=False
    ),
    "unnamed series": lambda: pd.Series(NAMES).to_csv(),
    "unnamed series, no index": lambda: pd.Series(NAMES).to_csv(index=False),
    "own header": lambda: lines((f"{i},{name}" for i, name in PAIRS), "qid,my_model"),
    "float ids": lambda: MIXED.astype({"index": float}).to_csv(index=False),
    **{
        f"json {orient}": lambda orient=orient: MIXED.set_index("index").to_json(orient=orient)
        for orient in ("columns", "index", "split", "table")
    },
    **{
        f"json {orient}, renumbered": lambda orient=orient: MIXED.reset_index(drop=True).to_json(
            orient=orient
        )
        for orient in ("columns", "index", "split", "records")
    },
    "json values": lambda: json.dumps(PAIRS),
    "json lines": lambda: MIXED.to_json(orient="records", lines=True),
    "json series": lambda: MIXED["prediction"].to_json(),
    "json series split": lambda: MIXED["prediction"].to_json(orient="split"),
    "json lists": lambda: json.dumps({"model": "m", "labels": LABELS, "predictions": NAMES}),
    "json wrapped": lambda: json.dumps({"model": "m", "predictions": dict(PAIRS)}),
    "json wrapped records": lambda: json.dumps({"results": {i: {"pred": a} for i, a in PAIRS}}),
    "parquet": lambda: parquet(MIXED),
    "parquet index": lambda: parquet(MIXED[["prediction"]]),
    "parquet reversed range": lambda: parquet(PLAIN[["prediction"]].iloc[::-1]),
    "parquet categories": lambda: parquet(MIXED.astype({"prediction": "category"})),
    "workbook": lambda: workbook(MIXED[["prediction"]]),
    "workbook with a margin": lambda: workbook(PLAIN, index=False, startrow=2, startcol=1),
    "gzip": lambda: gzip.compress(MIXED.to_csv().encode()),
    "zip": lambda: zipped({"s/AX.tsv": PLAIN.to_csv(sep="\t"), "s/RTE.tsv": "index\n"}),
    "german excel": lambda: MIXED.to_csv(sep=";", decimal=",", index=False).encode("cp1252"),
    "excel sep line": lambda: "sep=;\r\n" + PLAIN.to_csv(sep=";", index=False),
    "excel unicode text": lambda: MIXED.to_csv(sep="\t", lineterminator="\r\n").encode("utf-16"),
    "excel on a mac": lambda: PLAIN.to_csv(lineterminator="\r").encode("utf-8-sig"),
    "thousands in ids": lambda: lines((f"{i:,}\t{a}" for i, a in PAIRS), "index\tprediction"),
    "percentages": lambda: SCORES.map(lambda p: f"{p:.1%}").to_csv(),
    "r csv": lambda: lines((f'"{i + 1}","{a}"' for i, a in enumerate(NAMES)), '"","x"'),
    "r table": lambda: lines(
        (f'"{row + 1}" {i} "{a}"' for row, (i, a) in enumerate(PAIRS)), '"index" "prediction"'
    ),
    "r vector": lambda: lines((f'"{i + 1}" "{a}"' for i, a in enumerate(NAMES)), '"x"'),
    "r tidymodels": lambda: SCORES.add_prefix(".pred_").assign(**{".pred_class": NAMES}).to_csv(),
    "spaces": lambda: lines(f"{i} {a}" for i, a in PAIRS),
    "spaces after commas": lambda: lines(f"{i}, {a}" for i, a in PAIRS),
    "savetxt names": lambda: saved(np.savetxt, NAMES, fmt="%s", header="prediction"),
    "savetxt header": lambda: saved(np.savetxt, PROBS, header=" ".join(LABELS)),
    "npy names": lambda: saved(np.save, NAMES),
    "npy id and name": lambda: saved(np.save, PAIRS),
    "pipeline": lambda: json.dumps(TOP),
    "pipeline top_k=1": lambda: json.dumps([[top] for top in TOP]),
    "pipeline top_k=None": lambda: json_lines(EVERY),
    "pipeline in a cell": lambda: cells(output=EVERY),
    "pipeline top in a cell": lambda: cells(prediction=TOP),
    "zero-shot pipeline": lambda: json_lines(ZERO_SHOT),
    "scores in an object": lambda: json_lines({"probs": r} for r in SCORES.to_dict("records")),
    "scores object in a cell": lambda: cells(probs=SCORES.to_dict("records")),
    "log probabilities": lambda: np.log(SCORES).add_prefix("logprob_").to_csv(),
    "numbers beside names": lambda: cells(pred=CODES, pred_label=NAMES, true=GOLD),
    "in a code fence": lambda: f"```csv\n{MIXED.to_csv()}```\n",
    "json under a comment": lambda: "// run 3\n" + json_lines(TOP),
    "markdown": lambda: lines((f"| {i} | {a} |" for i, a in PAIRS), "| id | pred |\n|--:|:---|"),
    "printed list": lambda: str(NAMES),
    "printed records": lambda: lines(TOP),
    "json in a wrapper": lambda: json.dumps({"results": {"preds": NAMES, "accuracy": 0.7}}),
    "beside a correct column": lambda: cells(label=NAMES, correct=(CODES == GOLD) * 1),
    "names beside a list of scores": lambda: cells(label=NAMES, label_probs=PROBS.tolist()),
    "beside token scores": lambda: cells(pred=NAMES, scores=[[0.1] * (2 + c) for c in GOLD]),
    "short score names": lambda: SCORES.set_axis(["p_ent", "p_neu", "p_con"], axis=1).to_csv(),
    "joined with cat": lambda: PLAIN[:500].to_csv() + PLAIN[500:].to_csv(),
}

NUMBERED = {
    "savetxt": lambda: saved(np.savetxt, CODES),
    "savetxt logits": lambda: saved(np.savetxt, LOGITS),
    "savetxt commas": lambda: saved(np.savetxt, PROBS, delimiter=",", fmt="%.3f"),
    "savetxt id and class": lambda: saved(np.savetxt, np.c_[MIXED.index, CODES[MIXED.index]]),
    "savetxt id, class and logits": lambda: saved(np.savetxt, np.c_[range(N), CODES, LOGITS]),
    "savetxt id and logits": lambda: saved(np.savetxt, np.c_[range(N), LOGITS]),
    "npy": lambda: saved(np.save, CODES),
    "npy half logits": lambda: saved(np.save, LOGITS.astype(np.float16)),
    "npy stacked": lambda: saved(np.save, LOGITS[:, None, :]),
    "npy one batch": lambda: saved(np.save, LOGITS[None]),
    "npy one-hot": lambda: saved(np.save, np.eye(3, dtype=int)[CODES]),
    "npy id and class": lambda: saved(np.save, np.c_[MIXED.index, CODES[MIXED.index]]),
    "npz": lambda: saved(np.savez, predictions=LOGITS, label_ids=GOLD),
    "frame of logits": lambda: pd.DataFrame(LOGITS).to_csv(),
    "frame of logits, no index": lambda: pd.DataFrame(LOGITS).to_csv(index=False),
    "frame of logits as json": lambda: pd.DataFrame(LOGITS).to_json(),
    "decimal commas": lambda: pd.DataFrame(PROBS).to_csv(sep=";", decimal=",", header=False),
    "r matrix": lambda: pd.DataFrame(PROBS, range(1, N + 1), ["V1", "V2", "V3"]).to_csv(),
    "trainer": lambda: json.dumps({"predictions": LOGITS.tolist(), "label_ids": GOLD.tolist()}),
    "datasets": lambda: json_lines(
        {"idx": i, "label": -1, "logits": row} for i, row in enumerate(LOGITS.tolist())
    ),
    "lists in cells": lambda: cells(logits=LOGITS.tolist()),
    "arrays in cells": lambda: cells(logits=list(LOGITS)),
    "scalars in cells": lambda: cells(logits=[list(row) for row in LOGITS]),
    "tensors in cells": lambda: cells(logits=[f"tensor({r.tolist()})" for r in LOGITS]),
    "tensors": lambda: lines(f"tensor({code}, device='cuda:0')" for code in CODES),
    "pipeline": lambda: json_lines({"label": f"LABEL_{code}", "score": 0.9} for code in CODES),
}

IN_MEMORY = {
    "list": lambda: NAMES,
    "generator": lambda: iter(NAMES),
    "dictionary": lambda: dict(PAIRS),
    "pairs": lambda: PAIRS,
    "frame": lambda: MIXED,
    "frame with a two-level index": lambda: MIXED.set_index(["index", "premise"]),
    "frame of logits": lambda: pd.DataFrame(LOGITS),
    "series": lambda: MIXED["prediction"],
    "dictionary of series": lambda: {"prediction": MIXED["prediction"]},
    "categorical": lambda: pd.Categorical(NAMES),
    "objects": lambda: np.array(NAMES, dtype=object),
    "classes": lambda: CODES,
    "rows of logits": lambda: list(LOGITS),
    "arrays in records": lambda: [{"idx": np.int64(i), "logits": LOGITS[i]} for i in range(N)],
    "arrow": lambda: pa.Table.from_pandas(MIXED, preserve_index=False),
    "trainer": lambda: Output(LOGITS, GOLD, {"test_loss": 0.7}),
    "pipeline": lambda: EVERY,
    "seeds": lambda: [CODES, LOGITS],
}

REPLIES = {
    "one a line": lambda: lines(f"{name.title()}, as the premise shows." for name in NAMES),
    "several lines each": lambda: cells(response=[f"Well,\n\nAnswer: {a}" for a in NAMES]),
    "beside gold": lambda: cells(gold=GOLD_NAMES, note="x", llama=[f"It is {a}." for a in NAMES]),
    "text generation": lambda: json.dumps(
        [
            [{"generated_text": [{"role": "user", "content": "Entailment?"}, reply]}]
            for reply in ({"role": "assistant", "content": f"{a}."} for a in NAMES)
        ]
    ),
    "batch api": lambda: json_lines(
        {
            "id": f"batch_req_{i}x",
            "custom_id": str(i),
            "response": {"status_code": 200, "body": {"choices": [{"message": {"content": a}}]}},
        }
        for i, a in PAIRS
    ),
}

REFUSED = {
    "gold and no answers": (lambda: cells(target=GOLD_NAMES, note="x", seed=1), "no column"),
    "gold beside replies": (
        lambda: cells(label=GOLD_NAMES, llama=[f"It is {a}." for a in NAMES]),
        "could be in 'label' or 'llama'",
    ),
    "gold called output": (lambda: cells(output=GOLD_NAMES, b=NAMES), "in 'output' or 'b'"),
    "class numbers and a gap": (lambda: cells(pred=[*CODES[1:], -1]), "Each order would score"),
    "two models": (lambda: cells(a=NAMES, b=NAMES[::-1]), "could be in 'a' or 'b'"),
    "answers cut short beside gold": (
        lambda: json.dumps({"predictions": NAMES[:300], "labels": GOLD_NAMES}),
        "differ in length",
    ),
    "a blank answer": (lambda: lines([*NAMES[:9], "", *NAMES[10:]]), "line 10 is blank"),
    "another row's sentences": (
        lambda: MIXED.assign(index=range(N)).drop(columns="label").to_csv(index=False),
        "has the sentences of id",
    ),
    "another row's gold": (lambda: cells(pred=NAMES, gold=GOLD[::-1]), "cannot be aligned"),
    "a NaN score": (
        lambda: SCORES.mask(PROBS[3, 0] == SCORES).to_csv(),
        "line 5: a score is empty",
    ),
    "a full stop": (lambda: lines((f"{a}." for a in NAMES), "prediction"), "--extract"),
    "class numbers": (lambda: lines(CODES), "--labels entailment,neutral,contradiction"),
    "a cut-off line": (lambda: json_lines(TOP)[:-9], f"line {N} is not valid JSON"),
    "a surplus id": (lambda: PLAIN.to_csv(index=False) + "9999,neutral\n", "'9999' is not in"),
    "feather": (lambda: saved(PLAIN.to_feather), "to_parquet"),
    "an LFS pointer": (lambda: "version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
}


def as_file(content, folder):
    path = folder / "model"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read(value, suite, **options):
    analysis = glue_diag.analyze({"m": value}, suite, resamples=100, **options)
    assert [f.message for f in analysis.findings if f.severity == "warning"] == []
    return results_of(analysis).models[0].runs[-1]


@pytest.mark.filterwarnings("ignore:Index name")
@pytest.mark.parametrize("form", NAMED)
def test_named_answers_need_no_option(form, suite, tmp_path):
    assert read(as_file(NAMED[form](), tmp_path), suite).answers.tolist() == CODES.tolist()


@pytest.mark.parametrize("form", NUMBERED)
def test_class_numbers_are_read_with_an_order_and_never_without(form, suite, tmp_path):
    path = as_file(NUMBERED[form](), tmp_path)
    assert read(path, suite, labels="hf-datasets").answers.tolist() == CODES.tolist()
    with pytest.raises(GlueDiagError, match="Each order would score"):
        read(path, suite)


@pytest.mark.parametrize("form", IN_MEMORY)
def test_values_in_memory_are_read_like_files(form, suite):
    assert read(IN_MEMORY[form](), suite, labels=LABELS).answers.tolist() == CODES.tolist()


@pytest.mark.parametrize("form", REPLIES)
def test_replies_are_found_wherever_they_are_kept(form, suite, tmp_path):
    path = as_file(REPLIES[form](), tmp_path)
    assert read(path, suite, extract=True).answers.tolist() == CODES.tolist()


@pytest.mark.parametrize("form", REFUSED)
def test_a_refusal_names_its_cause(form, suite, tmp_path):
    content, cause = REFUSED[form]
    with pytest.raises(GlueDiagError, match=cause):
        read(as_file(content(), tmp_path), suite)


@pytest.mark.parametrize(
    "value",
    [MIXED, LOGITS, np.log(PROBS), 100 * PROBS, EVERY, ZERO_SHOT, SCORES.add_suffix("_likelihood")],
)
def test_scores_of_any_scale_give_the_same_probabilities(value, suite):
    assert np.allclose(read(value, suite, labels=LABELS).probabilities, PROBS, atol=1e-5)


def test_column_can_name_a_list_of_scores(suite):
    frame = pd.DataFrame({"old": list(-LOGITS), "logits": list(LOGITS)})
    assert read(frame, suite, labels=LABELS, column="logits").answers.tolist() == CODES.tolist()


def test_column_can_name_a_model_that_has_only_scores(suite):
    frame = SCORES.add_prefix("bert_").join((1 - SCORES).add_prefix("cbow_"))
    assert read(frame, suite, column="bert").answers.tolist() == CODES.tolist()


def test_a_wide_file_gives_a_model_per_column(suite):
    other = noisy(suite, 0.7)
    frame = pd.DataFrame({"a": NAMES, "b": other})
    models = results_of(
        glue_diag.analyze({"w": frame}, suite, column=["a", "b"], resamples=100)
    ).models
    assert {m.name: [LABELS[c] for c in m.answers] for m in models} == {"a": NAMES, "b": other}


def test_two_scores_are_not_taken_for_three_classes(suite):
    with pytest.raises(GlueDiagError, match="scores for 2 classes"):
        read(LOGITS[:, :2], suite, labels="hf-datasets")


def test_a_two_way_models_numbers_are_not_quietly_scored_three_way(suite):
    with pytest.raises(GlueDiagError, match="unused-class"):
        read(np.minimum(CODES, 1), suite, labels="hf-datasets", strict=True)


def test_option_letters_mean_what_labels_says(suite):
    replies = [f"Answer: {'CAB'[code]}" for code in CODES]
    order = "A:neutral,B:contradiction,C:entailment"
    assert read(replies, suite, labels=order, extract=True).answers.tolist() == CODES.tolist()
    with pytest.raises(GlueDiagError, match="is not a label"):
        read([reply[-1] for reply in replies], suite, extract=True)
