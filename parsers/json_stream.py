"""JSON of any size as a stream of records: the items of an array, JSON lines, or one document."""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from parsers import limits
from parsers.errors import ParseError
from parsers.origin import Origin

_CHUNK = 1 << 20
_LONGEST_TOKEN = 16  # an error this near the buffer's end may be a number, a keyword or an escape cut in two
_decode = json.JSONDecoder(strict=False).raw_decode
_GAP = re.compile(r"[\s,\ufeff\x00]*+")
_SCALAR = r'(?:"(?:[^"\\]|\\.){0,500}+"|[\w.+-]{1,40}+)'
# An object around the array of conversations. ShareGPT has the same key, but for one conversation's messages.
_WRAPPER = re.compile(
    rf'\{{(?:\s*+"\w++"\s*+:\s*+{_SCALAR}\s*+,)*+\s*+"(?:conversations|chats|data|items)"\s*+:\s*+\['
    r'(?!\s*+\{\s*+"(?:from|value|role|content)")'
)
_OPENING_KEYS = re.compile(rf'\{{\s*+("\w{{1,60}}")\s*+:(?:\s*+{_SCALAR}\s*+,\s*+("\w{{1,60}}"))?')
_IN_STRING = re.compile(r'(?:[^"\\]++|\\.)*+', re.DOTALL)
_BETWEEN_BRACKETS = re.compile(rf'(?:[^"\[\]{{}}]++|"{_IN_STRING.pattern}")*+', re.DOTALL)
_TITLE = re.compile(r'"(?:title|name)"\s*+:\s*+"([^"\\\x00-\x1f\ud800-\udfff]{1,100})"')
_NEXT_LINE = re.compile(r"(?<=\n)\{")


class JsonStream:
    """Holds one record at a time. A damaged or oversized one is skipped, and reading goes on at the next."""

    def __init__(self, text: TextIO, origin: Origin, start: int = 0) -> None:
        self._text, self._origin = text, origin
        self._buffer, self._at = text.read(start + _CHUNK), start
        self._embedded = start > 0  # other content follows the array
        self._in_array = False
        self._at_first = True
        self._opening: re.Match[str] | None = None
        self.fault = ""  # why some of the file could not be read
        self.damaged = 0
        self.oversized: list[str] = []  # a warning for each record that was too large

    def __iter__(self) -> Iterator[Any]:
        while (mark := self._next_mark()) not in ("", "`"):
            if mark == "[" and not self._in_array:
                self._in_array, self._at = True, self._at + 1
            elif mark == "]" and self._in_array:
                self._in_array, self._at = False, self._at + 1
                if self._embedded:
                    return
            else:
                try:
                    record, self._at = _decode(self._buffer, self._at)
                except (ValueError, RecursionError) as error:
                    if not self._recover(error):
                        return
                else:
                    self._at_first = False
                    yield record
        if self._in_array:
            self._cut_off()

    def _next_mark(self) -> str:
        while True:
            if gap := _GAP.match(self._buffer, self._at):
                self._at = gap.end()
            if self._at < len(self._buffer):
                return self._buffer[self._at]
            if not self._read_more():
                return ""

    def _read_more(self) -> bool:
        pending = len(self._buffer) - self._at
        # Doubling keeps the repeated attempts at one large record linear.
        more = self._text.read(min(max(_CHUNK, pending), limits.RECORD_CHARS - pending))
        self._buffer, self._at = self._buffer[self._at :] + more, 0
        return bool(more)

    def _recover(self, error: ValueError | RecursionError) -> bool:
        if self._at_first and not self._in_array and (wrapper := _WRAPPER.match(self._buffer, self._at)):
            self._in_array, self._embedded, self._at = True, True, wrapper.end()
            return True
        if isinstance(error, json.JSONDecodeError) and (
            error.msg.startswith("Unterminated") or error.pos > len(self._buffer) - _LONGEST_TOKEN
        ):
            if len(self._buffer) - self._at >= limits.RECORD_CHARS:
                return self._pass_over()
            if self._read_more():
                return True
            self._cut_off()
            return False
        if isinstance(error, RecursionError):
            self.fault = "is nested too deeply to be a chat export. Check that it is the right file."
        else:
            cause = error.msg if isinstance(error, json.JSONDecodeError) else "A number is too long"
            self.fault = f"holds damaged JSON ({cause}). Export or download it again."
        self.damaged += 1
        if self.damaged > limits.DAMAGED_RECORDS:
            raise ParseError(self.fault)
        return self._find_next_record()

    def _pass_over(self) -> bool:
        """Moves past a record that is too large to hold, by counting its brackets."""
        limit = f"over {limits.RECORD_CHARS // limits.MEGABYTE} MB, the limit for one"
        title = _TITLE.search(self._buffer, self._at, self._at + 500)
        self.fault = f"holds a record of {limit}."
        self.oversized.append(f"Left out {f'“{title[1]}”' if title else 'a record'}, which is {limit}.")
        depth, in_string, self._at_first = 0, False, False
        while True:
            if run := (_IN_STRING if in_string else _BETWEEN_BRACKETS).match(self._buffer, self._at):
                self._at = run.end()
            mark = self._buffer[self._at : self._at + 1]
            if mark in ("", "\\"):  # the buffer ends here, perhaps within an escape
                if not self._read_more():
                    return False
                continue
            self._at += 1
            in_string ^= mark == '"'
            depth += (mark in "[{") - (mark in "]}")
            if depth <= 0 and not in_string:
                return True

    def _find_next_record(self) -> bool:
        """In an array, the next record is the next object that opens with the same keys as the damaged one."""
        start = _NEXT_LINE
        if self._in_array:
            self._opening = self._opening or _OPENING_KEYS.match(self._buffer, self._at)
            second = rf"\s*+{_SCALAR}\s*+,\s*+{self._opening[2]}" if self._opening and self._opening[2] else ""
            start = re.compile(rf"\{{\s*+{self._opening[1]}\s*+:{second}" if self._opening else r'\{\s*+"')
        self._at += 1
        while not (found := start.search(self._buffer, self._at)):
            self._at = max(self._at, len(self._buffer) - 2_000)
            if not self._read_more():
                return False
        self._at = found.start()
        return True

    def _cut_off(self) -> None:
        self.fault = "is cut off, or damaged at its end. Export or download it again."
        if self._origin.recognised and self._in_array:
            self._origin.note(f"{self._origin.name or 'The input'} {self.fault}")
        elif self._origin.recognised:
            self.damaged += 1  # the last line of a log that is still being written
