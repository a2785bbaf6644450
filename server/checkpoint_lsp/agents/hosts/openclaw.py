"""OpenClaw, which gets only the skill."""

from .base import Files, Host


class OpenClaw(Host):
    name, title = "openclaw", "OpenClaw"
    signs = ("SOUL.md", ".openclaw")
    in_project = Files(texts=(("skills/checkpoint/SKILL.md", "skill.md"),))
    for_user = Files(texts=((".openclaw/skills/checkpoint/SKILL.md", "skill.md"),))
    home, home_variable = ".openclaw", "OPENCLAW_STATE_DIR"
