"""What a reader must know before trusting a briefing. These lines stand at its top, and are never left out."""

from collections.abc import Iterator

from ..note.model import Checkpoint
from ..text.display import join_first
from ..text.redaction import truncate
from .model import BriefingInput, BriefingOptions, Conversations, Place, Since
from .parts import Caution

_MAX_CONFLICTS = 3
_MAX_PROBLEMS = 2


def about_choice(facts: BriefingInput) -> Iterator[Caution]:
    """Warn that this may be the wrong note."""
    if facts.belongs_to_another:
        yield Caution("It is another conversation's checkpoint, so it may be about other work.")
    if facts.choice.close:
        others = ", ".join(truncate(each.path, 100) for each in facts.choice.close)
        yield Caution(f"The choice of the note was close. It could also be {others}.")
    if facts.is_cut_short:
        yield Caution(
            "There was no time to read every note here, so it may not be the latest. `checkpoint restore` reads all."
        )


def about_other_place(place: Place | None) -> Iterator[Caution]:
    """Say that the work is in another work tree, or on a branch that is not checked out."""
    if place and place.work_tree:
        which = f"of the branch `{place.branch}`" if place.branch else f"`{place.work_tree}`"
        yield Caution(
            f"This is the work in the work tree {place.work_tree}. All paths and facts are of that folder.",
            f"This is in the work tree {which}, not in this window's folder.",
        )
    elif place:
        yield Caution(
            f"It was read from the branch {place.branch}, which is not checked out, so its files are not here."
        )


def about_conversations(conversations: Conversations, options: BriefingOptions) -> Iterator[Caution]:
    """Say which transcripts could not be read, and how the user can allow the words that are held back."""
    yield from map(Caution, conversations.problems[:_MAX_PROBLEMS])
    held_back = [work for work in conversations.all if not work.has_words]
    if held_back and not options.for_agent:
        name = held_back[0].conversation.short_id
        yield Caution(
            f"You have chosen to pass on facts only. `checkpoint restore --conversation {name}` gives the words.",
            "You have chosen to pass on facts only. Open the conversation from the side bar to read its words.",
        )
    elif held_back and conversations.is_unchosen:
        yield Caution(
            "Only facts of the conversation are passed on. The user can allow its words with `checkpoint init`."
        )


def about_git(since: Since) -> Iterator[Caution]:
    """Warn that a rebase, a merge or the like is in progress."""
    if since.operation:
        subcommand, conflicts = since.operation
        names = join_first([truncate(path, 80) for path in conflicts], _MAX_CONFLICTS)
        state = f"A `git {subcommand}` is in progress{f', with conflicts in {names}' if conflicts else ''}."
        yield Caution(
            f"{state} The files and commits are in an interim state; `git status` says how to finish or abort it."
        )


def about_encoding(checkpoint: Checkpoint) -> Iterator[Caution]:
    """Warn that the note's encoding had to be guessed."""
    if checkpoint.encoding.is_guess:
        codec = checkpoint.encoding.codec
        yield Caution(f"The note is not UTF-8, and was read as {codec}. If it looks garbled, save it as UTF-8.")


def about_config(problem: str) -> str:
    """Return the line with which a hook says that it goes on in spite of a mistake in the config."""
    return f"Tell the user that Checkpoint uses defaults in place of a wrong setting: {truncate(problem, 400)}"
