"""OpenClaw, which gets only the skill."""

import os

from .base import Host, HostFiles


class OpenClaw(Host):
    name, title = "openclaw", "OpenClaw"
    markers = ("SOUL.md", ".openclaw")
    in_project = HostFiles(texts=(("skills/checkpoint/SKILL.md", "skill.md"),))
    for_user = HostFiles(texts=((".openclaw/skills/checkpoint/SKILL.md", "skill.md"),))
    home = ".openclaw"

    def user_file(self, path: str) -> str:
        """Return a path in its state folder. One variable names that, and two others move or rename the default."""
        moved, state, profile = (
            os.environ.get(f"OPENCLAW_{name}", "").strip() for name in ("HOME", "STATE_DIR", "PROFILE")
        )
        home = os.path.expanduser(moved or "~")
        default = "~/.openclaw" + ("" if profile.lower() in ("", "default") else f"-{profile}")
        folder = state or default
        return os.path.abspath((home + folder[1:] if folder.startswith("~") else folder) + path.removeprefix(self.home))
