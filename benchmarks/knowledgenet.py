"""Headquarters, founder, founding date and parent in KnowledgeNet fold 4, for named subjects.

python benchmarks/knowledgenet.py KNOWLEDGENET/facts.jsonl.gz
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path

from llmkg.cli.output import print_rows
from llmkg.ml.annotation import read_records
from llmkg.ml.extractor import Extractor
from llmkg.ml.scoring import Score

RELATIONS = {
    "HEADQUARTERS": "located_in",
    "FOUNDED_BY": "founded_by",
    "DATE_FOUNDED": "founded_on",
    "SUBSIDIARY_OF": "part_of",
}
PRONOUNS = {"it", "its", "we", "our", "us", "they", "their", "he", "his", "him", "she", "her", "i", "my", "me"}


def is_named(end: dict) -> bool:
    """Not a pronoun, nor a phrase such as "The company"."""
    words = end["text"].removeprefix("The ").removeprefix("the ")
    return end["text"].lower() not in PRONOUNS and not words.islower()


def main(path: Path) -> None:
    extractor = Extractor()
    counts: dict[str, Counter] = defaultdict(Counter)
    for _, record in read_records(path):
        asked = RELATIONS.keys() & record["annotated_for"]
        if record["fold"] != 4 or not asked:
            continue
        triples = extractor.annotate([record["text"]])[0].triples()
        for relation in asked:  # a sentence is labelled exhaustively for these alone
            found = {(head, tail) for head, label, tail in triples if label == RELATIONS[relation]}
            facts = [fact for fact in record["facts"] if fact["relation"] == relation]
            wanted = {
                (fact["subject"]["text"], fact["object"]["text"])
                for fact in facts
                if is_named(fact["subject"]) and fact["object"]["text"].lower() not in PRONOUNS
            }
            for name in (relation, "all"):
                counts[name].update(right=len(found & wanted), found=len(found), support=len(wanted))
    print_rows(({"relation": name} | Score(**counts[name]).figures() for name in (*RELATIONS, "all")), "table")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
