"""Notes in the encodings that Windows editors default to."""

import json

import pytest

from checkpoint_lsp.text.encoding import Encoding, decode
from tests.project import BILLING, NOTE, note

TEAM = "docs/SESSION-CHECKPOINT.md"
STEPS = {
    "gbk": "先补上退款的舍入测试，再检查订单总额是否一致",
    "shift_jis": "返金の丸め処理のテストを追加して、注文の合計を確認する",
    "cp949": "환불 반올림 테스트를 추가하고 주문 합계를 확인한다",
    "cp1251": "Добавить тест округления возврата и сверить сумму заказа",
    "cp1250": "Doplnit testy zaokrouhlování vratek a ověřit součet objednávky",
    "cp1252": "Vérifier l’arrondi des remboursements — déjà signalé à l’équipe",
}


@pytest.mark.parametrize("codec", STEPS)
def test_it_reads_as_its_utf8_twin(folder, codec):
    text = note("Rounding is in `src/billing.py`", STEPS[codec])
    folder.write(NOTE, text)
    clean = folder.checked()
    folder.write(NOTE, text.encode(codec))
    assert folder.checked() == clean
    assert clean["next_action"] == STEPS[codec]


@pytest.mark.parametrize("step", ["Passer à la v2", "Perché è così", "Größe prüfen", "Don’t tag — it costs 5 €"])
def test_a_few_accents_are_windows_1252(folder, step):
    folder.write(NOTE, note(next_action=step).encode("cp1252"))
    assert folder.checked()["next_action"] == step


@pytest.mark.parametrize("codec", STEPS)
def test_a_team_save_keeps_the_encoding_and_what_it_cannot_hold(repo, codec):
    repo.write(TEAM, f"# Session Checkpoint\n\n## Notes\n{STEPS[codec]}\n".encode(codec))
    repo.save("refunds", "--dialect", "team", "--decision", f"{STEPS[codec]} 🎯 because of the gateway")
    assert (repo.root / TEAM).read_bytes().decode("gb18030" if codec == "gbk" else codec).count(STEPS[codec]) == 2
    assert f"{STEPS[codec]} 🎯 because" in repo.ok("restore")


@pytest.mark.parametrize(
    "encode",
    [
        lambda text: b"\xfe\xff" + text.encode("utf-16-be"),
        lambda text: text.encode("gbk"),
    ],
    ids=["utf-16-be", "gbk"],
)
def test_a_fix_changes_no_other_byte(folder, encode):
    folder.save(progress=f"{STEPS['gbk']} `src/billing.py:5-6`")
    text = folder.read(NOTE)
    folder.write(NOTE, encode(text))
    folder.write("src/billing.py", "\n" + BILLING)
    folder.ok("check", "--fix")
    assert (folder.root / NOTE).read_bytes() == encode(text.replace('"5-6"', '"6-7"').replace(":5-6", ":6-7"))


@pytest.mark.parametrize("start", ["BMI calculator\n", "MZ notes\n"], ids=range(2))
def test_text_that_starts_like_a_binary_file_is_text(folder, start):
    folder.write(NOTE, start + note(next_action="Tag v2.1 on main"))
    assert folder.checked()["next_action"] == "Tag v2.1 on main"


@pytest.mark.parametrize("text", ["{}", "\n", "x", "+AGE- ~{ab~}", "\x1b[31mFAILED\x1b[0m test_refund"])
def test_any_ascii_text_is_utf8(text):
    assert decode(text.encode()) == (text, Encoding("utf-8"))


def test_bytes_that_fit_no_encoding_are_refused_and_left_alone(repo):
    content = note().encode() + "另见订单".encode() * 100 + b"\xff\n"
    repo.write(TEAM, content)
    (finding,) = repo.checked(TEAM)["findings"]
    assert (finding["rule"], "encoding" in finding["message"]) == ("unreadable", True)
    assert repo.run("save", "refunds", "--dialect", "team", "--task", "T", "--next", "Tag v2.1 on main").code == 1
    assert (repo.root / TEAM).read_bytes() == content


def test_utf8_that_was_cut_off_inside_a_character_is_read(folder):
    folder.write(NOTE, note(next_action=STEPS["gbk"], extra="\n## Notes\n另见").encode()[:-1])
    assert folder.checked()["next_action"] == STEPS["gbk"]
    assert "另" in folder.spawn("restore").out


def test_a_line_that_powershell_appended_in_utf16_is_refused_with_the_cause(folder):
    folder.write(NOTE, note().encode() + "- Tag v2.1 on main\r\n".encode("utf-16-le"))
    (finding,) = folder.checked()["findings"]
    assert (finding["rule"], "encoding is mixed" in finding["message"]) == ("unreadable", True)


@pytest.mark.parametrize(("codec", "is_guess"), [("cp1252", True), ("utf-8", False), ("utf-16", False)])
def test_the_briefing_says_when_the_encoding_is_a_guess(folder, codec, is_guess):
    folder.write(NOTE, note(next_action=STEPS["cp1252"]).encode(codec))
    assert ("was read as cp1252" in folder.ok("restore")) is is_guess


def test_a_note_keeps_its_age_when_it_is_saved_in_another_encoding(repo):
    text = note(f"{STEPS['cp1251']} `src/billing.py`", STEPS["cp1251"])
    repo.write(NOTE, text.encode("cp1251"))
    repo.commit()
    repo.work("Rewrite", "src/billing.py")
    repo.write(NOTE, text)
    repo.commit()
    assert repo.rules() == ["stale-file"]


@pytest.mark.parametrize("slash", ["/", "\\/"])
def test_a_json_hand_off_is_read_with_its_escapes(folder, slash):
    step = 'Größe 🎯 "XL": see src/größe.py:1 and src/尺寸.py'
    written = json.dumps({"task": "Sizes", "next_steps": [step]}).replace("/", slash).replace("u00f6", "u00F6")
    folder.write("src/größe.py", "x = 1\n")
    folder.write("handoff.json", written)
    (dead,) = folder.findings("dead-link", "handoff.json")
    assert written[dead["column"] - 1 : dead["end_column"] - 1] == f"src{slash}\\u5c3a\\u5bf8.py"
    assert folder.checked("handoff.json")["next_action"] == step
    assert "Größe 🎯" in folder.section("The note")
