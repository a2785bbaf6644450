"""Extracting every kind of claim from a note."""

from ...note.model import Checkpoint
from .commands import MOST_COMMANDS, command_claims
from .git_states import MOST_GIT_STATES, git_state_claims
from .model import Claim, Claims
from .steps import MOST_STEPS, step_claims
from .symbols import MOST_SYMBOLS, symbol_claims


def extract_claims(checkpoint: Checkpoint) -> Claims:
    """Return the note's claims, up to the limit of each kind."""
    if checkpoint.is_instructions:
        return Claims(commands=tuple(command_claims(checkpoint)), symbols=tuple(symbol_claims(checkpoint)))
    branch, parent = checkpoint.branch, checkpoint.header.parent
    return Claims(
        branch=(Claim(checkpoint.branch_span or checkpoint.title, branch),) if branch else (),
        parent=(Claim(checkpoint.title, parent),) if parent else (),
        steps=tuple(step_claims(checkpoint)),
        git_states=tuple(git_state_claims(checkpoint)),
        commands=tuple(command_claims(checkpoint)),
        symbols=tuple(symbol_claims(checkpoint)),
    )


def has_reached_a_limit(claims: Claims) -> bool:
    """Whether the note may have more claims than were extracted."""
    return (
        len(claims.steps) >= MOST_STEPS
        or len(claims.git_states) >= MOST_GIT_STATES
        or len(claims.commands) >= MOST_COMMANDS
        or len(claims.symbols) >= MOST_SYMBOLS
    )
