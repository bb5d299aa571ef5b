"""The lines of data in a text file, and an account of the lines around them."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from .cells import MISSING, count_values
from .layout import Layout, count_footer, find_layout, find_separator, split
from .limits import check_shape

HEAD_LINES, HEAD_CHARACTERS, TAIL_LINES = 400, 200_000, 30


@dataclass(frozen=True)
class Options:
    """What the user says of the file; None leaves it to be found."""

    separator: str | None
    decimal: str | None
    header: bool | None
    skip: int
    missing: frozenset[str]


def lines_in_words(numbers: Sequence[int]) -> str:
    """``line 3``, ``lines 1–4`` or ``lines 3, 9, 12 and 5 more``."""
    if len(numbers) == 1:
        return f"line {numbers[0]}"
    if numbers[-1] - numbers[0] == len(numbers) - 1:
        return f"lines {numbers[0]}–{numbers[-1]}"
    more = f" and {len(numbers) - 3:,} more" if len(numbers) > 3 else ""
    return "lines " + ", ".join(map(str, numbers[:3])) + more


class Body:
    """Row i of ``data`` is line ``first_line + i`` of the file; ``head`` holds the first rows.

    Lines that are left out stay as blank ones, so that the numbers hold. Those in ``dropped`` do
    not count as gaps.
    """

    def __init__(self, text: str, options: Options) -> None:
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
        text = text.replace("\0", "").rstrip(" \t\n\x1a")
        if not text:
            raise ValueError("the file is empty")
        *skipped, text = text.split("\n", options.skip)
        head = text[:HEAD_CHARACTERS].split("\n")[:HEAD_LINES]
        if len(text) > HEAD_CHARACTERS and 1 < len(head) < HEAD_LINES:
            head.pop()  # cut short
        separator = options.separator or find_separator(head, options.missing, options.decimal)
        self.layout = layout = find_layout(head, separator, options.missing, options.header)
        start = next((i for i in range(layout.start, len(head)) if split(head[i], separator)), None)
        if start is None:
            raise ValueError("found no rows of numbers")

        self.first_line = options.skip + start + 1
        self.header_line = None if layout.header is None else options.skip + layout.header + 1
        self.header = "" if layout.header is None else head[layout.header]
        self.left_out: list[dict[str, str]] = []
        above = dict(enumerate(skipped + head[:start], start=1 - self.first_line))
        self.leave_out(
            "above the data",
            {row: line for row, line in above.items() if self.first_line + row != self.header_line},
        )
        text = text[sum(len(line) + 1 for line in head[:start]) :]
        text, footer = _cut_footer(text, layout, options.missing)
        self.n_lines = text.count("\n") + 1
        check_shape(self.n_lines, len(layout.valued))
        self.head = head[start : start + self.n_lines]
        self.leave_out("below the data", dict(enumerate(footer, start=self.n_lines)))

        self.dropped: list[int] = []
        if any(sign in text for sign in "#%/"):
            text, self.dropped = self._blank(text, layout.comment + ".*", "as comments")
        # One letter is found much faster than a line, and a table of numbers has none.
        letters = [char for char in self.header if char.isalpha()]
        if letters and all(sign in text for sign in (*letters[:3], self.header)):
            text, _ = self._blank(text, re.escape(self.header) + "$", "as a repeated header")
        self.data = text.encode(errors="replace")

    def leave_out(self, why: str, lines: dict[int, str]) -> None:
        rows = [row for row, line in lines.items() if split(line, self.layout.separator)]
        if rows:
            text = lines[rows[0]].strip(" ,;\t")[:60]
            self.left_out.append({"lines": self.where(rows), "why": why, "text": text})

    def _blank(self, text: str, pattern: str, why: str) -> tuple[str, list[int]]:
        """Leave out the lines that match."""
        found, row, position = {}, 0, 0
        matcher = re.compile(f"\n({pattern})", re.MULTILINE)
        for match in matcher.finditer(text):
            row += text.count("\n", position, match.start(1))
            found[row], position = match[1], match.start(1)
        self.leave_out(why, found)
        return matcher.sub("\n", text) if found else text, list(found)

    def where(self, rows: Sequence[int]) -> str:
        return lines_in_words([self.first_line + row for row in rows])

    @cached_property
    def lines(self) -> list[str]:
        return self.data.decode().split("\n")

    def n_cells(self, row: int) -> int:
        return len(split(self.lines[row], self.layout.separator))

    def misfit(self, row: int) -> ValueError:
        """The error for a line with the wrong number of cells."""
        layout = self.layout
        found = self.n_cells(row)
        wanted = len(layout.names or layout.valued)
        hint = ""
        if layout.separator == "," and found > wanted:
            hint = "; are its commas decimal or thousands marks too?"
        source = "the header has" if layout.names else "other lines have"
        return ValueError(
            f"line {self.first_line + row} has {found} cells, but {source} {wanted}{hint}"
        )

    def join_quoted_lines(self) -> None:
        """Put each cell with line breaks on one line, and mark the lines that this empties."""
        separator = self.layout.separator
        reader = csv.reader(self.lines, delimiter=separator, skipinitialspace=True)
        start = 0
        for _ in reader:
            if (end := reader.line_num) > start + 1:
                rest = self.lines[start + 1 : end]
                quoted = [line.partition('"')[0].split(separator) for line in rest]
                if any(count_values(part[:-1], MISSING) for part in quoted):
                    raise ValueError(
                        f"line {self.first_line + start} opens a quote that runs over other rows"
                    )
                self.lines[start:end] = [" ".join(self.lines[start:end])] + [""] * len(rest)
                self.dropped += range(start + 1, end)
            start = end
        self.data = "\n".join(self.lines).encode()


def _cut_footer(text: str, layout: Layout, missing: frozenset[str]) -> tuple[str, list[str]]:
    footer: list[str] = []
    end = len(text)
    while True:
        tail = text[max(0, end - HEAD_CHARACTERS) : end].split("\n")[1:][-TAIL_LINES:]
        count = count_footer(tail, layout, missing)
        if count:
            footer[:0] = tail[-count:]
            end -= sum(len(line) + 1 for line in tail[-count:])
        if count < TAIL_LINES:
            return text[:end], footer
