"""Notes in the encodings that Windows editors default to."""

import pytest

from tests.project import BILLING, NOTE, note

TEAM = "docs/SESSION-CHECKPOINT.md"
STEPS = {
    "gbk": "先补上退款的舍入测试，再检查订单总额是否一致",
    "shift_jis": "返金の丸め処理のテストを追加して、注文の合計を確認する",
    "cp949": "환불 반올림 테스트를 추가하고 주문 합계를 확인한다",
    "cp1251": "Добавить тест округления возврата и сверить сумму заказа",
    "cp1252": "Vérifier l’arrondi des remboursements — déjà signalé à l’équipe",
}


@pytest.mark.parametrize("codec", STEPS)
@pytest.mark.parametrize("english_lines", [0, 400])
def test_it_reads_as_its_utf8_twin(folder, codec, english_lines):
    text = note("Rounding is in `src/billing.py`" + "\n- Refunds round per line item" * english_lines, STEPS[codec])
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
        lambda text: text.encode() + b"\n" + "另见订单".encode() * 100 + b"\xff\n",
    ],
    ids=["utf-16-be", "gbk", "stray-byte"],
)
def test_a_fix_changes_no_other_byte(folder, encode):
    folder.save(progress=f"{STEPS['gbk']} `src/billing.py:5-6`")
    text = folder.read(NOTE)
    folder.write(NOTE, encode(text))
    folder.write("src/billing.py", "\n" + BILLING)
    folder.ok("check", "--fix")
    assert (folder.root / NOTE).read_bytes() == encode(text.replace('"5-6"', '"6-7"').replace(":5-6", ":6-7"))


@pytest.mark.parametrize(
    "start", ["BMI calculator\n", "MZ notes\n", "\x1b[31mFAILED\x1b[0m " * 50 + "\n"], ids=range(3)
)
def test_text_that_starts_like_a_binary_file_is_text(folder, start):
    folder.write(NOTE, start + note(next_action="Tag v2.1 on main"))
    assert folder.checked()["next_action"] == "Tag v2.1 on main"


def test_bytes_that_fit_no_encoding_are_refused_and_left_alone(repo):
    content = note(next_action=STEPS["gbk"] * 40).encode("gbk") + b"\x81\n"
    repo.write(TEAM, content)
    (finding,) = repo.checked(TEAM)["findings"]
    assert (finding["rule"], "encoding" in finding["message"]) == ("unreadable", True)
    assert repo.run("save", "refunds", "--dialect", "team", "--task", "T", "--next", "Tag v2.1 on main").code == 1
    assert (repo.root / TEAM).read_bytes() == content
