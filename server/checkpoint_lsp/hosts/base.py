"""What a host is. The defaults are the hook protocol that they share; each host overrides where it differs."""

import os
import re
from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from ..conversations.entries import Entry
from ..conversations.users_words import users_words
from .payload import Payload, as_object, first_text, first_value, texts_at
from .tool_call import ToolCall


class EventKind(Enum):
    """What a hook's event means, whatever the host calls it."""

    START = auto()
    PROMPT = auto()
    BEFORE_TOOL = auto()
    AFTER_TOOL = auto()
    TOOL_FAILED = auto()
    REPLY = auto()
    """The agent has ended its turn."""
    COMPACT = auto()
    COMPACTED = auto()
    END = auto()
    SUBAGENT_START = auto()


_KINDS = {
    "sessionstart": EventKind.START,
    "userpromptsubmit": EventKind.PROMPT,
    "pretooluse": EventKind.BEFORE_TOOL,
    "posttooluse": EventKind.AFTER_TOOL,
    "posttoolusefailure": EventKind.TOOL_FAILED,
    "stop": EventKind.REPLY,
    "precompact": EventKind.COMPACT,
    "postcompact": EventKind.COMPACTED,
    "sessionend": EventKind.END,
}


BRIEFED_VARIABLE = "CHECKPOINT_BRIEFED"
"""`checkpoint continue` sets it for the host that it starts with a briefing, which then needs no second one."""


class Comments(Enum):
    """What a host accepts in a JSON file beyond the standard."""

    NONE = auto()
    ALLOWED = auto()
    WITH_TRAILING_COMMAS = auto()


class McpFile(NamedTuple):
    """A file that lists a host's MCP servers, with the key of that list and our server's arguments."""

    path: str
    key: str = "mcpServers"
    arguments: tuple[str, ...] = ()
    comments: Comments = Comments.NONE


class HostFiles(NamedTuple):
    """What `init` writes, from a project's root or from the home folder."""

    hooks: str | None = None
    mcp: tuple[McpFile, ...] = ()
    texts: tuple[tuple[str, str], ...] = ()
    """Whole files, each with the name of its text in `agents/setup/`."""
    local_hooks: str | None = None
    """A hooks file that is not committed, for a command that is a path of this machine."""
    afterwards: str = ""
    """What is left for the user to do."""


class CommandResult(NamedTuple):
    """How a shell command ended."""

    code: int | None
    output: str = ""
    job: str = ""
    """The host's id for it, if it goes on in the background or did so."""


class Todos(NamedTuple):
    """A conversation's to-do list, or changes to it."""

    items: list[tuple[str, str, str]]
    """Id, text, and the host's word for its status. A text or status that is empty stays as it was."""
    is_whole: bool = True


class Passing(Enum):
    """How a host passes the payload to a hook's line."""

    INPUT = auto()
    """On the shell's input."""
    HERE_DOCUMENT = auto()
    """Appended to the line."""
    PIPELINE = auto()
    """Piped into the line's first command, by PowerShell."""


class HookRunner(NamedTuple):
    """One way in which a host starts a hook's line."""

    shells: tuple[str, ...]
    """The first that is installed is used."""
    key: str = "command"
    """Where an entry has the line for that shell."""
    passing: Passing = Passing.INPUT
    place: str = ""
    """The part of the host that does so, if it has several."""


POWERSHELL = ("pwsh", "powershell")


class Launcher(NamedTuple):
    """How a host is started for a person to work with."""

    title: str
    programs: tuple[str, ...]
    """The names that its command may have."""
    install: str
    """How to get it."""
    before_prompt: tuple[str, ...] = ()
    resume: tuple[str, ...] = ()
    """The arguments that reopen a conversation, with `{}` for its id."""


