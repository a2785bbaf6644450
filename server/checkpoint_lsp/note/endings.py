"""The endings that a note's file name can have, in any case. Hooks load this, so it imports nothing."""

MARKDOWN_ENDINGS = (".md", ".markdown", ".mdx")
PROSE_ENDINGS = (*MARKDOWN_ENDINGS, ".txt")
DATA_ENDINGS = (".yaml", ".yml", ".json")
NOTE_ENDINGS = (*PROSE_ENDINGS, *DATA_ENDINGS)


def has_note_ending(path: str) -> bool:
    """Whether the file is of a type that notes have."""
    return path.lower().endswith(NOTE_ENDINGS)


def is_markdown_file(path: str) -> bool:
    """Whether the file is Markdown."""
    return path.lower().endswith(MARKDOWN_ENDINGS)


def is_prose_file(path: str) -> bool:
    """Whether the file is Markdown or plain text."""
    return path.lower().endswith(PROSE_ENDINGS)


def is_data_file(path: str) -> bool:
    """Whether the file is YAML or JSON."""
    return path.lower().endswith(DATA_ENDINGS)


def without_markdown_ending(name: str) -> str:
    """Return a checkpoint's name, for one that was typed as its file's name."""
    return name.rpartition(".")[0] if is_markdown_file(name) else name
