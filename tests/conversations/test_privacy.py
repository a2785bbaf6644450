"""Whose conversations are offered, and whose words go where."""

import time

import pytest

from checkpoint_lsp.agents.mcp.tools import checkpoint_restore, checkpoint_save
from checkpoint_lsp.errors import CheckpointError
from checkpoint_lsp.store.user import Capture, choose_capture, user_folder
from tests.conversations.talk import REQUEST, RULE, VOUCHERS, at_work, leading
from tests.project import NEXT, Project
from tests.transcripts.every_writer import WRITERS
from tests.transcripts.writers.claude import Claude

WORDS, FACTS, NOTHING = (True, True), (False, True), (False, False)


def given(text):
    return REQUEST in text, VOUCHERS in text


def by_mcp(project, **arguments):
    try:
        return str(checkpoint_restore(lambda: project.workspace, **arguments))
    except CheckpointError as error:
        return str(error)


def another_repository(folder):
    project = Project.create(folder)
    project.git("init", "-q", "-b", "main")
    project.commit("Start", "2025-01-01T00:00:00Z")
    return project


@pytest.mark.parametrize(
    ("choice", "to_command", "to_agent"),
    [(None, WORDS, FACTS), ("words", WORDS, WORDS), ("facts", FACTS, FACTS), ("off", NOTHING, NOTHING)],
)
def test_the_users_choice_decides_whose_words_go_where(repo, choice, to_command, to_agent):
    writer = at_work(repo).agent(REQUEST).plan(REQUEST).todos((REQUEST, "pending")).answer(REQUEST, REQUEST)
    writer.compaction(REQUEST).run(f"python tell.py {REQUEST}", 1, REQUEST).start(f"say {REQUEST}").store()
    if choice:
        choose_capture(Capture(choice))
    commands = [["restore"], ["restore", "--format", "json"], ["continue", "--in", "codex", "--print"]]
    assert {given(repo.run(*each).out) for each in commands} == {to_command}
    assert given(repo.ok("restore", "--conversation", writer.id)) == WORDS
    hooks = [repo.hook("SessionStart", "two"), repo.hook("SessionStart", writer.id, source="compact")]
    assert set(map(given, [*hooks, by_mcp(repo), by_mcp(repo, conversation=writer.id, full=True)])) == {to_agent}
    assert ("can allow its words with `checkpoint init`" in hooks[0]) is (choice is None)
    stored = b"".join(Project(user_folder()).tree().values())
    assert REQUEST.encode() not in stored


def test_a_save_by_mcp_takes_no_words_that_the_agent_may_not_have(repo):
    writer = at_work(repo).user(RULE).store()
    with pytest.raises(CheckpointError):
        checkpoint_save(lambda: repo.workspace, "lapse-rule", next_action=NEXT, conversation=writer.id)
    choose_capture(Capture.WORDS)
    checkpoint_save(lambda: repo.workspace, "lapse-rule", next_action=NEXT, conversation=writer.id)
    assert given(repo.read("memory/checkpoints/lapse-rule.md")) == WORDS


@pytest.mark.parametrize("kind", WRITERS)
@pytest.mark.parametrize("other", ["my-shop", "my/shop", "my_shop-admin", "my_shop/vendor/lib", "."])
def test_another_projects_conversation_is_never_offered(kind, other, tmp_path):
    shop = another_repository(tmp_path / "code/my_shop")
    theirs = Project(shop.root.parent) if other == "." else another_repository(tmp_path / "code" / other)
    writer = at_work(theirs, path="blog/keys.py", kind=kind).store()
    assert [shop.run("restore", *each).code for each in ([], ["--conversation", writer.id])] == [1, 1]
    assert other == "." or leading(theirs)["task"] == REQUEST


def test_one_that_ended_before_the_repository_began_is_not_offered(folder):
    writer = at_work(folder, start=time.time() - 60).store()
    assert leading(folder)["task"] == REQUEST
    folder.git("init", "-q")
    assert folder.run("restore").code == 1
    folder.commit()
    writer.file.touch()
    assert folder.run("restore", "--conversation", writer.id).code == 1


def test_from_a_folder_of_repositories_only_the_turns_about_this_one_are_given(tmp_path):
    shop, blog = (another_repository(tmp_path / "code" / name) for name in ("shop", "blog"))
    writer = at_work(Project(shop.root.parent), "In the blog, rotate the mail key", "blog/src/keys.py").reply(
        "Rotated."
    )
    shop.write(VOUCHERS, "x\n")
    writer.user(REQUEST).edit(f"shop/{VOUCHERS}").user(RULE).store()
    assert shop.json("restore")["unsaved"]["requests"] == [REQUEST, RULE]
    assert blog.json("restore")["unsaved"]["requests"] == ["In the blog, rotate the mail key"]


@pytest.mark.parametrize("place", ["../lapse", ".claude/worktrees/lapse"])
def test_it_is_followed_into_a_work_tree(repo, place):
    bystander = repo.add_work_tree("other")
    repo.git("worktree", "add", "-q", "-b", "lapse", place)
    tree, writer = Project((repo.root / place).resolve()), Claude(repo.root).user(REQUEST)
    writer.cwd, writer.branch = tree.root, "lapse"
    tree.write(VOUCHERS, "x\n")
    writer.edit(VOUCHERS).store()
    assert [given(each.ok("restore")) for each in (tree, repo)] == [WORDS, WORDS]
    assert f"Its last work is in the work tree {tree.root}." in repo.ok("restore")
    assert (bystander.run("restore").code, leading(bystander, "--conversation", writer.id)["task"]) == (1, REQUEST)
    assert str(tree.root) in repo.ok("continue", "--in", "codex", "--print").partition("codex")[0]
    repo.ok("done", "--conversation", writer.id)
    assert tree.run("restore").code == 1


@pytest.mark.parametrize("everywhere", [False, True])
def test_forget_keeps_earlier_words_from_being_offered_and_deletes_nothing(repo, tmp_path, everywhere):
    writer = at_work(repo).store()
    before = writer.file.read_bytes()
    another_repository(tmp_path / "blog").ok("forget", "--all") if everywhere else repo.ok("forget")
    assert [repo.run("restore", *each).code for each in ([], ["--conversation", writer.id])] == [1, 1]
    assert writer.file.read_bytes() == before
    writer.user(RULE).store()
    assert repo.json("restore")["unsaved"]["requests"] == [RULE]


def test_a_hosts_variable_moves_its_transcripts(repo, tmp_path, monkeypatch):
    (at_work(repo).store().home / ".claude").rename(tmp_path / "moved")
    assert repo.run("restore").code == 1
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "moved"))
    assert leading(repo)["task"] == REQUEST
