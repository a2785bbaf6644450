"""Finding the failures in a run's output: the line that names each one, and the lines with its error."""

from ..text.lazy_regex import lazy_pattern
from .run_summaries import FAILED_TASK

_READ = 400
"""The characters of a line that decide what it is."""
_MOST_ERRORS = 6
_NEAR = 10
"""The lines between an error and a line of its diff."""

_NAMES = {
    "pytest": r"(?:FAILED|ERROR) (?=\S+(?:::|\.py\b))(?P<pytest>.+?)(?: - |$)",
    "unittest": r"(?:FAIL|ERROR): (?P<unittest>\S+ \(.+)",
    "go": r"--- FAIL: (?P<go>\S+)",
    "bun": r"\(fail\) (?P<bun>.+)",
    "jest": r"● (?!Console$)(?P<jest>.+)",
    "vitest": r"FAIL +(?P<vitest>\S.* (?:>|\[) .+)",
    "nextest": r"(?:FAIL|TIMEOUT|SIG[A-Z]+) \[[ >\d.]+s\] .*?(?P<nextest>\S+)$",
    "cargo": r"test (?P<cargo>.+) \.\.\. FAILED",
    "rspec": r"rspec \S+ # (?P<rspec>.+)",
    "numbered": r"\d+\) (?!Failure:$|Error:$)(?P<numbered>.+)",  # mocha, playwright, rspec, phpunit, mix
    "minitest": r"(?P<minitest>[A-Z][\w:]*#test_.+?)(?: \[.+\])?:$",
    "tap": r"not ok \d+ (?!.*# TODO)(?:- )?(?P<tap>.+)",
    "maven": r"\[ERROR\] {2,}(?P<maven>[\w.$]+)\S*:\d+\b",
    "surefire": r"\[ERROR\] (?!Tests run)(?P<surefire>[\w.$]+).* <<< ",
    "dotnet": r"Failed (?P<dotnet>\S.*) \[[^]]+s\]$",
    "xctest": r"Test Case '(?P<xctest>.+)' failed",
    "ctest": r"\d+ - (?P<ctest>.+) \((?:Failed|Timeout|SEGFAULT|Not Run|\w+ aborted)\)",
    "ctest_line": r"\d+/\d+ Test +#\d+: (?P<ctest_line>\S+) .*\*\*\*(?!Skipped)",
    "gtest": r"\[  FAILED  \] (?P<gtest>\w+[./][^\s,]+)",
    "marked": r"[✕✖✗×✘⨯] +(?!failing tests:|\d+ problems?|Test run )(?:\d+ +(?=\[))?(?P<marked>.+)",
    "gradle": r"(?!> Task|BUILD)(?P<gradle>\S+(?: > .+|::.+)) (?:FAILED|ERROR)(?: +\[ *\d+%\])?$",  # and pytest -v
    "heading": r"_+ (?:ERROR (?:at \w+ of|collecting) )?(?P<heading>[^_ ].*) _+$",
    "stdout": r"---- (?P<stdout>.+) stdout ----",
}
"""The lines that name a failing test. Where a test is named in several of these forms, the earliest form is quoted."""
_OTHERS = {
    "start": r"=== (?:RUN|CONT|NAME) +(?P<start>\S+)|Start +\d+: ",
    "passed": r"(?P<passed>[✓✔√]|\(pass\)|--- (?:PASS|SKIP)|PASS\b|ok\b|● Console|-+ Captured |=+ warnings summary)",
    "task": rf"(?P<task>{FAILED_TASK}|error: (?:could not compile|test failed)|\[ERROR\] Failed to execute goal)",
    "summary": r"(?P<summary>(?:=+ |\[ERROR\] |Tests?:? +|Summary .*?|test result: FAILED.*?|Found |✖ |Failed! .*?)?"
    r"(?:(?:\d+ [a-z]+, )*[1-9]\d* (?:failed|failing|fail|failures?|errors?|problems?)\b|"
    r"Tests run: .*(?:Failures|Errors): [1-9](?!.*<<<)|Failed: +[1-9])|Tests: \d+, Assert|FAILED \(\w+=|"
    r"[ℹ#] fail [1-9]|\d+% tests passed, [1-9]|\d+ tests? completed, |"
    r"Executed \d+ tests?, with [1-9]|FAIL\t|✘ Test run )",
    "compiler": r"(?P<compiler>(?:\[ERROR\] |e: )\S+\.\w+:\[?\d|error\[\w+\]: |\d+:\d+ +error |[A-Z]{1,4}\d{3,4} \S|"
    r"[^\s:(]*+(?::[\\/][^\s:(]++)?(?:(?::\d+){1,2}:? (?:- )?(?:fatal )?error\b|\(\d+,\d+\): error |"
    r"(?<=\.go):\d+:\d+: |:\d+:\d+: [A-Z]+\d+ ))",
    "place": r"(?P<place>--> |File \".+\", line \d|\S+\.(?:py|php|exs):\d+(?:: \w+)?$|Error Trace:|location: |"
    r"(?:at |❯ |# \.?/|# \(in test file )(?!.*(?:node_modules|node:|<anonymous>\)|/rustc/|org\.junit|java\.base))"
    r".*[:e] ?\d+)",
    "error": r"(?P<error>E {2,}\S|(?:Caused by: |Uncaught |Exception in thread \S+ |\*\* \()?[\w.:$]*"
    r"(?:Error|Exception)(?: \[\w+\])?(?:[:)]|$| at )|(?i:error|fatal|panic|fatal error)(?::| TS\d)|"
    r"(?i:expected|received|actual|got|left|right)\b[\w ]{0,20}:|[Ee]xpected |expect\(|[Aa]ssert(?:ion |\.)|"
    r"Failure/Error:|Failed asserting|Error Message:|Messages:|thread '.* panicked|\S+_test\.go:\d+: |"
    r"# +`.*' failed|Cannot find |thrown: |\| +(?:-+ +)?\^+ \w|(?:have|want) \(|"
    r".*(?:command not found|: not found$|is not recognized as|undefined reference to|No such file or directory))",
    "difference": r"(?P<difference>[-+] (?!Expected|Received|expected|actual) *\S)",
}
_LINE = lazy_pattern("|".join([*_NAMES.values(), *_OTHERS.values()]))
_RANKS = {form: rank for rank, form in enumerate(_NAMES)}
_DECORATION = lazy_pattern(r"(?: [(\[]?[\d.]+ ?m?s[)\]]?| \(FAILED - \d+\)|:)$")
_NOISE = lazy_pattern(
    r"[\W_]*$|[.FEsx]+(?: +\[ *\d+%\])?$|.*\d%\]?(?:$|\|)|at .*:\d|\^|\d* *\||(?:Compiling|Downloading|Downloaded) |"
    r"(?:npm (?:warn|notice|WARN)|Shell cwd was reset|\S*make\S*: (?:Leaving|Entering)|note: run with|Node\.js v\d)|"
    r"(?:duration_ms|type): "
)


