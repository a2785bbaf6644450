"""Resume opens the code that was open, wherever it is now."""

import shutil

import pytest

from tests.lsp.editor import editor_for
from tests.project import BILLING, HANDOFF, NEXT, NOTE, handoff

LINES = BILLING.splitlines(keepends=True)
ABOVE = "import decimal\nimport math\n\n"


async def save(editor, path="src/billing.py", progress=(), **place):
    tab = {"uri": editor.uri(path), "line": 40, "column": 7} | place
    await editor.command(
        "save", name="refund-rounding", task="Round", next_action=NEXT, progress=progress, editors=[tab]
    )


async def places(editor):
    tabs = (await editor.command("page"))["editors"]
    assert [tab["uri"] for tab in tabs] == [editor.uri(tab["path"]) for tab in tabs]
    return [tuple(tab[key] for key in ("path", "line", "column", "selections") if key in tab) for tab in tabs]


@pytest.mark.parametrize(
    ("now", "place"),
    [
        (ABOVE + BILLING, (43, 7)),
        ("".join(LINES[10:]), (30, 7)),
        ((ABOVE + BILLING).replace("\n", "\r\n"), (43, 7)),
        (ABOVE + BILLING.replace("value_40 = 40\n", "pass\npass\nvalue_40 = round(40)\n"), (45, 7)),
        ("if True:\n" + "".join(f"    {line}" for line in LINES), (41, 11)),
        ("".join(LINES[:37] + LINES[42:] + LINES[37:42]), (78, 7)),
        ("".join(LINES[:37] + LINES[42:]), (38, 7)),
        ("".join(LINES[:20]), (20, 7)),
    ],
    ids=["added", "removed", "line ends", "edited", "indented", "moved down", "deleted", "cut short"],
)
async def test_the_cursor_follows_its_line(repo, now, place):
    async with editor_for(repo) as editor:
        await save(editor)
        repo.write("src/billing.py", now)
        assert await places(editor) == [("src/billing.py", *place)]


@pytest.mark.parametrize("is_committed", [False, True])
@pytest.mark.parametrize("was_committed", [False, True])
async def test_selections_follow_a_renamed_file(repo, was_committed, is_committed):
    repo.write("src/new.py", ABOVE + BILLING.replace("value", "cents"))
    if was_committed:
        repo.commit()
    async with editor_for(repo) as editor:
        await save(editor, "src/new.py", selections="38:1-40:7 60:4-50:2")
        repo.write("lib/cents.py", "# Cents\n" + repo.read("src/new.py"))
        (repo.root / "src/new.py").unlink()
        if is_committed:
            repo.commit()
        assert await places(editor) == [("lib/cents.py", 41, 7, "39:1-41:7 61:4-51:2")]
        assert (await editor.command("restore"))["editors"][0]["line"] == 41


async def test_a_selection_whose_ends_change_places_keeps_only_its_cursor(repo):
    async with editor_for(repo) as editor:
        await save(editor, selections="2:1-40:7")
        repo.write("src/billing.py", "".join(LINES[5:] + LINES[:5]))
        assert await places(editor) == [("src/billing.py", 35, 7, "35:7-35:7")]


async def test_an_unknown_cursor_stays_unknown_and_a_deleted_file_is_not_opened(repo):
    async with editor_for(repo) as editor:
        tabs = [{"uri": editor.uri(path), "line": 1, "column": 1} for path in ("src/billing.py", "src/orders.py")]
        await editor.command("save", name="refund-rounding", task="Round", next_action=NEXT, editors=tabs)
        repo.write("src/billing.py", ABOVE + BILLING)
        (repo.root / "src/orders.py").unlink()
        assert await places(editor) == [("src/billing.py", 1, 1)]


@pytest.mark.parametrize("is_cited", [False, True])
async def test_a_clone_follows_from_the_commit(repo, is_cited):
    if is_cited:  # and saved with an edit that only the note's own commit has
        repo.write("src/billing.py", "# Billing\n" + BILLING)
    async with editor_for(repo) as editor:
        await save(editor, progress=["Rounding is in `src/billing.py`"] * is_cited)
    repo.commit()
    repo.write("src/billing.py", ABOVE + repo.read("src/billing.py"))
    repo.git("mv", "src/billing.py", "src/money.py")
    repo.commit()
    async with editor_for(repo.clone()) as editor:
        assert await places(editor) == [("src/money.py", 43, 7)]


async def test_without_git_it_follows_from_the_snapshot(folder):
    async with editor_for(folder) as editor:
        await save(editor, progress=["Rounding is in `src/billing.py`"])
        folder.write("src/billing.py", ABOVE + BILLING)
        assert await places(editor) == [("src/billing.py", 43, 7)]


@pytest.mark.parametrize("write", ["refresh", "save", "update"])
@pytest.mark.parametrize("cited", ["src/billing.py", "src/orders.py"])
async def test_a_later_write_without_editors_keeps_the_cursor_on_its_line(repo, write, cited):
    async with editor_for(repo) as editor:
        await save(editor, progress=[f"Rounding is in `{cited}`"])
        repo.write("src/billing.py", ABOVE + BILLING)
        repo.commit()
        if write == "update":
            repo.update("--progress", "Cents are integers")
        else:
            await editor.command(write, uri=editor.uri())
        repo.write("src/billing.py", ABOVE + ABOVE + BILLING)
        assert await places(editor) == [("src/billing.py", 46, 7)]


async def test_a_header_cannot_open_a_file_outside_the_workspace(repo):
    shutil.copy(repo.root / "src/billing.py", repo.root.parent / "outside.py")
    async with editor_for(repo) as editor:
        await save(editor)
        repo.replace(NOTE, "src/billing.py", "../outside.py")
        assert (await editor.command("restore"))["editors"] == []


@pytest.mark.parametrize("path", ["src/billing.py", "src/money.py"])
@pytest.mark.parametrize("line_41", ["value_41 = 41", "value_41 = 0"])
@pytest.mark.parametrize("has_header", [False, True])
async def test_with_no_saved_editors_the_cited_lines_are_followed(repo, path, line_41, has_header):
    progress = "See `src/billing.py`. Rounding is in `src/billing.py:40-42`"
    repo.save(progress=progress) if has_header else repo.write(HANDOFF, handoff(state=progress))
    repo.commit()
    (repo.root / "src/billing.py").unlink()
    repo.write(path, ABOVE + BILLING.replace("value_41 = 41", line_41))
    async with editor_for(repo) as editor:
        assert await places(editor) == [(path, 43, 1)]
