"""Thresholds from sentences that the model was not trained on."""

from collections.abc import Sequence

from llmkg.ml.annotation import Annotation
from llmkg.ml.extractor import accept
from llmkg.ml.labels import Labels
from llmkg.ml.scoring import ALL_ENTITIES, ALL_RELATIONS, Score, score

_GRID = [step / 20 for step in range(6, 20)]
_POOLED_SUPPORT = 100
_NOISE = 0.01


def calibrate(
    gold: Sequence[Annotation], candidates: Sequence[Annotation], labels: Labels, false_cost: float
) -> dict[str, float]:
    """A threshold for each label. A false relation costs `false_cost` times a missed one; entities weigh both alike."""
    thresholds = dict.fromkeys((*labels.types, *labels.relations), 0.0)
    for group, total, cost in ((labels.types, ALL_ENTITIES, 1.0), (labels.relations, ALL_RELATIONS, false_cost)):
        tables = {
            level: score(gold, [accept(one, thresholds | dict.fromkeys(group, level)) for one in candidates])
            for level in _GRID
        }
        for label in group:
            merits = {level: _merit(table.get(label), table[total], cost) for level, table in tables.items()}
            # The curves are flat on top, where their highest point is chance: take the middle of the flat part.
            good = [level for level in _GRID if merits[level] >= (1 - _NOISE) * max(merits.values())]
            thresholds[label] = good[len(good) // 2]
    return thresholds


def _merit(own: Score | None, pooled: Score, false_cost: float) -> float:
    """The weighted F-measure. A thin label's counts are too noisy alone, so each gets a share of all labels' counts."""
    own = own or Score(0, 0, 0)
    share = _POOLED_SUPPORT / max(pooled.support, _POOLED_SUPPORT)
    right, found, support = (
        own.right + share * pooled.right,
        own.found + share * pooled.found,
        own.support + share * pooled.support,
    )
    return right / max(false_cost * found + support, 1)
