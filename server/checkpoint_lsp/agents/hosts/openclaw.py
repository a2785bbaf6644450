"""OpenClaw, which gets only the skill."""

from .base import Host


class OpenClaw(Host):
    name = "openclaw"
    signs = ("SOUL.md", ".openclaw")
    texts = (("skills/checkpoint/SKILL.md", "skill.md"),)
