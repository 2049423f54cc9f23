"""One model's answers, saved in every way that people save them, are read back unchanged."""

import gzip
import io
import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from one_model import (
    CODES,
    EVERY,
    FULL,
    GOLD,
    GOLD_NAMES,
    LOGITS,
    MIXED,
    NAMES,
    PAIRS,
    PLAIN,
    PREMISES,
    PROBS,
    SCORES,
    TOP,
    ZERO_SHOT,
    N,
    Output,
    as_file,
    cells,
    json_lines,
    lines,
    make_suite,
    parquet,
    read,
    saved,
    workbook,
    zipped,
)

from glue_diag import GlueDiagError

from made import LABELS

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
    "numbered with colons": lambda: lines(f"{i}: {a}" for i, a in PAIRS),
    "on one line": lambda: ",".join(NAMES),
    "jiant guids": lambda: cells(guid=[f"test-{i}" for i in MIXED.index], pred=MIXED["prediction"]),
    "jiant tokens": lambda: FULL.assign(premise=[f"[CLS] {p} [SEP]" for p in PREMISES]).to_csv(),
    "fairseq hypotheses": lambda: lines(f"H-{i}\t-0.{i}1\t{a}" for i, a in PAIRS),
    "ids of any name, from 1": lambda: lines((f"r{i + 1},{a}" for i, a in PAIRS), "key,pred"),
    "kaggle": lambda: cells(id=range(N), target=NAMES),
    "a model's name in the header": lambda: cells(label=GOLD_NAMES, bert_pred=NAMES),
    "parsed beside the reply": lambda: cells(response=[f"So {a}" for a in NAMES], parsed=NAMES),
    "beside a token count": lambda: cells(response=NAMES, eval_count=GOLD + 1),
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
    "npz without names": lambda: saved(np.savez, LOGITS, GOLD),
    "mt-dnn": lambda: json.dumps({"predictions": CODES.tolist(), "scores": PROBS.ravel().tolist()}),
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


@pytest.fixture(scope="module")
def suite(tmp_path_factory):
    return make_suite(tmp_path_factory.mktemp("suite"))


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


@pytest.mark.parametrize(
    "value",
    [MIXED, LOGITS, np.log(PROBS), 100 * PROBS, EVERY, ZERO_SHOT, SCORES.add_suffix("_likelihood")],
)
def test_scores_of_any_scale_give_the_same_probabilities(value, suite):
    assert np.allclose(read(value, suite, labels=LABELS).probabilities, PROBS, atol=1e-5)
