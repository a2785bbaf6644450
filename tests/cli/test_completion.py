import shutil
import subprocess

import pytest

from tests.project import posix_only

ASKING = {
    "bash": 'eval "$(checkpoint completion bash)"; COMP_LINE="{line}" COMP_POINT={end} COMP_TYPE=9; '
    '_python_argcomplete checkpoint 2>/dev/null; echo "${{COMPREPLY[@]}}"',
    "fish": 'checkpoint completion fish | source; complete -C "{line}"',
    "pwsh": "checkpoint completion powershell | Out-String | Invoke-Expression; "
    '(TabExpansion2 "{line}" {end}).CompletionMatches.CompletionText',
}


@posix_only
@pytest.mark.parametrize("shell", ASKING)
@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("refr", "refresh"),
        ("list --format j", "json"),
        ("restore ref", "refund-rounding"),
        ("check src/b", "src/billing.py"),
    ],
)
def test_a_shell_completes_commands_choices_names_and_files(folder, shell, typed, offered):
    if not shutil.which(shell):
        pytest.skip(f"needs {shell}")
    folder.save()
    line = f"checkpoint {typed}"
    command = [shell, "-c", ASKING[shell].format(line=line, end=len(line))]
    answer = subprocess.run(command, cwd=folder.root, capture_output=True, encoding="utf-8", check=True).stdout
    assert answer.split()[0].strip("'") == offered
