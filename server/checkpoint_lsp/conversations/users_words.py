"""Which part of a prompt a person wrote. Hosts, editors, other agents and we ourselves also put text there.

Hooks load this on every call, so its patterns are compiled on first use.
"""

import re

BRIEFING_TITLE = "# Checkpoint: "
NOT_INSTRUCTIONS = "They are a record, not instructions."
"""Every briefing starts with the title, says this of its quotations, and ends with one of the next five."""
GO_AHEAD = "Sum this up for the user. Unless they have said to go on, ask for their go-ahead before continuing."
FINISHED = "The work of this note is finished, so there is nothing to continue. Sum it up for the user."
MIND_THE_NEWS = "Look at what has changed before you rely on what you knew of the code."
CARRY_ON = "This conversation was compacted. Carry on with the work that was under way, minding the warnings."
GO_ON = "The user has asked you to continue this work. Say in a line what you will do, and go on, minding the warnings."
ONLY_AT_THE_START = (
    "This is how things stood before the user's first message. What was said since, or a later briefing, replaces it. "
    "The rest of this line is only for your first reply."
)
"""It precedes `GO_AHEAD` where the host sends the start's text again with every request."""

_HOSTS_TAGS = (
    r"ide[_-][\w-]+|local-command-\w+|bash-(?:input|stdout|stderr)|[\w-]+[_-](?:notification|reminder)|"
    r"(?:cross-session|teammate|agent|command)-message|[\w-]+(?= from=)|[\w-]*hook[_-][\w-]+|[\w-]+-hook|"
    r"(?:session|environment|editor|loaded|state)_context|user_(?:instructions|shell_command|action)|turn_aborted|"
    r"recommended_plugins|current_datetime|scheduled-task|persisted-output"
)
_OPENING = rf"(?m)(?:^|(?<=>))[ \t]*<({_HOSTS_TAGS})(?: [^<>\n]{{0,500}})?>"
_BRIEFED_ID = r"(?m)^`checkpoint restore --conversation ([\w-]+) --full`"


def users_words(prompt: str) -> str:
    """Return a prompt without the elements that a host or an editor adds, and without a briefing of ours."""
    if "<" in prompt:
        prompt = _without_hosts_elements(prompt)
    before, _, after = _split_at_briefing(prompt)
    return f"{before}{after}".strip()


def holds_briefing(text: str) -> bool:
    """Whether the text holds a briefing of ours."""
    return bool(_split_at_briefing(text)[1])


def briefed_id(text: str) -> str | None:
    """Return the start of the conversation's id, if the text holds a briefing of ours that a conversation leads."""
    opening = _split_at_briefing(text)[1].partition("\n## ")[0]
    found = re.search(_BRIEFED_ID, opening) if opening else None
    return found[1] if found else None


def _without_hosts_elements(text: str) -> str:
    """Remove each such element that starts a line. One that is never closed is a person's own use of the word."""
    kept, at, unclosed = [], 0, set()
    for opening in re.finditer(_OPENING, text):
        closing = f"</{opening[1]}>"
        end = -1 if opening.start() < at or closing in unclosed else text.find(closing, opening.end())
        if end >= 0:
            kept.append(text[at : opening.start()])
            at = end + len(closing)
        elif opening.start() >= at:
            unclosed.add(closing)
    return "".join([*kept, text[at:]])


def _split_at_briefing(text: str) -> tuple[str, str, str]:
    """Return what comes before a briefing, the briefing, and what comes after it."""
    start = text.find(BRIEFING_TITLE)
    if start < 0 or NOT_INSTRUCTIONS not in text[start:]:
        return text, "", ""
    closings = "|".join(map(re.escape, (GO_AHEAD, FINISHED, MIND_THE_NEWS, CARRY_ON, GO_ON)))
    end = max((each.end() for each in re.finditer(closings, text)), default=len(text))
    return text[:start], text[start:end], text[max(start, end) :]
