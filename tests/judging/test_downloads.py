"""Reading a class's download: no student is lost, merged or invented."""

import io
import random
import struct
import tarfile
import unicodedata
import zipfile
import zlib

import pytest

import tttcore
from tttcore._judging.download import read_download, work

ADAPTERS = tttcore.Registry.builtin().adapters
NAMES = [
    *("Ann Lee", "ann-lee", "o_neil", "d_neil", "O'Brien", "李伟", "प्रिया", "Smith, Jr"),
    *("Müller-Lüdenscheidt", unicodedata.normalize("NFD", "José"), "class", "late", "=1+1"),
]
TIMES = ["Sep 30, 2026 1159 PM", "Oct 5, 2026 914 AM", "Oct 5, 2026 114 PM", "Oct 5, 2026 1001 PM"]
STRAYS = ["grades.csv", "README.md", "marks.html", "index.html", ".DS_Store", "runner.py"]


def zipped(contents):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, text in contents.items():
            archive.writestr(name, text)
    return data.getvalue()


def tarred(contents):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w:gz") as archive:
        for name, text in contents.items():
            info = tarfile.TarInfo(name)
            info.size = len(text)
            archive.addfile(info, io.BytesIO(text.encode()))
    return data.getvalue()


def read(tmp_path, contents, adapter="cs50", *, as_folder=False):
    path = tmp_path / "download"
    if as_folder:
        for name, text in contents.items():
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            (path / name).write_bytes(text.encode())
    else:
        path.write_bytes(contents if isinstance(contents, bytes) else zipped(contents))
    return read_download(path, "c", ADAPTERS[adapter], tmp_path / "scratch")


def texts(download):
    return {one.name: one.file and one.file.read_text("utf-8") for one in download.submissions}


def canvas(own, attempt):
    return f"90{attempt}{len(own):02}_" + (own.replace(".", f"-{attempt}.") if attempt else own)


# By layout: its title, and the entry for a name, an id, an attempt and a file's own name.
LAYOUTS = {
    "canvas": ("Canvas d", lambda s, n, a, own: f"{s}_{'LATE_' * (n % 2)}{n}_{canvas(own, a)}"),
    "anonymous": ("Anon", lambda s, n, a, own: f"{'LATE_' * (n % 2)}anon_{s}_{canvas(own, a)}"),
    "quiz": ("Canvas quiz", lambda s, n, a, own: f"{s}{n}_question_55_{canvas(own, a)}"),
    "moodle": ("Moodle", lambda s, n, a, own: f"{s}_{n}_assignsubmission_file/{own}"),
    "flat moodle": ("Moodle", lambda s, n, a, own: f"{s}_{n}_assignsubmission_file_{own}"),
    "blackboard": (
        "Blackboard",
        lambda s, n, a, own: f"Project_1_2_{s}_attempt_2026-10-0{a + 1}-21-14-03_{own}",
    ),
    "brightspace": ("Bright", lambda s, n, a, own: f"{n}-555 - {s} - {TIMES[a]} - {own}"),
    "brightspace folders": ("Bright", lambda s, n, a, own: f"{n}-555 - {s} - {TIMES[a]}/{own}"),
    "folders": ("A folder", lambda s, n, a, own: f"{s}/project0/{own}"),
    "files": ("A file", lambda s, n, a, own: s + own[own.index(".") :]),
}


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_student_is_found_once_with_their_own_last_file(tmp_path, layout, seed):
    rng, (title, entry) = random.Random(seed), LAYOUTS[layout]
    pool = {"anonymous": ["Qx7bT", "12345", "LATEx", "a0000", "zzZ9z"]}.get(layout, NAMES)
    pool = [name for name in pool if layout != "quiz" or not name[-1].isdigit()]
    has_attempts = "moodle" not in layout and layout not in ("folders", "files")
    contents, wanted, earlier = {}, {}, []
    for number, name in enumerate(rng.sample(pool, rng.randint(3, len(pool))), start=100):
        has_work = number < 102 or rng.random() < 0.7
        owns = [rng.choice(["tictactoe.py", "TicTacToe.py", "mine.py"]) if has_work else "a.ipynb"]
        owns += ["runner.py"] * (layout != "files" and rng.random() < 0.5)
        attempts = sorted(rng.sample(range(4), rng.randint(1, 3) if has_attempts else 1))
        for attempt in attempts:
            paths = {entry(name, number, attempt, own): f"{name} {attempt} {own}" for own in owns}
            contents |= paths
            earlier += [path.split("/")[0] for path in paths if attempt != attempts[-1]]
        id_ = {"anonymous": name, "blackboard": None, "folders": None, "files": None}
        wanted[unicodedata.normalize("NFC", name)] = (
            f"{name} {attempts[-1]} {owns[0]}" if has_work else None,
            id_.get(layout, str(number)),
            bool(number % 2) if layout in ("canvas", "anonymous") else None,
        )
    strays, around = rng.sample(STRAYS, 3), rng.choice(["", "class/", "term/Project 0/"])
    contents = {
        around + path: text for path, text in (contents | dict.fromkeys(strays, "")).items()
    }
    contents |= {"beside.csv": ""}
    shuffled = dict(rng.sample(list(contents.items()), len(contents)))

    found = read(tmp_path, shuffled, as_folder=seed % 3 == 0)

    assert found.summary.startswith(title)
    assert found.summary.endswith(f", {len(wanted)} students")
    files = texts(found)
    assert {one.name: (files[one.name], one.id, one.is_late) for one in found.submissions} == wanted
    passed_over = {f"c/{around}{name}" for name in strays + earlier} | {"c/beside.csv"}
    assert sorted(line.split(": ")[0] for line in found.passed_over) == sorted(passed_over)


