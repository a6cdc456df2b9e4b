"""A sentence as the encoder's word pieces, grouped into the words that a span may begin and end on."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import lru_cache

from tokenizers import Tokenizer

from llmkg.ml.annotation import Span

WINDOW = 160
"""The most pieces that the encoder reads at once."""

SHAPES = 14
"""Six kinds of case, each with and without a space before; and the special pieces."""

# Between two letters or digits, or on either side of the point in "2.5". Han and kana are written without spaces.
_LETTER = r"[^\W_\u2e80-\u9fff]"
_INSIDE_WORD = re.compile(rf"(?<={_LETTER}){_LETTER}|(?<=\d)\.\d|(?<=\d\.)\d")


@dataclass(frozen=True, slots=True)
class Pieces:
    """`ids` and `shapes` include the encoder's opening and closing piece. The other fields have an item a word."""

    ids: list[int]
    shapes: list[int]
    firsts: list[int]
    starts: list[int]
    ends: list[int]

    def words_of(self, span: Span) -> range:
        return range(bisect_right(self.ends, span.start), bisect_left(self.starts, span.end))

    def pieces_of(self, words: range) -> range:
        return range(self._first_piece(words.start), self._first_piece(words.stop))

    def window(self, first_word: int, limit: int) -> "Pieces":
        """As many words as fit in `limit` pieces. A single longer word is cut."""
        begin = self.firsts[first_word]
        if len(self.ids) - 1 - begin <= limit:
            stop = len(self.firsts)
        else:
            stop = max(bisect_right(self.firsts, begin + limit) - 1, first_word + 1)
        end = min(self._first_piece(stop), begin + limit)
        return Pieces(
            [self.ids[0], *self.ids[begin:end], self.ids[-1]],
            [0, *self.shapes[begin:end], 0],
            [first - begin + 1 for first in self.firsts[first_word:stop]],
            self.starts[first_word:stop],
            self.ends[first_word:stop],
        )

    def _first_piece(self, word: int) -> int:
        return self.firsts[word] if word < len(self.firsts) else len(self.ids) - 1


def split_pieces(tokenizer: Tokenizer, text: str) -> Pieces:
    encoding = tokenizer.encode(text)
    ids = encoding.ids
    pieces = Pieces([ids[0]], [0], [], [], [])
    for piece_id, (start, end) in zip(ids[1:-1], encoding.offsets[1:-1], strict=True):
        written = text[start:end].lstrip()
        if not written:
            continue
        start = end - len(written)
        if pieces.ends and (start < pieces.ends[-1] or (start == pieces.ends[-1] and _INSIDE_WORD.match(text, start))):
            pieces.ends[-1] = end
        else:
            pieces.firsts.append(len(pieces.ids))
            pieces.starts.append(start)
            pieces.ends.append(end)
        pieces.ids.append(piece_id)
        pieces.shapes.append(2 * _case(written) + (start == 0 or text[start - 1].isspace()))
    pieces.ids.append(ids[-1])
    pieces.shapes.append(0)
    return pieces


@lru_cache(maxsize=1 << 15)
def _case(piece: str) -> int:
    """What an uncased encoder loses."""
    if piece.islower():
        return 1
    if piece.istitle():
        return 2
    if piece.isupper():
        return 3
    if piece.isdigit():
        return 4
    return 5 if piece.lower() != piece else 6
