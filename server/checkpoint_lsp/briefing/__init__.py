"""The briefing, and the other texts about a checked checkpoint. Pure.

Actions gather the facts (`model`). `build` turns them into typed `parts`, which `text_printer` prints for an agent and
`page` prints for the editor. The other texts, such as a diff or a save's confirmation, are plain strings.
"""