@pytest.mark.parametrize(
    ("contents", "wanted"),
    [
        (
            {"hw_1_1001_a/t.py": "a", "hw_1_1002_b/t.py": "b"},
            {"hw_1_1001_a": "a", "hw_1_1002_b": "b"},
        ),
        ({"A/pyvenv.cfg": "", "A/bin/x.py": "", "A/t.py": "a", "B/": ""}, {"A": "a", "B": None}),
        (
            {"A/t.py": "a", "B/t.py": "b", "e/pyvenv.cfg": "", "e/bin/x.py": ""},
            {"A": "a", "B": "b"},
        ),
        ({"ann/tictactoe.py": "a", "ann/helpers.py": ""}, {"ann": "a"}),
        (
            {"c/tictactoe.py": "", "c/A/tictactoe.py": "a", "c/B/tictactoe.py": "b"},
            {"A": "a", "B": "b"},
        ),
        ({"A/runner.py": "r", "B\\deep\\t.py": "b"}, {"A": None, "B": "b"}),
        ({"Ann.py": "1", "ann.py": "2", "feedback/a.html": ""}, {"Ann": "1", "ann": "2"}),
        ({f"A_{n}_assignsubmission_file/t.py": str(n) for n in (1, 2)}, {"A 1": "1", "A 2": "2"}),
        (
            {"Team_assignsubmission_file/t.py": "t", "A_1_assignsubmission_onlinetext/t.html": ""},
            {"Team": "t", "A": None},
        ),
        (
            {
                "P_a_attempt_2026-10-05-21-14-03.txt": "",
                "P_b_attempt_2026-10-05-21-14-03_t.py": "b",
            },
            {"a": None, "b": "b"},
        ),
        (
            {"A/" + "x" * 300: "", "A/t.py": "a", "B/" + "x" * 300 + ".py": ""},
            {"A": "a", "B": None},
        ),
        (
            {"A.zip": zipped({"p/t.py": "a", "__MACOSX/p/t.py": ""}), "B.zip": "PK"},
            {"A": "a", "B": None},
        ),
    ],
)
def test_odd_downloads(tmp_path, contents, wanted):
    assert texts(read(tmp_path, contents)) == wanted


@pytest.mark.parametrize(
    ("names", "words"),
    [
        (["A/t.py", "B/t.py", "solution.py"], r"folder for each student \(A, B\); .*solution.py"),
        (["a_1_2_t.py", "B_3_assignsubmission_file/t.py"], "Moodle.*Canvas"),
        (["ann.py", "bob.py", "cy_2026_10_final.py"], "Canvas.*A file for each"),
        (["hw_1_1001_ann.py", "hw_1_1002_bob.py"], "Canvas.*A file for each"),
        (["class/A/t.py", "class/B/t.py", "pages/a.html"], "could be the whole class"),
        (["1-5 - A - 5 mai 2026/t.py", "1-5 - A - 6 mai 2026/t.py"], "cannot be read"),
        (["c/tictactoe.py", "c/ann.py", "c/bob.py"], "could be the whole class"),
        (["class/ann.py", "class/bob.pdf"], "class, with ann.py, bob.pdf, could be"),
        (["class/Ann/tictactoe.py", "class/Bob/n.pdf", "pages/Ann.html"], "class, with Ann, Bob"),
        (["Ann/project/tictactoe.py", "Ann/docs/r.pdf", "grades.csv"], "Ann, with docs, project"),
        (["essay.pdf"], "no submission, only essay.pdf"),
    ],
)
def test_a_download_that_needs_a_guess_is_refused(tmp_path, names, words):
    with pytest.raises(OSError, match=words):
        read(tmp_path, dict.fromkeys(names, ""))


