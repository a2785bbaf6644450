"""Failures that the user can fix. Front ends show the message, never a traceback."""


class CheckpointError(Exception):
    """The request was understood but could not be carried out.

    As with a `notices.Message`, an editor shows `text`, and `str(error)` adds the hint for the command line.
    A subclass whose words differ by more than a hint sets `text` itself.
    """

    exit_code = 1

    def __init__(self, text: str, hint: str = "") -> None:
        super().__init__(f"{text} {hint}" if hint else text)
        self.text = text


class UsageError(CheckpointError):
    """The request or the configuration is wrong."""

    exit_code = 2


class Unreadable(CheckpointError):
    """The message is the reason, such as "it is not a regular file"."""


class UnsavedChanges(CheckpointError):
    def __init__(self, path: str) -> None:
        super().__init__(f"{path} has unsaved changes in the editor. Save or revert them first.")


class ChangedMeanwhile(CheckpointError):
    def __init__(self, path: str) -> None:
        super().__init__(f"{path} changed while it was being edited. Try again.")


class NeedsConsent(CheckpointError):
    """The message is a question for the user, and `answer` is the word that agrees to it."""

    def __init__(self, question: str, answer: str) -> None:
        super().__init__(question)
        self.answer = answer


def describe(error: Exception) -> str:
    """Return one line that names the cause."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}: {error.filename}" if error.filename else error.strerror
    return str(error) if isinstance(error, CheckpointError) else f"{type(error).__name__}: {error}"


def describe_for_editor(error: Exception) -> str:
    """Return the cause without its hint for the command line."""
    return error.text if isinstance(error, CheckpointError) else describe(error)
