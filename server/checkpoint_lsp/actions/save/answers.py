"""The questions that one save puts to the user. The save is run again after each answer."""

from dataclasses import dataclass, field

from ...errors import NeedsConsent


class NeedsChoice(NeedsConsent):
    """A question that may have several answers. `answer` is the first of them."""

    def __init__(self, question: str, answers: list[str]) -> None:
        super().__init__(question, answers[0])
        self.answers = answers


@dataclass
class Answers:
    """What the user has answered so far. With `force`, every question gets its first answer."""

    force: bool = False
    given: dict[str, str] = field(default_factory=dict)
    """By the question's words, so that a question is asked again if what it quotes has changed."""

    def choose(self, question: str, *answers: str) -> str:
        """Return the user's answer. Raises NeedsChoice if there is none yet."""
        if self.force:
            return answers[0]
        if question not in self.given:
            raise NeedsChoice(question, list(answers))
        return self.given[question]
