import os
from datetime import datetime

import pytest

from checkpoint_lsp.note.language.dates import parse_date
from tests.project import BILLING, NOTE, note, posix_only

CLEAN = "---\nauthor: agent\n---\n" + note("Café totals — see `src/gone.py`")
FORMS = {
    "bom-crlf": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be-bare": lambda text: text.encode("utf-16-be"),
    "cp1252": lambda text: text.encode("cp1252"),
}


@pytest.mark.parametrize("form", FORMS)
def test_same_result_as_the_clean_file(folder, form):
    folder.write(NOTE, CLEAN)
    clean = folder.checked()
    folder.write(NOTE, FORMS[form](CLEAN))
    assert folder.checked() == clean
    assert [finding["rule"] for finding in clean["findings"]] == ["dead-link"]


@pytest.mark.parametrize("form", FORMS)
def test_edits_keep_encoding_and_line_ends(folder, form):
    folder.save(progress="Café totals in `src/billing.py:5-6`")
    text = folder.read(NOTE)
    folder.write(NOTE, FORMS[form](text))
    folder.write("src/billing.py", "\n" + BILLING)
    folder.ok("check", "--fix")
    assert (folder.root / NOTE).read_bytes() == FORMS[form](text.replace('"5-6"', '"6-7"').replace(":5-6", ":6-7"))


@pytest.mark.parametrize("codec", ["cp1252", "mac_roman"])
def test_misdecoded_text_and_a_line_above_the_title(folder, codec):
    text = "Here is your checkpoint:\n" + note(next_action="Run `make` — twice").replace("## Next", "## 🔜 Next")
    folder.write(NOTE, text.encode().decode(codec))
    checked = folder.checked()
    assert (checked["dialect"], checked["next_action"], checked["findings"]) == ("named", "Run `make` — twice", [])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2026-02-04 09:30 GMT+8", "2026-02-04T09:30+08:00"),
        ("2026-02-04 09:30 (UTC-3:30)", "2026-02-04T09:30-03:30"),
        ("2026-02-04T09:30:10.5Z", "2026-02-04T09:30:10+00:00"),
        ("2026-02-04T09:30:00+0100", "2026-02-04T09:30+01:00"),
        ("May 6, 2025 4:00PM PST", "2025-05-06T16:00-08:00"),
        ("Fri Jan  2 16:40:09 EST 2026", "2026-01-02T16:40:09-05:00"),
        ("6 mai 2025", "2025-05-06"),
        ("2026年2月4日", "2026-02-04"),
        ("2026年2月4日 下午3:05", "2026-02-04T15:05"),
        ("25/12/2026", "2026-12-25"),
        ("12/25/2026 12:10 am", "2026-12-25T00:10"),
        ("04.02.2026", "2026-02-04"),
    ],
)
def test_dates(text, expected):
    assert parse_date(text) == (datetime.fromisoformat(expected).astimezone(), None)


@pytest.mark.parametrize(
    ("date", "cause"),
    [
        ("03/04/2026", "ambiguous"),
        ("2026-02-04 09:30 CST", "ambiguous"),
        ("2026-02-30", "not a date"),
        ("2999-01-01", "future"),
        ("the other day", "cannot be read"),
    ],
)
def test_doubtful_dates_are_named(folder, date, cause):
    (finding,) = folder.report(note(created=date)).findings
    assert finding.rule == "invalid-date"
    assert cause in finding.message


@pytest.mark.parametrize(
    ("title", "day"),
    [
        ("Sprint 7 marathon notes 2025", None),
        ("Top 10 decisions of 2025", None),
        ("Phase 3 separation plan 2026", None),
        ("Step 2 may break the 2025 export", None),
        ("Release 1.2.24 notes", None),
        ("Upgrade to v10.11.12", None),
        ("Handoff, 12 March 2025", "2025-03-12"),
        ("Sprint 7 review, Sept 3rd 2025", "2025-09-03"),
        ("Traspaso del 3 de diciembre de 2025", "2025-12-03"),
        ("Итоги 5 марта 2025", "2025-03-05"),
        ("v1.2.24 handoff 2025-03-12", "2025-03-12"),
    ],
)
def test_a_title_has_a_date_only_if_it_spells_one(folder, title, day):
    created = folder.report(f"# {title}\n\n## Next\nTag v2.1 on main\n", "HANDOFF.md").checkpoint.created
    assert (created and f"{created:%Y-%m-%d}") == day


BOMB = "".join(f"  k{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))


@pytest.mark.parametrize(
    ("content", "rule"),
    [
        (b"\x89PNG\r\n\0\0\0\r", "unreadable"),
        (b"x" * (1024 * 1024 + 1), "unreadable"),
        ("".join(" " * n + "- a\n" for n in range(200)), "unreadable"),
        (f"---\ncheckpoint_lsp:\n  k0: &a0 x\n{BOMB}---\n{note()}", "invalid-header"),
        (f"---\ncheckpoint_lsp:\n  k: {'[' * 5000}\n---\n{note()}", "invalid-header"),
        (f"---\ncheckpoint_lsp:\n  format: 1\n  format: 1\n---\n{note()}", "invalid-header"),
        (f"---\ncheckpoint_lsp:\n  format: 2\n---\n{note()}", "invalid-header"),
        (f"---\ncheckpoint_lsp:\n  format: 1\n  commit: --all\n---\n{note()}", "invalid-header"),
        (f"---\ncheckpoint_lsp:\n  format: 1\n{note()}", "invalid-header"),
    ],
    ids=range(9),
)
def test_limits(folder, content, rule):
    folder.write(NOTE, content)
    assert folder.rules() == [rule]


@pytest.mark.parametrize("front", ["content: x\non: 1", "a: [unclosed", f"k:\n  k0: &a0 x\n{BOMB}"], ids=range(3))
def test_other_tools_front_matter_is_never_invalid(folder, front):
    assert folder.report(f"---\n{front}\n---\n{note()}").findings == ()


@posix_only
def test_a_pipe_is_not_opened(folder):
    folder.write(NOTE).unlink()
    os.mkfifo(folder.root / NOTE)
    assert folder.rules() == ["unreadable"]
