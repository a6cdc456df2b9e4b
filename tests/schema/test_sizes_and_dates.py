from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from llmkg.schema.dates import parse_date
from llmkg.schema.sizes import format_size, parse_size, parse_sizes
from llmkg.schema.values import PartialDate

seeded = settings(derandomize=True, deadline=None, max_examples=200, database=None)
M, B = 10**6, 10**9


@pytest.mark.parametrize(
    "text",
    ["", "-1", "0", "0.0B", "unknown", "-B", "N/A", "nan", "inf", "1e99", "8x7B", "8 x 7B", "2024-05-29", "15T tokens"],
)
def test_no_size(text):
    assert parse_size(text) is parse_size(text, unit=B) is None


@pytest.mark.parametrize(
    ("text", "unit", "size"),
    [
        ("7B", 1, 7 * B),
        ("7B", B, 7 * B),
        ("~1.5 billion", 1, 1500 * M),
        ("7-billion-parameter", 1, 7 * B),
        ("1.2T parameters (sparse)", 1, 1200 * B),
        ("3000000000000.0", 1, 3000 * B),
        ("1.75e11", 1, 175 * B),
        ("175,000,000,000", 1, 175 * B),
        ("47B parameters, 13B active", 1, 47 * B),
        ("671B (37B activated)", 1, 671 * B),
        ("671B (active: 37B)", 1, 671 * B),
        ("30B-A3B", 1, 30 * B),
        ("0.340[5]", B, 340 * M),
        ("220", 10**8, 22 * B),
        ("220亿", 1, 22 * B),
        ("1.2万亿", 1, 1200 * B),
        ("7", 1, None),
        ("7B, 13B", 1, None),
        ("5.5B (text, image) pairs", 1, None),
        ("Unknown[f] (According to rumors: 1760)[61]", B, None),
    ],
)
def test_one_size(text, unit, size):
    assert parse_size(text, unit) == size


@pytest.mark.parametrize(
    ("text", "unit", "sizes"),
    [
        ("7B, 13B and 65B", 1, [7 * B, 13 * B, 65 * B]),
        ("7, 13 and 65 billion", 1, [7 * B, 13 * B, 65 * B]),
        ("1.3|6.7|33B", 1, [1300 * M, 6700 * M, 33 * B]),
        ("125M-13B", 1, [125 * M, 13 * B]),
        ("0.06 - 11", B, [60 * M, 11 * B]),
        ("1,7", B, [B, 7 * B]),
        ("1,760", B, [1760 * B]),
    ],
)
def test_several_sizes(text, unit, sizes):
    assert parse_sizes(text, unit) == sizes


def test_format_size():
    assert [format_size(size) for size in (7 * B, 46_703 * M, 340 * M, 999_999 * M)] == ["7B", "46.7B", "340M", "1T"]


@seeded
@given(st.integers(1_000, 10**14))
def test_a_formatted_size_reads_back(size):
    assert parse_size(format_size(size)) == pytest.approx(size, rel=0.005)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2021", "2021"),
        ("2026-01", "2026-01"),
        ("2023/03<!--13-->", "2023-03"),
        ("Sep/2025", "2025-09"),
        ("June 2018[3]", "2018-06"),
        ("November 29, 2023", "2023-11-29"),
        ("4 March 2024", "2024-03-04"),
        ("2024-03-04T23:00:00Z", "2024-03-04"),
        ("2024年5月13日", "2024-05-13"),
        ("2023.5", "2023-05"),
        ("early 2023", "2023"),
        ("03/04/2024", "2024"),
        ("13/04/2024", "2024-04-13"),
        ("April 1, 1976", "1976-04-01"),
    ],
)
def test_a_date_keeps_its_precision(text, expected):
    assert parse_date(text) == PartialDate.from_iso(expected)


@pytest.mark.parametrize(
    "text",
    ["", "1970-01-01", "???-26", "Unknown", "Online", "March", "March 14", "2023-02-30", "1706140800", "2022-2023"],
)
def test_no_date(text):
    assert parse_date(text) is None


@seeded
@given(st.dates(date(1971, 1, 1), date(2099, 1, 1)), st.sampled_from(["%Y-%m-%d", "%B %d, %Y", "%d %b %Y", "%Y/%m/%d"]))
def test_a_written_date_reads_back(day, layout):
    assert parse_date(day.strftime(layout)) == PartialDate(day.year, day.month, day.day)


@seeded
@given(st.text() | st.text("0123456789 ,.-/:ebmtxz", max_size=30))
def test_no_text_breaks_the_parsers(text):
    assert all(size >= 1_000 for size in parse_sizes(text))
    parsed = parse_date("2024 " + text)
    assert parsed is None or parsed.first_day.year == 2024
