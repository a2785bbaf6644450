"""The agent hosts, a package for each. Hooks load them on every call, without the readers, so they import little."""

from .base import Host, Launcher
from .claude import Claude
from .codex import Codex
from .copilot import VS_CODE, Copilot
from .cursor import Cursor
from .gemini import Gemini
from .openclaw import OpenClaw
from .opencode import OpenCode
from .payload import Payload

HOSTS: dict[str, Host] = {
    host.name: host for host in (Claude(), Cursor(), Copilot(), Codex(), Gemini(), OpenCode(), OpenClaw())
}
LAUNCHERS: dict[str, Launcher] = {name: host.launcher for name, host in HOSTS.items() if host.launcher}
LAUNCHERS["vscode"] = VS_CODE


def caller(configured: Host, payload: Payload) -> Host:
    """Return the host that sent a payload. Some also run the hooks that were set up for another."""
    return next((host for host in HOSTS.values() if host.has_sent(payload, configured)), configured)
