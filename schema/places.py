"""Countries and cities under their English names."""

from functools import cache

from llmkg.schema.spelling import join, words
from llmkg.schema.tables import Row, index, items, read_table


def place_key(text: str) -> str:
    return join([word for word in words(text) if word != "the"])


@cache
def _countries_by_code() -> dict[str, Row]:
    return {code: row for row in read_table("countries") for code in items(row["codes"])}


def country_name(text: str) -> str | None:
    """The English name for a country's name or upper-case ISO code; None for anything else."""
    row = index("countries", place_key).get(place_key(text)) or _countries_by_code().get(text.strip())
    return row["name"] if row else None


def find_place(text: str) -> Row | None:
    """A country, or a listed city, also where its own region or country follows: `Paris, France`."""
    cities = index("cities", place_key)
    key = place_key(text)
    if row := index("countries", place_key).get(key) or cities.get(key):
        return row
    first, *rest = text.split(",")
    city = cities.get(place_key(first))
    if city and all(part.strip() in items(city["regions"]) or country_name(part) == city["country"] for part in rest):
        return city
    return None
