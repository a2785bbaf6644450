"""A writer for each store, and for each of its versions."""

from tests.transcripts.writers import claude, codex, copilot, cursor, gemini, opencode, vscode

WRITERS = [each for module in (claude, codex, copilot, vscode, cursor, gemini, opencode) for each in module.WRITERS]
