"""Whole briefings and editor pages, compared with the texts in `snapshots/`.

After a change that is meant, run these tests with `UPDATE_SNAPSHOTS=1` and read the diff.
Commits and notes have fixed dates, so commit ids are exact. Only ages and the time of a save are masked.
"""

import json
import os
import re
from datetime import datetime
from pathlib import Path

import pytest

from tests.lsp.editor import editor_for
from tests.project import BILLING, HANDOFF, NEXT, NOTE, Project, note
from tests.samples import LEDGER, TEAM, TIMELINE

SNAPSHOTS = Path(__file__).with_name("snapshots")
INLINE_TAGS = {"a", "br", "code", "del", "em", "mark", "span", "strong"}
TAXES = "RATES = {'NL': 21, 'DE': 19}\n\n\ndef to_cents(amount):\n    return round(amount * 100)\n"

STALE = """\
# Handoff: partial refunds

Updated: 2020-03-02 12:00 UTC

## State
- Each line is rounded before summing, in `src/billing.py:8-10`
- `src/orders.py` places an order and knows nothing of refunds
- The rates are in `src/taxes.py`, where `to_cents` does the rounding
- The old exporter, `src/export.py`, is still called at night
- Fill the database with `make seed`
- The changes to `src/orders.py` are uncommitted

## Next steps
1. Add the voucher expiry check
2. Translate the receipt into Dutch

## Decisions
- Round per line, because the gateway does
"""

FOUND = """\
# Where the refund work stands

Refunds can now cover part of an order. The sums are in `src/billing.py`.

## What did not work
- One column on orders: it lost the history of each refund

## Watch out
- Never run the backfill twice, since it pays out again

## Next steps
- [x] Create the refund table
- [ ] Reject a refund that exceeds the order, in `src/orders.py`
- [ ] Show the refunded amount on the receipt
"""

CHINESE = """\
# 交接：部分退款

更新时间：2020-03-02 12:00 UTC

## 当前任务
让订单支持部分退款

## 已完成
- 金额改为按分存储，见 `src/billing.py`

## 阻塞
- 支付网关的测试账号还没有开通

## 下一步
1. 在 `src/orders.py` 中拒绝超过订单金额的退款
2. 运行 `pytest -k refund`
"""

FINISHED = """\
# Handoff: amounts in cents

**Status:** Complete
**Updated:** 2020-03-02 12:00 UTC

## Done
- [x] Amounts are integers in `src/billing.py`
- [x] The old rows were converted, and their totals match
"""

WITHOUT_HEADER = {
    "handoff": (HANDOFF, FOUND),
    "found_by_content": ("notes/refund-status.md", FOUND),
    "chinese": (HANDOFF, CHINESE),
    "team": ("docs/SESSION-CHECKPOINT.md", TEAM),
    "ledger": ("CONTINUITY.md", LEDGER),
    "timeline": (".session/checkpoints/cp-refund-table.md", TIMELINE),
}


def noon(day):
    """A time so long ago that its age keeps four digits, and so its share of the byte budget, for decades."""
    return f"2020-03-{day:02}T12:00:00Z"


@pytest.fixture
def shop(tmp_path, monkeypatch):
    """A repository with one commit, whose id is the same everywhere. The product's processes run in UTC."""
    monkeypatch.setenv("TZ", "UTC0")
    project = Project.create(tmp_path / "shop")
    project.write("src/taxes.py", TAXES)
    project.write("src/export.py", "def export():\n    return []\n")
    project.write("Makefile", "seed:\n\tpython seed.py\n\ntest:\n\tpytest\n")
    project.git("init", "-q", "-b", "main")
    project.commit("Start the shop", noon(1))
    return project


def commit_note(shop, path, text, day=2):
    """Commit a note, and give its file the commit's time."""
    written = datetime.fromisoformat(noon(day)).timestamp()
    os.utime(shop.write(path, text), (written, written))
    shop.commit("Write the note", noon(day))


def run(shop, *arguments):
    """Run the command in a process of its own, where `TZ` counts on every system."""
    result = shop.spawn(*arguments)
    assert (result.code, result.err) == (0, "")
    return result.out.replace("\r\n", "\n")


