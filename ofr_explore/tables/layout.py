"""Where the table lies in a text file: its separator, its header, its first and last line."""

import csv
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from itertools import compress

from .cells import Kind, count_values, kind

SPACES = " "  # stands for any run of spaces and tabs
SEPARATORS = ("\t", ";", "|", ",", SPACES)
COMMENT = r"[ \t]*(?:#(?![A-Z/0]+[!?]|N/A|NV\b)|%|//)"
TOTAL = re.compile(r"(grand )?(totals?|sum|summe|gesamt)\W*", re.IGNORECASE)
STATISTIC = re.compile(r"(mean|average|avg|median|min(imum)?|max(imum)?|std)\W*", re.IGNORECASE)
UNIT = re.compile(
    r"[(\[].*[)\]]|[-=_*]+|%|°.?|\w{1,3}/\w{1,3}|[Dd]eg ?[CF]?|units?"
    r"|rpm|bar|psi|ppm|sec|min|rad|Volts?|TS|RN|Smp|Avg"
    r"|[kMmµμnc]?(?:s|m|g|V|A|W|N|Pa|Hz|Nm|K|l|L|h)"
)
# Digits around a separator: the sign of a line that was split at the wrong character.
UNSPLIT = re.compile(r"[-+\d.eE]*\d[-+\d.eE]*(?:[\s,;|]+[-+\d.eE]*)+")


@dataclass(frozen=True)
class Layout:
    """``start`` is the index of the first line of data, and ``header`` that of the names."""

    separator: str
    start: int
    header: int | None
    names: list[str]
    valued: list[bool]  # for each column: does it hold numbers or times, not text?

    @property
    def comment(self) -> str:
        """The pattern of a comment. Where rows begin with a label, "#5 pump,1,2" is a row."""
        if self.valued[0] or self.separator == SPACES:
            return COMMENT
        return f'(?!.*{re.escape(self.separator)} *[-+"]?[0-9]){COMMENT}'


def split(line: str, separator: str) -> list[str]:
    """The cells of one line, stripped, without the empty ones at its end."""
    if separator == SPACES:
        line = line.replace("\t", " ")
    reader = csv.reader(
        [line[: csv.field_size_limit()]], delimiter=separator, skipinitialspace=True
    )
    cells = [cell.strip() for cell in next(reader, [])]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def is_comment(line: str) -> bool:
    return re.match(COMMENT, line) is not None


