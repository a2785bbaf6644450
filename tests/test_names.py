"""Names that stand both in an enum and in a schema."""

from checkpoint_lsp.conversations.triggers import Trigger
from checkpoint_lsp.note.roles import Role
from checkpoint_lsp.text import resources


def test_the_triggers_are_those_of_the_config():
    triggers = resources.load("config.schema")["properties"]["autosave"]["properties"]["triggers"]
    assert set(triggers["items"]["enum"]) == set(Trigger)


def test_every_role_has_names():
    assert set(resources.load("sections")["names"]) == set(Role)
