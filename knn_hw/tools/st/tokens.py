"""Structured Text as a stream of tokens."""

import re
from typing import NoReturn

from ...errors import BuildError

_TOKEN = re.compile(
    r"""(?:\s|\(\*(?:(?!\(\*).)*?\*\))*
    (?:(?P<time>T\#\d+(?:\.\d+)?ms)
      |(?P<real>\d+\.\d+(?:E[-+]?\d+)?)
      |(?P<integer>\d+)
      |(?P<name>[A-Z](?:_?[A-Z0-9])*)
      |(?P<string>'(?:[ -\#%&(-~]|\$[0-9A-F]{2})*')
      |(?P<symbol>:=|\.\.|<=|>=|<>|[-+*<>=:;,.()\[\]])
      |(?P<end>\Z)
      |(?P<stray>.))""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE | re.ASCII,
)


class Tokens:
    """`kind` and `text` are those of the next token. Names ignore case, and come in upper case."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._matches = _TOKEN.finditer(source)
        self.kind = self.text = ""
        self.take()

    def take(self, kind: str | None = None) -> str:
        if self.kind == "end" or kind not in (None, self.kind):
            self.fail(f"expected a {kind or 'token'}, not {self.text or 'the end'}")
        taken, self._match = self.text, next(self._matches)
        self.kind = str(self._match.lastgroup)
        text = self._match[self.kind]
        self.text = text if self.kind == "string" else text.upper()
        return taken

    def accept(self, text: str) -> bool:
        found = self.text == text
        if found:
            self.take()
        return found

    def expect(self, *texts: str) -> None:
        for text in texts:
            if not self.accept(text):
                self.fail(f"expected {text}, not {self.text or 'the end'}")

    def fail(self, message: str) -> NoReturn:
        line = self._source.count("\n", 0, self._match.end()) + 1
        raise BuildError(f"Structured Text, line {line}: {message}")
