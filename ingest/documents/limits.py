"""How much one document may hold. A 600-page report has some 60 MB and 2 million characters."""

from llmkg.schema.errors import SourceError

MAX_PDF_BYTES = 200_000_000
MAX_PAGES = 2_000
MAX_MARKUP_BYTES = 20_000_000
MAX_CHARACTERS = 10_000_000


def refuse_past(limit: int, amount: int, unit: str) -> None:
    if amount > limit:
        raise SourceError(f"too large: {amount:,} {unit}, and the limit for one document is {limit:,}")