def find_separator(lines: list[str], missing: frozenset[str], decimal: str | None) -> str:
    """The first separator that cuts the lines into clean numbers."""
    filled = [line for line in lines if line.strip() and not is_comment(line)]
    some = filled[:: 1 + len(filled) // 60]

    def clean_rows(separator: str) -> list[list[str]]:
        return [
            cells
            for cells in (split(line, separator) for line in some if _holds(line, separator))
            if count_values(cells, missing)
            and not any(UNSPLIT.fullmatch(c) and kind(c, missing) == "text" for c in cells)
            and not (separator == "," and any(re.fullmatch(r"\d+\s+-?\d+", c) for c in cells))
        ]

    rows = {separator: clean_rows(separator) for separator in SEPARATORS}
    most = max(map(len, rows.values()))
    whole = sum(kind(line.strip('"'), missing) == "number" for line in some)
    if whole > most:
        return "\t"
    best = next(separator for separator in SEPARATORS if 2 * len(rows[separator]) >= most)
    if best == "," and whole == most > 0 and _is_one_column(lines, missing, decimal):
        return "\t"
    if best == "\t" and len({len(row) for row in rows[best]}) > 1:
        # Tabs that only line the columns up: their count varies, and that of the values does not.
        counts = {sum(map(bool, row)) for row in rows[best]}
        if len(counts) == 1 and counts == {len(row) for row in rows[SPACES]}:
            named = split(filled[0], "\t")
            return best if sum(map(bool, named)) > max(counts) else SPACES
    return best


def _holds(line: str, separator: str) -> bool:
    return len(line.split()) > 1 if separator == SPACES else separator in line


def _is_one_column(lines: list[str], missing: frozenset[str], decimal: str | None) -> bool:
    """Whether lines like 1,5 hold one number each, or two."""
    first = next(i for i, line in enumerate(lines) if kind(line.strip('"'), missing) == "number")
    if lines[first].count(",") > 1:
        return False
    if decimal is not None:
        return decimal == ","
    if any("." in line or ",-" in line for line in lines[first:]):
        return False
    if first == 0 or not lines[first - 1].strip() or is_comment(lines[first - 1]):
        raise ValueError(
            f"{lines[first].strip()[:40]!r} may be two columns, or one with a decimal comma; "
            "set decimal to '.' or ','"
        )
    return len(split(lines[first - 1], ",")) == 1


class Head:
    """The first lines of a file, cut into cells, and what its columns usually hold."""

    def __init__(self, lines: list[str], separator: str, missing: frozenset[str]) -> None:
        self.lines, self.separator = lines, separator
        self.rows = [[] if is_comment(line) else split(line, separator) for line in lines]
        self.kinds = [[kind(cell, missing) for cell in row] for row in self.rows]
        data = [row for row in self.kinds if "number" in row or "time" in row]
        data = data[len(data) // 3 :]  # the first may be details of the export
        lengths = Counter(map(len, data))
        self.width = max(lengths, key=lambda n: (lengths[n], n), default=0)
        tallies = [Counter(row[j] for row in data if j < len(row)) for j in range(self.width)]
        self.valued = [tally["number"] + tally["time"] > tally["text"] for tally in tallies]
        self.used = sum(tally["missing"] < tally.total() for tally in tallies)

        # For each line, the values and the words that it has in the columns of values.
        own = [Counter(compress(row, self.valued)) for row in self.kinds]
        self.values = [tally["number"] + tally["time"] for tally in own]
        self.words = [tally["text"] for tally in own]
        if not any(self.values):
            raise ValueError("found no rows of numbers")
        clean = [0 if words else n for n, words in zip(self.values, self.words, strict=True)]
        scores = clean if any(clean) else self.values
        self.first_clean = next(i for i, n in enumerate(scores) if 2 * n > max(scores))

    def start(self) -> int:
        """The first line of data: rows with gaps or a bad cell may precede the first clean one."""
        start = self.first_clean
        for i in reversed(range(start)):
            if self.words[i] and not (self.values[i] and len(self.rows[i]) >= self.width):
                break
            if any(cell.strip("-") for cell in self.rows[i]):  # dashes alone are a rule, or units
                start = i
        return start

    def names(self, i: int) -> list[str]:
        """The names on line i, if there are enough of them to be a header."""
        line = self.lines[i]
        remark = is_comment(line) and not line.startswith(("#,", "#;", "#\t"))
        if remark:
            line = line.lstrip().lstrip("#%/")
        cells = split(line, self.separator)
        if self.separator == SPACES:
            return _spaced_names(line, cells, self.kinds[self.first_clean], self.width)
        filled = sum(map(bool, cells))
        if remark and len(cells) != self.width:
            return []
        if len(cells) == self.width - 1 and self.lines[self.first_clean].startswith('"1"'):
            return ["", *cells]  # R leaves its row numbers without a name
        enough = (
            2 * filled >= self.used if filled > 1 else filled and (self.used < 2 or not cells[0])
        )
        return cells if enough else []

    def header(self, start: int) -> int | None:
        """The line of names above ``start``; units and remarks may lie between."""
        best = None
        for i in reversed(range(start)):
            if self.values[i]:
                break
            if is_comment(self.lines[i]):
                best = i if best is None and self.names(i) else best
            elif self.names(i) and not _is_decoration(self.rows[i]):
                return i
            elif self.names(i):
                best = i  # names can look like units: m, g, h
            elif not _is_decoration(self.rows[i]):
                break
        return best

    def layout(self, start: int, header: int | None) -> Layout:
        names = [] if header is None else self.names(header) or self.rows[header]
        names = [unicodedata.normalize("NFC", " ".join(name.split())) for name in names]
        return Layout(self.separator, start, header, names, self.valued)


def find_layout(
    lines: list[str], separator: str, missing: frozenset[str], header: bool | None
) -> Layout:
    """Read the layout off the first lines. ``header`` says whether the top one holds names."""
    head = Head(lines, separator, missing)
    top, first = next(i for i, row in enumerate(head.rows) if row), head.first_clean
    if header is not None:
        return head.layout(top + 1, top) if header else head.layout(top, None)
    start = head.start()
    if (names := head.header(start)) is not None:
        return head.layout(start, names)
    if _counts_columns(head.rows[start], head.rows[start + 1 :]):
        return head.layout(start + 1, start)
    # Names such as "time, 1, 2"; with a fraction in it, it is a row of data with a bad cell.
    last = max((i for i in range(start, first) if head.words[i]), default=None)
    if last is not None and not any(re.fullmatch(r"\S*\d[.,]\d+", c) for c in head.rows[last]):
        return head.layout(last + 1, last)
    return head.layout(start, None)


def _counts_columns(row: list[str], below: list[list[str]]) -> bool:
    """Whether this is the header 0, 1, 2, ... that pandas gives unnamed columns."""
    cells = row[1:] if row[:1] == [""] else row
    return (
        (len(cells) > 2 or row[:1] == [""])
        and cells == [str(j) for j in range(len(cells))]
        and all("." in cell for other in below[:5] for cell in other[-len(cells) :])
    )


def _spaced_names(line: str, words: list[str], kinds: list[Kind], width: int) -> list[str]:
    """Names above columns that spaces separate, where a name too may hold a space."""
    for names in (
        words,
        re.split(r"\s{2,}|\t", line.strip()),
        re.findall(r"\S+(?: [(\[][^)\]]*[)\]])?", line),
        ["date", *words] if kinds[:2] == ["time", "time"] else [],
        ["", *words] if line.startswith(('"', "  ")) and len(words) > 1 else [],
    ):
        if len(names) == width:
            return names
    return []


def _is_decoration(cells: list[str]) -> bool:
    """Whether a row is mostly units, repeats of a word, or a ruled line."""
    filled = [cell for cell in cells if cell]
    marks = sum(filled.count(cell) > 1 or UNIT.fullmatch(cell) is not None for cell in filled)
    return 2 * marks >= len(filled)


def count_footer(lines: list[str], layout: Layout, missing: frozenset[str]) -> int:
    """How many of these last lines are blank, totals or remarks, not data."""
    rows = [[] if re.match(layout.comment, s) else split(s, layout.separator) for s in lines]
    for count, cells in enumerate(reversed(rows)):
        label = next((cell for cell in cells if cell), None)
        if label is None:
            continue
        if kind(label, missing) != "text":
            return count
        own = {kind(cell, missing) for cell in compress(cells, layout.valued)}
        total = TOTAL.fullmatch(label) or (STATISTIC.fullmatch(label) and "text" in own)
        total = total if sum(label in row for row in rows) == 1 else None
        remark = not own & {"number", "time"} and own != {"missing"}
        prose = layout.separator == SPACES and layout.valued[0] and len(cells) != len(layout.valued)
        if not (total or remark or prose):
            return count
    return len(lines)
