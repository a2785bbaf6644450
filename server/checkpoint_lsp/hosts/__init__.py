"""The agent hosts, one module for each. Hooks load them on every tool call, so they import almost nothing."""

from .base import Host
from .claude import Claude
from .codex import Codex
from .copilot import Copilot
from .cursor import Cursor
from .gemini import Gemini
from .openclaw import OpenClaw
from .opencode import OpenCode
from .payload import Payload

HOSTS: dict[str, Host] = {
    host.name: host for host in (Claude(), Cursor(), Copilot(), Codex(), Gemini(), OpenCode(), OpenClaw())
}


def caller(configured: Host, payload: Payload) -> Host:
    """Return the host that sent a payload. Some also run the hooks that were set up for another."""
    return next((host for host in HOSTS.values() if host.has_sent(payload, configured)), configured)