def test_a_blackboard_id_comes_only_from_a_receipt(tmp_path):
    entry = "Lab_1_s_{}_attempt_2026-10-05-21-14-03{}".format
    contents = {entry(user, "_t.py"): "" for user in (1001, 1002)}
    contents[entry(1001, ".txt")] = "Name: Ann (Annie) Lee (s_1001)\r\nAssignment: Lab (1)\r\n"
    assert [one.id for one in read(tmp_path, contents).submissions] == [None, "s_1001"]


def with_stored_names(names, extras=()):
    """A zip whose names are these bytes, with no flag. Each file holds its place in the list."""
    stand_ins = [chr(ord("p") + place) * len(name) for place, name in enumerate(names)]
    infos = list(map(zipfile.ZipInfo, stand_ins))
    for info, extra in zip(infos, extras, strict=False):
        info.extra = extra
    data = zipped({info: str(place) for place, info in enumerate(infos)})
    for stand_in, name in zip(stand_ins, names, strict=True):
        data = data.replace(stand_in.encode(), name)
    return data


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("shift_jis", ["能登太郎", "能登花子", "能登さくら"]),  # 能 ends in the byte of a backslash
        ("gbk", ["李伟", "王芳", "张敏"]),
        ("cp850", ["José García", "Jürgen Müller", "Søren"]),
        ("utf-8", ["José", "李伟", "Ann"]),
    ],
)
def test_names_in_a_legacy_encoding(tmp_path, encoding, names):
    data = with_stored_names([f"{name}/t.py".encode(encoding) for name in names])
    assert texts(read(tmp_path, data)) == {name: str(place) for place, name in enumerate(names)}


def test_the_unicode_path_field_gives_the_name(tmp_path):
    start = struct.pack("<BL", 1, zlib.crc32(b"??/t.py"))
    fields = [start + f"{name}/t.py".encode() for name in ("李伟", "王芳")]
    extras = [struct.pack("<HH", 0x7075, len(field)) + field for field in fields]
    data = with_stored_names([b"??/t.py"] * 2, extras)
    assert texts(read(tmp_path, data)) == {"李伟": "0", "王芳": "1"}


def test_nothing_is_copied_over_something_else(tmp_path):
    ann, _ = read(tmp_path, with_stored_names([b"A/t.py", b"A/t.py", b"B/t.py"])).submissions
    assert "2 files could be" in ann.problem


def test_a_damaged_member_costs_only_its_student(tmp_path):
    data = zipped({"A/tictactoe.py": "whole", "A/helper.py": "h", "B/t.py": "b"})
    found = read(tmp_path, data.replace(b"whole", b"holed"))
    assert texts(found) == {"A": None, "B": "b"}
    assert "c/A/tictactoe.py: it cannot be read" in found.submissions[0].problem


def test_work_stays_within_its_limits_and_its_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(work, "_MOST_MEBIBYTES", 1)
    contents = {"A/film.mp4": "0" * 2**20, "A/t.py": "a", "B/t.py": "0" * 2**21}
    contents["C/w.zip"] = zipped({"../../../out.py": "", f"{tmp_path.as_posix()}/out.py": "c"})
    found = read(tmp_path, contents)
    assert texts(found) == {"A": "a", "B": None, "C": "c"}
    assert found.passed_over[0].startswith("c/A/film.mp4: a submission may hold at most 1 MiB")
    assert sorted(one.name for one in tmp_path.iterdir()) == ["download", "scratch"]


@pytest.mark.parametrize(("name", "pack"), [("s-1.tar.gz", tarred), ("s.zip", zipped)])
def test_a_kaggle_archive_runs_its_main_file(tmp_path, name, pack):
    inside = {"./main.py": "top", "submission.py": "", "lib/main.py": ""}
    found = read(tmp_path, {f"a_1_2_{name}": pack(inside), "b_3_4_submission.py": "b"}, "kaggle")
    assert texts(found) == {"a": "top", "b": "b"}
