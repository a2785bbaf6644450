"""What a call runs in a container or on another machine. Hooks load this on most tool calls."""

from collections.abc import Sequence

from .shell import Call, calls_in, calls_of, operands, word_set

_WITH_TARGET = word_set("docker docker-compose podman podman-compose nerdctl kubectl oc")
_WITHOUT_TARGET = word_set("heroku devcontainer ddev")
_SWITCHES = word_set(
    "-d -i -t -T -P -q --rm --detach --tty --no-TTY --no-tty --interactive --stdin --no-deps --init --privileged "
    "--build --quiet --quiet-pull --service-ports --use-aliases --remove-orphans --read-only"
)
_SSH_SWITCHES = word_set("-4 -6 -A -a -C -f -n -q -T -t -v -X -x -Y")


class RemoteCommand:
    """A host, container or service, and the programs that are run there."""

    def __init__(self, target: str = "", calls: Sequence[Call] = (), *, is_detached: bool = False) -> None:
        self.target, self.calls, self.is_detached = target, calls, is_detached


def remote_command(call: Call) -> RemoteCommand:
    """Return what a call runs elsewhere. It has no target and no calls if the call is of another kind."""
    program, arguments = call.words[0], call.words[1:]
    if program == "ssh":
        return _by_ssh(call)
    if program not in _WITH_TARGET and program not in _WITHOUT_TARGET:
        return RemoteCommand()
    places = list(operands(arguments, _SWITCHES))
    verb = next((at for at, place in enumerate(places[:2]) if arguments[place] in ("exec", "run")), len(places))
    if not (places := places[verb + 1 :]):
        return RemoteCommand()
    target = arguments[places.pop(0)] if program in _WITH_TARGET else program
    start = places[0] if places else len(arguments)
    is_detached = not {"-d", "--detach"}.isdisjoint(arguments[:start])
    return RemoteCommand(target, _with_input(calls_of(arguments[start:]), call), is_detached=is_detached)


def _by_ssh(call: Call) -> RemoteCommand:
    arguments = call.words[1:]
    if not (places := list(operands(arguments, _SSH_SWITCHES))):
        return RemoteCommand()
    calls = _with_input(calls_in(" ".join(arguments[places[1] :])), call) if places[1:] else calls_in(call.stdin)
    return RemoteCommand(arguments[places[0]], calls, is_detached="-f" in arguments[: places[0]])


def _with_input(calls: Sequence[Call], outer: Call) -> list[Call]:
    return [each._replace(stdin=each.stdin or outer.stdin) for each in calls]