class Host:
    """A coding agent's program: its files, its behaviour, and how its payloads are read."""

    name: str
    title: str

    # What `init` writes.
    markers: tuple[str, ...] = ()
    """Paths in a project that show that the host is in use."""
    in_project: HostFiles
    for_user: HostFiles
    for_extension = HostFiles()
    """A plugin in the home folder, which our editor extension registers with the host."""
    home: str
    """Its folder in the user's."""
    home_variable = ""
    """The variable that puts that folder elsewhere."""
    hooks_version: int | None = None
    hooks_comments = Comments.NONE
    script: str | None = None
    """For a host that loads a script where the others read a list of hooks: the name of its text in `agents/setup/`."""
    plugins_file: str | None = None
    """The user's file that lists the installed plugins."""
    plugin_folders: tuple[str, ...] = ()
    """For a host that has no such file: the patterns of the folders in which it keeps ours."""
    hooks_of_main_checkout = False
    """Whether a linked work tree's hooks are read from the main checkout, if the work tree has their folder."""
    local_hooks_of_main_checkout: str | None = None
    """A hooks file of the main checkout that is read in every linked work tree too."""
    skips_git_hooks = False
    """Whether it makes work trees without running git's `post-checkout` hook."""

    # How it behaves.
    launcher: Launcher | None = None
    version_programs: tuple[str, ...] = ()
    """The commands that tell its version, if not the launcher's."""
    newest_tested: int | None = None
    """The highest major version that `make hosts` runs."""
    conversation_variable = ""
    """The variable in which the agent's shell gets the conversation's id."""
    start_event = "SessionStart"
    waits_for_start = True
    """If not, the briefing goes with the first prompt, unless the start hook has answered by then."""
    repeats_start_text = False
    """Whether the start hook's text is sent again with every request, also after compaction."""
    starts_after_compaction = True
    """If not, the briefing goes with the next prompt or tool result."""
    ends_with_reply = False
    """Whether a reply may be the last that is heard of a conversation."""
    mcp_client = ""
    """How the name starts that it gives to an MCP server, in lower case."""
    hides_mcp_text = False
    """Whether its model gets a tool's structured result in place of the text."""

    # How its payloads are read.
    own_events: tuple[tuple[str, EventKind], ...] = ()
    """Events beyond the shared ones, by lower-case name."""
    event_keys: tuple[str, ...] = ("hook_event_name",)
    conversation_keys: tuple[str, ...] = ("session_id",)
    tool_keys: tuple[str, ...] = ("tool_name",)
    input_keys: tuple[str, ...] = ("tool_input",)
    result_keys: tuple[str, ...] = ("tool_response", "error")
    output_keys: tuple[str, ...] = ("stdout", "stderr", "output")
    message_keys: tuple[str, ...] = ("last_assistant_message",)
    shell_tools: tuple[str, ...] = ("bash", "powershell", "shell")
    read_tools: tuple[str, ...] = ("read",)
    todo_tools: tuple[str, ...] = ("todowrite",)
    subagent_tools: tuple[str, ...] = ("task", "agent")
    path_keys: tuple[str, ...] = ("file_path", "path", "notebook_path")
    edit_list_keys: tuple[str, ...] = ("edits",)
    old_text_keys: tuple[str, ...] = ("old_string",)
    new_text_keys: tuple[str, ...] = ("new_string",)

    def user_file(self, path: str) -> str:
        """Return where a path of `for_user` is on this machine."""
        moved = os.environ.get(self.home_variable) if self.home_variable else None
        if moved and f"{path}/".startswith(f"{self.home}/"):
            return os.path.abspath(moved + path.removeprefix(self.home))
        return os.path.join(os.path.expanduser("~"), path)

    def hook_entries(self, line: str) -> Payload:
        """Return what to list under each event in its hooks file."""
        return {}

    def hook_runners(self) -> list[HookRunner]:
        """Return the ways in which it starts a hook's line on this system."""
        return [HookRunner(POWERSHELL if os.name == "nt" else ("bash", "sh"))]

    def loads_script(self, text: str, major_version: int) -> bool:
        """Whether that version of the host loads this text of our script."""
        return True

    def start_payload(self, conversation: str, folder: str) -> Payload:
        """Return what it sends when a conversation starts."""
        return {"hook_event_name": self.start_event, "session_id": conversation, "cwd": folder}

    def has_sent(self, payload: Payload, configured: "Host") -> bool:
        """Whether the payload shows that it comes from this host, whatever `--host` says."""
        return False

    def yields_to_own_hooks(self) -> bool:
        """Whether to keep silent in another host's hook, where this host's own is set up too."""
        return False

    def kind_of(self, payload: Payload) -> EventKind | None:
        """Return what the payload's event means, or None if it is of no use."""
        return (_KINDS | dict(self.own_events)).get(first_text(payload, self.event_keys).lower())

    def tool(self, payload: Payload) -> str:
        """Return the name of the payload's tool."""
        return first_text(payload, self.tool_keys)

    def folder(self, payload: Payload) -> str:
        """Return the folder that the tool's relative paths start from."""
        return first_text(payload, ("cwd",)) or self.project() or os.getcwd()

    def project(self) -> str | None:
        """Return the folder in which the conversation started, where the host tells."""
        return os.environ.get("CLAUDE_PROJECT_DIR")

    def open_folders(self, payload: Payload) -> list[str]:
        """Return all the folders that an event concerns."""
        return [self.folder(payload)]

    def context_percent(self, payload: Payload) -> float:
        """Return how full the context is, or 0 where the host does not tell."""
        return 0

    def conversation(self, payload: Payload) -> str:
        """Return the id of the event's conversation. What a subagent does belongs to the one that started it."""
        return first_text(payload, self.conversation_keys)

    def is_subagents(self, payload: Payload) -> bool:
        """Whether the payload says that the event is a subagent's."""
        return bool(payload.get("agent_id"))

    def request(self, prompt: str) -> str:
        """Return the user's own words in a prompt."""
        return users_words(prompt)

    def attached_files(self, words: str) -> list[str]:
        """Return the paths that the user's words attach with an `@`. One that has a space is quoted or escaped."""
        mentions = re.findall(r'(?<![^\s(`])@(?:"([^"\n]{1,500})"|((?:\\ |[^\s#`]){1,500}))', words)
        return [quoted or re.sub(r"(?:\W|:[\d-]+)+\Z", "", bare).replace("\\ ", " ") for quoted, bare in mentions]

    def decisions(self, call: ToolCall, result: object) -> list[Entry]:
        """Return the user's answers, or the plan that they approved, if the tool asked for that."""
        return []

    def message(self, payload: Payload) -> str:
        """Return the agent's last message of a turn."""
        return first_text(payload, self.message_keys)

    def todos(self, call: ToolCall, result: object, known: Callable[[], Todos]) -> Todos | None:
        """Return what a tool call did to the to-do list. `known` gives the list so far."""
        listed = first_value(call.input, ("todos", "plan", "todoList"))
        if call.tool.lower() not in self.todo_tools or not isinstance(listed, list):
            return None
        items = []
        for number, item in enumerate(map(as_object, listed)):
            text = first_text(item, ("content", "title", "step", "description"))
            items.append((str(item.get("id", number)), text, first_text(item, ("status",))))
        return Todos(items, is_whole=call.input.get("merge") is not True)

    def output(self, payload: Payload) -> str:
        """Return what the tool printed."""
        result = first_value(payload, self.result_keys)
        return result if isinstance(result, str) else "\n".join(texts_at(as_object(result), self.output_keys))

    def command_result(self, payload: Payload) -> CommandResult:
        """Return how the payload's shell command ended."""
        output = self.output(payload)
        code = re.match(r"(?i)[^\n]{0,40}?\bexit(?:ed with)? code:? (-?\d{1,10})\b", output)
        return CommandResult(int(code[1]) if code else None, output)

    def was_denied(self, payload: Payload) -> bool | None:
        """Whether a tool that failed was not allowed to run, or None if the host does not tell."""
        return None

    def subagent_run(self, result: object) -> Payload | None:
        """Return the figures in a subagent tool's result, or None if the subagent has only been started."""
        return None

    def finished_job(self, payload: Payload) -> CommandResult | None:
        """Return the result of a command that an earlier tool call left running."""
        return None

    def reply(self, event_name: str, text: str) -> Payload | None:
        """Return the answer that adds text to the model's context. It never holds a decision."""
        return {"hookSpecificOutput": {"hookEventName": event_name, "additionalContext": text}} if text else None
