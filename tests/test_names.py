"""Names that stand both in an enum and in a schema."""

from checkpoint_lsp.actions.triggers import Trigger
from checkpoint_lsp.document import data
from checkpoint_lsp.document.roles import Role


def test_the_triggers_are_those_of_the_config():
    triggers = data.load("config.schema")["properties"]["autosave"]["properties"]["triggers"]
    assert set(triggers["items"]["enum"]) == set(Trigger)


def test_every_role_has_names():
    assert set(data.load("sections")["names"]) == set(Role)