def save(shop):
    run(
        shop,
        *("save", "refund-rounding", "--task", "Round refunds per line item", "--next", NEXT),
        *("--progress", "Each line is rounded before summing, in `src/billing.py:8-10`"),
        *("--decision", "Round per line, because the gateway does"),
        *("--tried", "Rounding the total: it was a cent off on three lines"),
        *("--blocker", "The gateway's test account has expired"),
        *("--file", "src/orders.py"),
    )


def go_stale(shop):
    """Commit a note, then make most of its lines false."""
    commit_note(shop, HANDOFF, STALE)
    shop.write("src/billing.py", "import decimal\n\n" + BILLING)
    shop.write("src/orders.py", "def place(voucher=None):\n    return 2\n")
    shop.commit("Add the voucher expiry check", noon(3))
    shop.git("mv", "src/taxes.py", "src/vat.py")
    shop.commit("Call the tax module vat", noon(4))
    shop.replace("src/vat.py", "to_cents", "in_cents")
    shop.git("rm", "-q", "src/export.py")
    shop.write("Makefile", "test:\n\tpytest\n")
    shop.commit("Drop what nothing calls", noon(5))
    shop.write("src/receipt.py", "TITLE = 'Receipt'\n")


def work_without_saving(shop):
    """Tell the hooks of a request, a to-do list, an edit and a failed test."""
    run(shop, "init", "--user", "--agent", "claude", "--capture", "words")
    shop.turn("Make vouchers lapse after thirty days")
    todos = [
        {"content": "Store the voucher's date", "status": "completed"},
        {"content": "Reject the expired voucher", "status": "in_progress"},
        {"content": "Mention the date on the receipt", "status": "pending"},
    ]
    shop.hook("PostToolUse", tool_name="TodoWrite", tool_input={"todos": todos})
    edited = shop.write("src/vouchers.py", "DAYS = 30\n")
    shop.hook("PostToolUse", tool_name="Write", tool_input={"file_path": str(edited)})
    command = {"command": "pytest -k voucher"}
    shop.hook("PostToolUseFailure", tool_name="Bash", tool_input=command, error="Exit code 1\n1 failed in 0.1s")


def without_clock(text):
    """Mask ages, and the time of a save. The fixed dates are in 2020, and stay."""
    text = re.sub(r"\d+ (?:day|hour|minute)s? ago|just now", "{age}", text)
    return re.sub(r"(?!2020)\d{4}-\d\d-\d\d \d\d:\d\d GMT\+0", "{now}", text)


def assert_snapshot(name, text):
    file, text = SNAPSHOTS / f"{name}.txt", without_clock(text)
    if os.environ.get("UPDATE_SNAPSHOTS") == "1":
        file.write_bytes(text.encode())
    assert text == file.read_bytes().decode(), "if the change is meant, run again with UPDATE_SNAPSHOTS=1"


def opening_tag(node):
    attributes = {key: value for key, value in sorted(node.items()) if key not in ("tag", "children")}
    pairs = (f"{key}={json.dumps(value, ensure_ascii=False, sort_keys=True)}" for key, value in attributes.items())
    return f"<{' '.join([node['tag'], *pairs])}>"


def is_inline(node):
    return isinstance(node, str) or node["tag"] in INLINE_TAGS


def on_one_line(node):
    if isinstance(node, str):
        return node.replace("\n", "\\n")
    if node["tag"] == "br":
        return "<br>"
    return f"{opening_tag(node)}{''.join(map(on_one_line, node['children']))}</{node['tag']}>"


def outline(node):
    """A page's node as lines of markup, one for each block."""
    if is_inline(node) or all(map(is_inline, node["children"])):
        return [on_one_line(node)]
    return [opening_tag(node), *(f"  {line}" for child in node["children"] for line in outline(child))]


async def page(shop):
    async with editor_for(shop) as editor:
        answer = await editor.command("page")
    facts = [f"{key}: {json.dumps(answer[key])}" for key in ("name", "layout", "has_changes", "is_live")]
    facts += [f"editor: {each['path']}:{each['line']}:{each['column']}" for each in answer["editors"]]
    return "\n".join([*facts, "", *(line for node in answer["nodes"] for line in outline(node)), ""])


