"""`benchmark check`: every fault of an upload at once, and none where there is none."""

import json
import zipfile

import pytest
from made_benchmark import GLUE, SUPERGLUE, make_truth, only, write_glue, write_superglue, zip_of

from glue_diag.benchmark.check_file import check_file
from glue_diag.benchmark.tasks import benchmarks
from glue_diag.readers.bundles import list_members

TASK_FILES = {file.filename: file for benchmark in benchmarks() for file in benchmark.files}
SUPERGLUE_ROWS = {
    "BoolQ": 3245,
    "CB": 250,
    "COPA": 500,
    "MultiRC": 9693,
    "ReCoRD": 10000,
    "RTE": 3000,
    "WiC": 1400,
    "WSC": 146,
    "AX-b": 1104,
    "AX-g": 356,
}


def found(result):
    return {(f["file"], f["severity"], f["code"]) for f in json.loads(result.out)["findings"]}


def write_upload(folder, rows):
    tasks = SUPERGLUE | dict.fromkeys(("AX-b", "AX-g"), SUPERGLUE["RTE"])
    return write_superglue(folder, make_truth(tasks, rows), idx=int)


def test_the_withdrawn_qnli_of_a_real_upload_is_named(run, reference, tmp_path):
    whole = reference / "data/submissions/glue-2018.zip"
    result = run("benchmark", "check", only(whole, tmp_path / "a.zip", "QNLI.tsv", "CoLA.tsv"))
    assert result.code == 2
    assert "QNLI.tsv: It has 5,740 rows: it is for the withdrawn first release" in result.err
    assert "CoLA.tsv: It is constant" in result.err
    assert "10 errors and 1 warning" in result.out


def test_the_placeholders_of_a_real_upload_are_named(run, reference):
    result = run("benchmark", "check", reference / "data/submissions/glue-2021.zip", "-f", "json")
    assert result.code == 2
    assert found(result) == {
        ("AX.tsv", "warning", "constant"),
        ("WNLI.tsv", "warning", "constant"),
        ("WNLI.tsv", "error", "label"),
        ("STS-B.tsv", "error", "range"),
    }


def test_a_sound_upload_passes_and_a_warning_does_not_fail_it(run, tmp_path):
    upload = write_upload(tmp_path / "upload", SUPERGLUE_ROWS)
    write_superglue(upload, {"AX-g": ["entailment"] * 356}, idx=str)
    result = run("benchmark", "check", zip_of(upload, tmp_path / "a.zip"))
    assert (result.code, result.out.splitlines()[-1]) == (0, "No errors, and 1 warning to read.")
    assert result.err.startswith("warning [constant]: AX-g.jsonl")


def test_the_faults_of_the_zip_itself_are_listed_together(run, tmp_path):
    upload = write_upload(tmp_path / "upload", 24)
    (upload / "BoolQ.jsonl").rename(upload / "boolq.json")
    (upload / "MultiRC.jsonl").rename(upload / "MulitRC.jsonl")
    (upload / "WSC.jsonl").unlink()
    zipped = zip_of(upload, tmp_path / "a.zip", "submission/")
    with zipfile.ZipFile(zipped, "a") as archive:
        archive.writestr("__MACOSX/submission/._CB.jsonl", "junk")
        archive.writestr("README.md", "notes")
    result = run("benchmark", "check", zipped, "-f", "json")
    assert json.loads(result.out)["ok"] is False
    assert {fault for fault in found(result) if fault[2] != "row-count"} == {
        (None, "warning", "stray-folder"),
        (None, "warning", "stray-file"),
        ("BoolQ.jsonl", "error", "file-name"),
        ("MultiRC.jsonl", "error", "file-name"),
        ("WSC.jsonl", "error", "missing-file"),
    }
    assert "__MACOSX/ and submission/" in result.out


def test_files_inside_a_folder_get_a_warning_and_the_usual_checks(run, tmp_path):
    zipped = zip_of(write_upload(tmp_path / "upload", SUPERGLUE_ROWS), tmp_path / "a.zip", "sub/")
    with zipfile.ZipFile(zipped, "a") as archive:
        archive.writestr("__MACOSX/sub/._CB.jsonl", "junk")
    result = run("benchmark", "check", zipped, "-f", "json")
    assert (result.code, found(result)) == (0, {(None, "warning", "stray-folder")})
    with zipfile.ZipFile(zipped, "a") as archive:
        archive.writestr("sub/notes.txt", "notes")
        archive.writestr("sub2/CB.jsonl", "another run's")
    result = run("benchmark", "check", zipped, "-f", "json")
    assert found(result) == {
        (None, "warning", "stray-folder"),
        (None, "warning", "stray-file"),
        (None, "error", "repeated-file"),
    }


def test_a_fault_is_found_with_each_file_in_a_folder_of_its_own(run, tmp_path):
    upload = write_upload(tmp_path / "upload", SUPERGLUE_ROWS | {"CB": 249})
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for depth, file in enumerate(sorted(upload.iterdir())):
            archive.write(file, "/".join([file.stem] * (depth % 3) + [file.name]))
    result = run("benchmark", "check", "a.zip", "-f", "json")
    assert found(result) == {(None, "warning", "stray-folder"), ("CB.jsonl", "error", "row-count")}


