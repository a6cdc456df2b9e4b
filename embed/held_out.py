"""How well the vectors guess facts that they never saw, beside always giving the commonest answer."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from llmkg.embed.evaluation import Ranks, Vectors, filtered_ranks, in_chunks, metrics
from llmkg.embed.models import Ids
from llmkg.embed.store import ENDS, kind_in
from llmkg.embed.triples import KnownAnswers, Splits
from llmkg.schema.vocabulary import Predicate

FEWEST_QUESTIONS = 30
_FEWEST_FOR_A_RELATION = 10
_SHARE_HELD_OUT = 0.1


def hold_out(whole: Splits, seed: int) -> Splits | None:
    """Move a tenth of the facts to the test split, or return None if too few of them can be asked about.

    Variants inherit their family's facts, so a fact leaves training for the whole family, and is asked once.
    """
    triples = whole.train.tolist()
    family = {head: tail for head, relation, tail in triples if whole.relations[relation] == Predicate.VARIANT_OF}
    copies = defaultdict(list)
    for number, (head, relation, tail) in enumerate(triples):
        if whole.relations[relation] in ENDS:
            is_membership = whole.relations[relation] == Predicate.VARIANT_OF
            copies[head if is_membership else _root(head, family), relation, tail].append(number)

    random = np.random.default_rng(seed)
    chosen = [numbers for numbers in copies.values() if random.random() < _SHARE_HELD_OUT]
    train = np.delete(whole.train, [number for numbers in chosen for number in numbers], axis=0)
    test = whole.train[[random.choice(numbers) for numbers in chosen]]
    test = test[np.isin(test[:, [0, 2]], train[:, [0, 2]]).all(axis=1)]  # nothing can be known of an unseen entity
    return replace(whole, train=train, test=test) if len(test) >= FEWEST_QUESTIONS else None


def relation_report(whole: Splits, splits: Splits, vectors: Vectors) -> list[dict[str, object]]:
    """Filtered ranks of the held-out tails among those of the right kind: over all, and for each relation."""
    known, count = KnownAnswers(whole.train), len(whole.entities)
    kinds = np.array([kind_in(entity) for entity in whole.entities])
    ranks: dict[str, Ranks] = {}
    for relation in np.unique(splits.test[:, 1]):
        name = whole.relations[relation]
        wrong_kind = np.where(kinds == ENDS[name][1], 0, -np.inf).astype(np.float32)
        frequency = np.bincount(_with(relation, splits.train)[:, 2], minlength=count).astype(np.float32)
        ranks[name] = np.hstack(
            [
                [
                    filtered_ranks(vectors.scores(chunk) + wrong_kind, chunk, known),
                    filtered_ranks(np.tile(frequency + wrong_kind, (len(chunk), 1)), chunk, known),
                ]
                for chunk in in_chunks(_with(relation, splits.test), count)
            ]
        )
    return [
        {
            "relation": name,
            "questions": len(ours),
            **metrics(ours),
            **{f"baseline_{metric}": value for metric, value in metrics(baseline).items()},
        }
        for name, (ours, baseline) in {"all": np.hstack(list(ranks.values())), **ranks}.items()
        if len(ours) >= _FEWEST_FOR_A_RELATION
    ]


def _with(relation: int, triples: Ids) -> Ids:
    chosen: Ids = triples[triples[:, 1] == relation]
    return chosen


def _root(model: int, family: dict[int, int]) -> int:
    seen = set()
    while model in family and model not in seen:
        seen.add(model)
        model = family[model]
    return model
