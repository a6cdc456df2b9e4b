"""DataLearner's model list in its four forms. Labels are Chinese, and sizes count in 亿 (10^8)."""

import re
from collections.abc import Iterator, Sequence

from llmkg.ingest.catalogues import cells
from llmkg.ingest.catalogues.mapping import Catalogue, Column, Reading, Row, Statement
from llmkg.schema.values import Mention
from llmkg.schema.vocabulary import Access, Kind, Predicate, Trust

_YI = 10**8
_OPEN = Statement(Predicate.ACCESS, Access.OPEN_WEIGHTS)
_COMMERCIAL = Statement(Predicate.COMMERCIAL_USE, True)
# Whole labels only: "free for commercial use" is a part of "free for commercial use on conditions".
_LABELS = {
    "免费商用授权": [_OPEN, _COMMERCIAL],
    "有条件免费商用授权": [_OPEN],
    "不可以商用": [Statement(Predicate.COMMERCIAL_USE, False)],
    "预训练结果开源": [_OPEN],
    "不开源": [Statement(Predicate.OPEN_SOURCE, False)],
    "预训练结果不开源": [Statement(Predicate.OPEN_SOURCE, False)],
}
_TASKS = {"编程大模型": "Code generation", "聊天大模型": "Chat", "推理大模型": "Reasoning", "翻译大模型": "Translation"}
_OTHER_KINDS = re.compile(r"语音|视觉|图像|图片|视频|音频|音乐|向量|嵌入|embedding", re.IGNORECASE)


def _labels(cell: str, row: Row) -> Iterator[Statement]:
    return (said for label in cell.split() for said in _LABELS.get(label, ()))


def _task(cell: str, row: Row) -> Iterator[Statement]:
    return cells.links(Predicate.USED_FOR, Kind.TASK, [_TASKS[cell]] if cell in _TASKS else [])


def _reading(name: str, category: str, developer: str, columns: Sequence[Column]) -> Reading:
    def subject(row: Row) -> Mention | None:
        # A release that is only expected has a status other than 0.
        if _OTHER_KINDS.search(row[category]) or row["releaseStatus"] not in ("", "0"):
            return None
        return cells.model(re.sub(r"（[^（）]*）$", "", row[name]), cells.organizations(row[developer]))

    return Reading(name, subject, [Column(developer, cells.developers), Column(category, _task), *columns])


def _current(rows: Sequence[Row]) -> Reading:
    columns = [
        Column("publish_time", cells.released),
        Column("parameter_size", cells.sizes(_YI)),
        Column("activeParamsB", cells.sizes(cells.BILLION, Predicate.ACTIVE_PARAMS)),
        Column("commercial_usage", _labels),
    ]
    return _reading("model_abbr_name", "model_TYPE_NAME", "orgName", columns)


def _keyed_by_name(rows: Sequence[Row]) -> Reading:
    columns = [
        Column("date", cells.released),
        Column("size", cells.sizes(_YI)),
        Column("copyright", _labels),
        Column("opensource", _labels),
    ]
    return _reading("model", "type", "publisher", columns)


def _page_rows(rows: Sequence[Row]) -> Reading:
    columns = [Column("发布时间", cells.released), Column("亿参数", cells.sizes(_YI)), Column("授权模式", _labels)]
    return _reading("基础大模型", "类型", "发布者", columns)


def _model_cards(rows: Sequence[Row]) -> Reading:
    columns = [
        Column("参数（亿）", cells.sizes(_YI)),
        Column("基础模型", lambda cell, row: cells.based_on(row["模型名称"], [cell])),
        # Its makers warn that a language model filled in some rows, and the licences show it.
        Column("预训练结果开源协议", cells.licence, Trust.TEXT),
        Column("代码开源协议", lambda cell, _: cells.code_licence(cell), Trust.TEXT),
    ]
    return _reading("模型名称", "模型类型", "发布者", columns)


CATALOGUES = tuple(
    Catalogue("DataLearner", "datalearner", Trust.LISTING, signature, reading)
    for signature, reading in (
        (["model_abbr_name", "parameter_size"], _current),
        (["model", "size", "copyright", "opensource"], _keyed_by_name),
        (["基础大模型", "亿参数"], _page_rows),
        (["模型名称", "参数（亿）", "预训练结果开源协议"], _model_cards),
    )
)
