"""Repositories in which a blob is not its checkout, or in which something is not there at all."""

import hashlib
import sys

import pytest

from tests.project import HANDOFF, Project, handoff

AUTOSAVE = "memory/checkpoints/autosave.md"
RATES = "".join(f"rate_{n} = {n}\n" for n in range(20))
SCRAMBLE = "import codecs, sys; sys.stdout.buffer.write(codecs.encode(sys.stdin.read(), 'rot13').encode())"
POINTER = """
import hashlib, sys
data = sys.stdin.buffer.read()
lines = ["version https://git-lfs.github.com/spec/v1", f"oid sha256:{hashlib.sha256(data).hexdigest()}"]
sys.stdout.buffer.write("\\n".join([*lines, f"size {len(data)}", ""]).encode())
"""


def with_filter(repo, script):
    file = Project(repo.root.parent).write("filter.py", script)
    repo.git("config", "filter.ours.clean", f'"{sys.executable}" "{file}"'.replace("\\", "/"))
    return "filter=ours"


def citing(repo, cited="lib/rates.py"):
    repo.commit()
    repo.write(HANDOFF, handoff(state=f"The rates are in `{cited}`"))
    repo.commit()


def state(project):
    checked = project.checked(HANDOFF)
    return checked["freshness"], [finding["rule"] for finding in checked["findings"]]


@pytest.mark.parametrize("kind", ["scrambled", "pointer", "ident", "utf-16"])
def test_a_converted_file_is_stale_only_once_it_changes(repo, kind):
    text, codec = RATES, "utf-8"
    if kind == "ident":
        attribute, text = "ident", "# $Id$\n" + RATES
    elif kind == "utf-16":
        attribute, codec = "working-tree-encoding=UTF-16", "utf-16"
    else:
        attribute = with_filter(repo, SCRAMBLE if kind == "scrambled" else POINTER)
    repo.write(".gitattributes", f"lib/* {attribute}\n")
    file = repo.write("lib/rates.py", text.encode(codec))
    repo.commit()
    if kind == "ident":
        file.unlink()
        repo.git("checkout", "lib")
    citing(repo)
    assert state(repo) == ("verified", [])
    repo.write("lib/rates.py", (text + "more = 1\n").encode(codec))
    assert state(repo) == ("changed", ["stale-file"])
    repo.commit()
    assert state(repo) == ("changed", ["stale-file"])


@pytest.mark.parametrize("script", [SCRAMBLE, POINTER], ids=["scrambled", "pointer"])
def test_autosave_lists_a_filtered_file_only_if_it_changed(repo, script):
    repo.write(".gitattributes", f"lib/* {with_filter(repo, script)}\n")
    for name in ("same", "touched", "longer", "edited"):
        repo.write(f"lib/{name}.py", RATES)
    repo.commit()
    repo.write("lib/longer.py", RATES + "more = 1\n")
    edited = repo.write("lib/edited.py", RATES.replace("= 3", "= 4")).read_bytes()
    repo.touch("lib/touched.py", 60)
    repo.touch("lib/edited.py", 60)
    repo.ok("autosave")
    listed = [name for name in ("same", "touched", "longer", "edited") if f"Changed `lib/{name}" in repo.read(AUTOSAVE)]
    assert listed == (["longer", "edited"] if script == POINTER else ["longer"])
    assert repo.workspace.store.blob(hashlib.sha256(edited).hexdigest()[:20]) == edited


@pytest.mark.parametrize("cited", ["lib/rates.py", "rates.py", "lib/"])
@pytest.mark.parametrize("flags", [(), ("--sparse-index",)])
def test_what_a_sparse_checkout_leaves_out_is_not_dead(repo, cited, flags):
    repo.write("lib/rates.py", RATES)
    citing(repo, f"{cited}` and `src/orders.py")
    repo.git("sparse-checkout", "set", "--cone", *flags, "src")
    assert state(repo) == ("unknown", [])
    assert "not checked out" in repo.checked(HANDOFF)["freshness_reason"]
    (repo.root / "src/orders.py").unlink()
    assert state(repo) == ("changed", ["dead-link"])


@pytest.mark.parametrize(
    ("cited", "expected"),
    [
        ("lib/rates.py", ("changed", ["stale-file"])),
        ("lib/rates.py:2-3", ("unknown", [])),
        ("src/orders.py", ("verified", [])),
    ],
)
def test_a_blobless_clone_compares_the_names_of_blobs(repo, cited, expected):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.write("lib/rates.py", RATES)
    citing(repo, cited)
    repo.write("lib/rates.py", "none = 0\n" * 5)
    repo.commit()
    assert state(repo.clone("--filter=blob:none")) == expected


def test_a_blobless_clone_without_the_notes_old_text_still_sees_a_later_change(repo):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.write(HANDOFF, handoff())
    repo.write("lib/rates.py", RATES)
    citing(repo)
    repo.work("Drop the rates", "lib/rates.py")
    assert repo.clone("--filter=blob:none").run("check", "--strict").code == 1


@pytest.fixture
def with_submodule(repo, tmp_path):
    inner = Project.create(tmp_path / "inner")
    inner.git("init", "-q")
    inner.commit()
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", inner.root.as_uri(), "engine")
    repo.commit()
    return repo


def test_autosave_keeps_the_edits_in_a_submodule(with_submodule):
    repo = with_submodule
    repo.write("engine/src/orders.py", "edited = True\n")
    repo.write("engine/src/new.py")
    repo.ok("autosave")
    assert "Changed `engine/src/orders.py`" in repo.read(AUTOSAVE)
    assert repo.json("restore")["since"]["uncommitted"] == ["engine/src/orders.py", "engine/src/new.py"]
    repo.write("engine/src/orders.py", "wrecked = True\n")
    repo.ok("restore", "--files", "--yes")
    assert repo.read("engine/src/orders.py") == "edited = True\n"


def test_a_file_in_a_submodule_that_is_not_checked_out_is_not_dead(with_submodule):
    citing(with_submodule, "engine/src/orders.py")
    assert state(with_submodule.clone()) == ("unknown", [])
