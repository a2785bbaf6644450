"""Validate, save and restore the checkpoints that coding agents resume from.

Only the names in `__all__` are public. They load on first use, because hooks import this package on every event.
"""

__version__ = "0.2.0"
__all__ = ["CheckpointError", "__version__", "check", "restore", "save"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .api import CheckpointError, check, restore, save


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from . import api

    return getattr(api, name)
