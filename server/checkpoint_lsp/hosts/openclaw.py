"""OpenClaw, which gets only the skill."""

from .base import Host, HostFiles


class OpenClaw(Host):
    name, title = "openclaw", "OpenClaw"
    markers = ("SOUL.md", ".openclaw")
    in_project = HostFiles(texts=(("skills/checkpoint/SKILL.md", "skill.md"),))
    for_user = HostFiles(texts=((".openclaw/skills/checkpoint/SKILL.md", "skill.md"),))
    home, home_variable = ".openclaw", "OPENCLAW_STATE_DIR"
