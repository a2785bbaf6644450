"""Splitting a line of sh or PowerShell into simple commands, with quotes, comments and here-documents resolved.

Hooks load this on most tool calls, so it compiles no pattern.
"""

SUBSTITUTED = "$"
"""Stands for a command's output in a word of another, and for the operator after such a command."""
DEEPEST = 10
"""Of commands inside commands. What lies deeper is plain text."""

_OPERATORS = ("&&", "||", "|&", ";", "|", "&", "\n", "(", ")")
_REDIRECTIONS = ("<<<", "<<-", "<<", "&>>", "&>", ">>", ">|", ">&", "<&", ">", "<")
_SUBSTITUTIONS = ("$(", "<(", ">(")
_SPACES = (" ", "\t", "\r", "\\\n", "`\n", "\\\r\n", "`\r\n")
_WORD_ENDS = " \t\r\n;|&()<>"
_SPECIAL = frozenset(_WORD_ENDS + "'\"\\`$=@")
_SPECIAL_IN_QUOTES = frozenset("'\"\\`$")
_NO_FILES = ("", "/dev/null", "/dev/stdout", "/dev/stderr", "$null", "nul")
_LITERALS = {"$((": "))", "=(": ")", "@'\n": "\n'@", '@"\n': '\n"@', "@'\r\n": "\n'@", '@"\r\n': '\n"@'}
"""Arithmetic, arrays and PowerShell's here-strings, each with its end."""


class SimpleCommand:
    """Words and redirections, up to the next operator."""

    def __init__(self) -> None:
        self.words, self.outputs = list[str](), list[str]()
        self.stdin = self.then = ""


class Scanner:
    """Reads any text. A quote that is never closed is a plain character, unless the text has been cut short."""

    def __init__(self, text: str, depth: int = 0, *, is_cut: bool = False) -> None:
        self._text, self._at, self._depth, self._is_cut = text, 0, depth, is_cut
        self._found = list[SimpleCommand]()

    def commands(self) -> list[SimpleCommand]:
        """Return the commands in the order in which they start to run."""
        self._read_commands()
        return self._found

    def _read_commands(self, *, in_brackets: bool = False) -> None:
        command, brackets = SimpleCommand(), 0
        while self._at < len(self._text):
            char = self._text[self._at]
            if char == " ":
                self._at += 1
            elif char.isalpha() or char in "-./'\"" or self._text.startswith(_SUBSTITUTIONS, self._at):
                command.words.append(self._word())
            elif self._take(_SPACES):
                continue
            elif char == "#":
                self._at = self._end_of("\n")
            elif redirection := self._redirection():
                self._redirect(command, redirection)
            elif operator := self._take(_OPERATORS):
                brackets += (operator == "(") - (operator == ")")
                if in_brackets and brackets < 0:
                    break
                self._add(command, operator)
                command = SimpleCommand()
            else:
                command.words.append(self._word())
        self._add(command, "")

    def _add(self, command: SimpleCommand, operator: str) -> None:
        """Finish a command. What follows a closing bracket belongs to the last command before it."""
        command.then = operator
        if not command.words and self._found and self._found[-1].then == ")":
            self._found[-1].outputs += command.outputs
            self._found[-1].then = operator
        elif command.words or command.outputs:
            self._found.append(command)

    def _redirection(self) -> str:
        """Take a redirection's operator, with the number of its stream."""
        start = self._at
        self._at += self._text[start] in "0123456789*"
        if not (operator := self._take(_REDIRECTIONS)):
            self._at = start
        return operator

    def _redirect(self, command: SimpleCommand, operator: str) -> None:
        while self._take(_SPACES):
            pass
        target = self._word()
        is_stream = operator == ">&" and (target.isdigit() or target == "-")
        if operator.startswith("<<"):
            command.stdin = target if operator == "<<<" else self._cut_here_document(target)
        elif ">" in operator and not is_stream and target.lower() not in _NO_FILES:
            command.outputs.append(target)

    def _cut_here_document(self, end: str) -> str:
        """Remove a here-document from the lines that follow, and return it."""
        start = self._end_of("\n") + 1
        lines = self._text[start:].split("\n")
        count = next((at for at, line in enumerate(lines) if line.strip() == end), len(lines))
        self._text = self._text[:start] + "\n".join(lines[count + 1 :])
        return "\n".join(lines[:count])

    def _word(self) -> str:
        """Take one word, and return it without its quotes."""
        word, quote = "", ""
        while char := self._text[self._at : self._at + 1]:
            if char not in (ends := _SPECIAL_IN_QUOTES if quote else _SPECIAL):
                word += self._up_to(ends)
            elif quote != "'" and char in "$`<>=@" and (special := self._substitution(quote) or self._literal(quote)):
                word += special
            elif not quote and char in _WORD_ENDS:
                break
            elif char == "\\":
                word += self._escaped(quote)
            elif not quote and self._take(("$'",)):
                quote = "'"
            else:
                self._at += 1
                if char == quote:
                    quote = ""
                elif quote or char not in "'\"" or not (self._is_cut or char in self._text[self._at :]):
                    word += char
                elif char == "'":
                    word += self._until("'")
                else:
                    quote = char
        return word

    def _escaped(self, quote: str) -> str:
        """Take a backslash and what it escapes. Before an ordinary character it is part of a Windows path."""
        pair = self._text[self._at : self._at + 2]
        if pair[1:] == quote == '"' and quote not in self._text[self._at + 2 :] and not self._is_cut:
            pair = pair[0]  # PowerShell's "C:\folder\"
        self._at += len(pair)
        if pair[1:] == "\n":
            return ""
        return pair[-1] if pair[-1] in f"$`{quote}" + ("" if quote else f"'\"#{_WORD_ENDS}") else pair

    def _literal(self, quote: str) -> str:
        opening = self._take(("$((",) if quote else tuple(_LITERALS))
        return opening and opening + self._until(_LITERALS[opening])

    def _substitution(self, quote: str) -> str:
        """Take a command inside a word, if one starts here, and return the sign that stands for its output."""
        start, count = self._at, len(self._found)
        if self._depth >= DEEPEST or self._text.startswith("$((", start):
            return ""
        if self._text[start] == "`" and "`" in self._text[start + 1 :]:
            self._at += 1
            self._found += Scanner(self._until("`"), self._depth + 1).commands()
        elif self._take(("$(",) if quote else _SUBSTITUTIONS):
            self._depth += 1
            self._read_commands(in_brackets=True)
            self._depth -= 1
        for command in self._found[count:]:
            command.then = SUBSTITUTED
        return SUBSTITUTED if self._at > start else ""

    def _take(self, choices: tuple[str, ...]) -> str:
        """Take the first of these that stands here, if one does."""
        if not self._text.startswith(choices, self._at):
            return ""
        found = next(each for each in choices if self._text.startswith(each, self._at))
        self._at += len(found)
        return found

    def _up_to(self, ends: frozenset[str]) -> str:
        """Take the text before the first of these characters."""
        text, start, stop = self._text, self._at, self._at
        while stop < len(text) and text[stop] not in ends:
            stop += 1
        self._at = stop
        return text[start:stop]

    def _until(self, end: str) -> str:
        """Take the text up to and with `end`, and return it without that."""
        start, stop = self._at, self._end_of(end)
        self._at = stop + len(end)
        return self._text[start:stop]

    def _end_of(self, end: str) -> int:
        found = self._text.find(end, self._at)
        return found if found >= 0 else len(self._text)