def test_a_checkpoint_that_was_just_saved(shop):
    save(shop)
    assert_snapshot("saved", run(shop, "restore"))


def test_a_saved_checkpoint_whose_files_have_changed(shop):
    save(shop)
    shop.replace("src/billing.py", "value_9 = 9", "value_9 = 90")
    shop.git("rm", "-q", "src/orders.py")
    assert_snapshot("saved_then_changed", run(shop, "restore"))


def test_a_note_that_later_commits_have_made_false(shop):
    go_stale(shop)
    assert_snapshot("stale", run(shop, "restore"))


@pytest.mark.parametrize("name", WITHOUT_HEADER)
def test_a_note_with_no_header(shop, name):
    path, text = WITHOUT_HEADER[name]
    commit_note(shop, path, text.replace("2026-03-01", "2020-03-02"))
    assert_snapshot(name, run(shop, "restore"))


def test_a_finished_note_that_is_asked_for_by_name(shop):
    commit_note(shop, HANDOFF, FINISHED)
    assert_snapshot("finished", run(shop, "restore", HANDOFF))


def test_a_running_log_that_exceeds_the_budget(shop):
    entries = [
        f"## 2020-03-{day:02}\n\n### Done\n"
        + "".join(
            f"- Converted batch {day}.{part} of the old orders to cents, and its total matches the bank's statement\n"
            for part in range(1, 5)
        )
        + f"\n### Next\n- Convert batch {day + 1} with `python convert.py {day + 1}`\n"
        for day in range(2, 26)
    ]
    shop.write("convert.py", "import sys\n")
    warning = "## Warnings\n- Never convert a batch twice, since its amounts grow a hundredfold\n"
    commit_note(shop, HANDOFF, "\n".join(["# Converting orders to cents\n", warning, *entries]), day=25)
    assert_snapshot("long_log", run(shop, "restore"))


def test_the_note_of_this_branch_comes_before_a_newer_one(shop):
    for day, name, branch in [(2, "refund-rounding", "refunds"), (3, "voucher-expiry", "vouchers")]:
        text = note(created=f"2020-03-{day:02} 12:00 UTC").replace("refund-rounding", name)
        commit_note(shop, f"memory/checkpoints/{name}.md", text.replace("**Task", f"**Branch:** {branch}\n**Task"), day)
    shop.git("branch", "vouchers")
    shop.git("switch", "-q", "-c", "refunds")
    assert_snapshot("two_branches", run(shop, "restore"))


def test_an_autosave_with_no_other_note(shop):
    shop.write("src/orders.py", "def place():\n    return 2\n")
    run(shop, "autosave", "--reason", "before the upgrade")
    assert_snapshot("autosave_alone", run(shop, "restore"))


def test_an_autosave_that_is_newer_than_the_note(shop):
    commit_note(shop, NOTE, note(created="2020-03-02 12:00 UTC"))
    shop.write("src/orders.py", "def place():\n    return 2\n")
    run(shop, "autosave", "--reason", "before the upgrade")
    assert_snapshot("autosave_after_note", run(shop, "restore"))


def test_unsaved_work_with_no_note(shop):
    work_without_saving(shop)
    assert_snapshot("unsaved_alone", run(shop, "restore"))


def test_unsaved_work_after_a_note(shop):
    commit_note(shop, HANDOFF, FOUND)
    work_without_saving(shop)
    assert_snapshot("unsaved_after_note", run(shop, "restore"))


async def test_the_page_of_a_checkpoint_that_was_just_saved(shop):
    save(shop)
    assert_snapshot("saved_page", await page(shop))


async def test_the_page_of_a_stale_note(shop):
    go_stale(shop)
    assert_snapshot("stale_page", await page(shop))


async def test_the_page_of_unsaved_work_after_a_note(shop):
    commit_note(shop, HANDOFF, FOUND)
    work_without_saving(shop)
    assert_snapshot("unsaved_after_note_page", await page(shop))