def test_dev_predictions_are_told_from_test_ones(run, tmp_path):
    sizes = {"RTE": 277, "QNLI": 5463}
    folder = write_glue(tmp_path / "a", make_truth({name: GLUE[name] for name in sizes}, sizes))
    result = run("benchmark", "check", folder, "-f", "json")
    assert {("RTE.tsv", "error", "dev-set"), ("QNLI.tsv", "warning", "dev-set")} <= found(result)
    assert (None, "notice", "not-zipped") in found(result)


def tsv(labels="01", ids=range(146), header="index\tprediction", line="{}\t{}"):
    rows = [line.format(index, labels[row % len(labels)]) for row, index in enumerate(ids)]
    return "\n".join([header, *rows] if header else rows) + "\n"


def jsonl(labels, rows, key="label"):
    return "".join(json.dumps({"idx": i, key: labels[i % len(labels)]}) + "\n" for i in range(rows))


@pytest.mark.parametrize(
    ("file", "content", "codes", "words"),
    [
        ("WNLI.tsv", tsv(), [], ""),
        ("WNLI.tsv", tsv().replace("\n", "\r\n").rstrip(), [], ""),
        ("WNLI.tsv", "\ufeff" + tsv(), ["encoding"], "byte-order mark"),
        ("WNLI.tsv", tsv().encode("utf-16"), ["encoding"], "not UTF-8"),
        ("WNLI.tsv", tsv(header="id\tlabel"), ["header"], r"'id\tlabel'"),
        ("WNLI.tsv", tsv(header=""), ["header"], r"Line 1 is '0\t0'"),
        ("WNLI.tsv", tsv().replace("\t", ","), ["header", "format"], "a tab"),
        ("WNLI.tsv", tsv(line='{}\t"{}"'), ["format"], "145 more lines"),
        ("WNLI.tsv", tsv().replace("\n7\t", "\n\n7\t"), ["format"], "Line 9 is blank"),
        ("WNLI.tsv", tsv(ids=range(144)), ["row-count"], "144 rows, and the test set has 146"),
        ("WNLI.tsv", tsv(ids=range(1, 147)), ["ids"], "counts from 1"),
        ("WNLI.tsv", tsv(ids=[*range(145), 900]), ["ids"], "Line 147 has the index '900'"),
        ("WNLI.tsv", tsv(ids=[*range(145), 3]), ["repeated-ids"], "Line 147 repeats the index '3'"),
        ("WNLI.tsv", tsv(ids=[0, *range(2, 146)]), ["row-count", "ids"], "with the index 1."),
        ("WNLI.tsv", tsv(ids=range(145, -1, -1)), ["id-order"], "Sort them"),
        ("WNLI.tsv", tsv(["0.0", "1.0"]), ["label"], "Write 0 for '0.0' and 1 for '1.0'"),
        (
            "WNLI.tsv",
            tsv("2", range(1, 9), "id\tpred"),
            ["header", "row-count", "ids", "label", "constant"],
            "",
        ),
        ("WNLI.tsv", "", ["unreadable"], "empty"),
        ("AX.tsv", tsv("012", range(1104)), ["label"], "Toolchains disagree"),
        ("AX.tsv", tsv(["Neutral", "entailment"], range(1104)), ["label"], "neutral for 'Neutral'"),
        ("STS-B.tsv", tsv(["0", "5.000", "1e-05"], range(1379)), [], ""),
        ("STS-B.tsv", tsv(["nan", "5.2", "1"], range(1379)), ["label", "range"], "from 1 to 5.2"),
        ("WSC.jsonl", jsonl(["true", "false"], 146), ["label"], "Write True for 'true'"),
        ("WiC.jsonl", jsonl([True, False], 1400), ["label"], 'Write "false" or "true"'),
        ("COPA.jsonl", jsonl("01", 500), ["label"], "not a whole number"),
        ("COPA.jsonl", jsonl([0, 1], 500, "prediction"), ["format"], '"label"'),
        ("COPA.jsonl", jsonl([0, 1], 500)[:-9], ["unreadable"], "line 500"),
        (
            "ReCoRD.jsonl",
            jsonl(["Lee", 3], 9),
            ["row-count", "label"],
            "Line 2: 3 is not an entity's text",
        ),
        ("MultiRC.jsonl", jsonl([0, 1], 9), ["format", "unreadable"], '"questions"'),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_file_is_held_to_the_exact_format(tmp_path, file, content, codes, words):
    (tmp_path / file).write_bytes(content if isinstance(content, bytes) else content.encode())
    _, problems = check_file(TASK_FILES[file], *list_members(tmp_path))
    assert [problem.code for problem in problems] == codes
    assert all(problem.remedy for problem in problems)
    assert words in " ".join(f"{problem.message} {problem.remedy}" for problem in problems)