class Failure:
    """A failing test or a compiler's error, as numbers of lines."""

    def __init__(self) -> None:
        self.names, self.errors, self.places = list[int](), list[int](), list[int]()
        self.rank = len(_RANKS)


class FailureLines:
    """Sorts the lines of an output."""

    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._by_name = dict[str, Failure]()
        self.loose = self._current = Failure()
        """The errors that belong to no test."""
        self.summaries, self.task_errors = list[int](), list[int]()
        self._wants_next, self._file = False, 0
        for at, line in enumerate(lines):
            if text := line[:_READ].strip():
                self._read(at, text)
                self._file = self._file if line[0].isspace() else at

    @property
    def failures(self) -> list[Failure]:
        return sorted((each for each in self._by_name.values() if each.names), key=lambda each: each.names[0])

    def _read(self, at: int, text: str) -> None:
        found = _LINE.match(text)
        wants_next, self._wants_next = self._wants_next, False
        if found is None:
            if wants_next and is_noise(text):
                self._wants_next = True
            elif wants_next:
                self._add_error(at, text)
        elif (kind := found.lastgroup or "passed") in _RANKS:
            self._add_name(at, kind, found[kind])
        else:
            self._read_other(at, text, kind, found[kind], wants_next=wants_next)

    def _read_other(self, at: int, text: str, kind: str, name: str, *, wants_next: bool) -> None:
        if kind == "start":
            self._current = self._by_name.setdefault(_short_name(name), Failure())
        elif kind == "compiler":
            self._current = self._by_name.setdefault(text, Failure())
            self._current.names = self._current.names or [at]
            if text[0].isdigit():  # eslint names the file once, above its errors
                self._current.places.append(self._file)
        elif kind == "place":
            self._current.places.append(at)
            self._wants_next = wants_next and not text.startswith("File ")
        elif kind == "error":
            self._add_error(at, text)
        elif kind == "difference":
            if self._current.errors and at - self._current.errors[-1] <= _NEAR:
                self._add_error(at, text)
        else:
            self._current = self.loose
            if kind != "passed":
                (self.summaries if kind == "summary" else self.task_errors).append(at)

    def _add_name(self, at: int, form: str, name: str) -> None:
        failure, rank = self._by_name.setdefault(_short_name(name), Failure()), _RANKS[form]
        if rank < failure.rank:
            failure.names, failure.rank = [at], rank
        elif rank == failure.rank and form not in ("marked", "gtest", "bun"):  # these list each test twice
            failure.names.append(at)
        if form == "bun":  # which prints the error first
            starts = [at for at in self.loose.errors if self._lines[at].startswith("error")]
            failure.errors += [at for at in self.loose.errors if at >= max(starts[-1:], default=0)]
            self.loose.errors, self._current = [], self.loose
        else:
            self._current = failure
            self._wants_next = form in ("jest", "numbered", "minitest", "stdout", "ctest_line", "surefire")

    def _add_error(self, at: int, text: str) -> None:
        if self._current is self.loose or len(self._current.errors) < _MOST_ERRORS:
            self._current.errors.append(at)
            self._wants_next = text.endswith((":", "|-"))


def is_noise(text: str) -> bool:
    """Whether a stripped line only shows progress, a rule or a stack frame."""
    return _NOISE.match(text[:_READ]) is not None


def _short_name(name: str) -> str:
    """Return a test's name without its file, its suite and its time, which is the same in each form."""
    name = _DECORATION.sub("", name.rstrip("─ "))
    for separator in ("::", " › ", " > "):
        name = name.rpartition(separator)[2]
    return name if " " in name or name.endswith(".py") else name.rpartition(".")[2] if "/" not in name else name
