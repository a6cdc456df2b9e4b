import gzip
import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from llmkg.embed import kernels
from llmkg.embed.evaluation import Vectors, filtered_ranks, metrics, rank_answers, rank_test_split
from llmkg.embed.objective import gradients
from llmkg.embed.sampling import Sampler, inclusion_chances
from llmkg.embed.settings import settings_for
from llmkg.embed.training import train
from llmkg.embed.triples import KnownAnswers, read_splits


@pytest.fixture
def folder(tmp_path):
    """A 12 by 12 grid, in which each step can be inferred from the others. Chance gives an MRR of 0.04."""
    steps = {"east": (1, 0), "north": (0, 1), "north-east": (1, 1), "far east": (2, 0), "south-east": (1, -1)}
    lines = [
        f"{x} {y}\t{name}\t{x + dx} {y + dy}\n"
        for x in range(12)
        for y in range(12)
        for name, (dx, dy) in steps.items()
        if x + dx < 12 and 0 <= y + dy < 12
    ]
    np.random.default_rng(0).shuffle(lines)
    (tmp_path / "train.tsv.gz").write_bytes(gzip.compress("".join(lines[80:]).encode()))
    (tmp_path / "valid.tsv").write_text("".join(lines[:40]))
    (tmp_path / "test.tsv").write_text("".join(lines[40:80]), newline="\r\n")
    return tmp_path


def settings_of(splits, **choices):
    return settings_for(len(splits.entities), len(splits.train), **choices)


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--norm 2",
        "--threads 2",
        "--blocks 2 --model rotate",
        "--model complex",
        "--model rotate",
        "--loss margin --no-reciprocal --negatives 1 --shared-by 1",
        "--loss margin --no-reciprocal --norm 2 --margin 0.2",
    ],
)
def test_every_recipe_learns(llmkg, folder, options):
    arguments = ["--dim", 32, "--epochs", 150, "--batch-size", 128, "--format", "json", *options.split()]
    result = json.loads(llmkg("embed", "--triples", folder, *arguments).stdout)
    assert result["mrr"] > 0.15
    assert result["hits_at_1"] <= result["hits_at_3"] <= result["hits_at_10"] <= 1
    assert len(result["losses"]) == result["epochs"]
    assert result["losses"][-1] < result["losses"][0] / 2
    assert {"seconds", "pairs_per_second"} <= result.keys()


def test_one_seed_gives_the_same_vectors_whatever_the_test_split(folder):
    splits = read_splits(folder)
    first, again, other = (
        train(each, settings_of(splits, epochs=5, seed=seed, threads=1)).vectors
        for each, seed in ((splits, 7), (replace(splits, test=splits.test[:0]), 7), (splits, 8))
    )
    assert np.array_equal(first.entities, again.entities)
    assert np.array_equal(first.relations, again.relations)
    assert not np.array_equal(first.entities, other.entities)


def test_blocks_differ_and_give_the_same_vectors_on_any_number_of_threads_up_to_theirs(folder):
    splits = read_splits(folder)
    one, three = (train(splits, settings_of(splits, epochs=5, dim=24, blocks=3, threads=n)).vectors for n in (1, 3))
    assert np.array_equal(one.entities, three.entities)
    assert not np.allclose(one.entities[:, :8], one.entities[:, 8:16])


def test_training_stops_when_validation_gets_no_better_and_keeps_the_best(folder):
    splits = read_splits(folder)
    splits = replace(splits, valid=splits.valid[:, ::-1].copy())  # false triples, which learning cannot help
    trained = train(splits, settings_of(splits, dim=32, epochs=200))
    assert len(trained.losses) < 200
    known = KnownAnswers(splits.both_ways(splits.train, splits.valid))
    kept = metrics(rank_answers(trained.vectors, splits.both_ways(splits.valid), known))["mrr"]
    assert kept == max(trained.validation.values()) > trained.validation[len(trained.losses)]


@given(st.lists(st.tuples(st.integers(0, 3), st.booleans()), min_size=1, max_size=40))
def test_ranks_are_filtered_with_ties_at_their_middle(entities):
    scores = np.array([[score for score, _ in entities]], np.float32)
    true = [number for number, (_, is_true) in enumerate(entities) if is_true or number == 0]
    known = KnownAnswers(np.array([[0, 0, answer] for answer in true]))
    field = sorted([entities[0][0], *(score for score, is_true in entities[1:] if not is_true)], reverse=True)
    places = [place for place, score in enumerate(field, 1) if score == entities[0][0]]
    assert filtered_ranks(scores, np.zeros((1, 3), np.int64), known).tolist() == [sum(places) / len(places)]


def test_equal_vectors_rank_in_the_middle_both_ways_and_unseen_entities_count(tmp_path):
    for name, text in {"train": "a\tr\tb\na\tr\tc\n", "valid": "d\tr\tb\n", "test": "a\tr\te\n"}.items():
        (tmp_path / f"{name}.tsv").write_text(text)
    vectors = Vectors("transe", "l2", np.ones((5, 4), np.float32), np.ones((2, 4), np.float32))
    assert rank_test_split(vectors, read_splits(tmp_path)).tolist() == [2, 3]


@given(st.lists(st.integers(1, 10_000), min_size=1, max_size=50), st.data())
def test_inclusion_chances(weights, data):
    draws = data.draw(st.integers(1, len(weights)))
    chances = inclusion_chances(np.array(weights, float), draws)
    assert chances.sum() == pytest.approx(draws)
    assert 0 < chances.min() <= chances.max() <= 1
    assert np.all(np.diff(chances[np.argsort(weights)]) >= 0)


def test_no_true_answer_is_a_negative_and_every_question_is_asked(folder):
    splits, random = read_splits(folder), np.random.default_rng(0)
    questions = splits.both_ways(splits.train, splits.train[:, ::-1])
    facts = set(map(tuple, questions.tolist()))
    sampler = Sampler(questions, 144, settings_of(splits, negatives=40, near_negatives=4, shared_by=8), random)
    batches = sampler.shuffle(random)
    assert set(batches.ravel()) == set(range(len(questions)))
    batch = sampler.batch(batches[0], random)
    assert all(len(set(group)) == 36 for group in batch.shared)
    negatives = np.hstack([batch.own[:, 1:], batch.shared.repeat(8, axis=0)])
    hidden = np.isinf(np.hstack([batch.own_offsets[:, 1:], batch.shared_offsets]))
    for anchor, relation, candidates, row in zip(batch.anchors, batch.relations, negatives, hidden, strict=True):
        walked_back = [column < 4 and candidate == anchor for column, candidate in enumerate(candidates)]
        assert np.array_equal(
            row, np.logical_or(walked_back, [(anchor, relation, each) in facts for each in candidates])
        )


@pytest.mark.parametrize("choices", [{"norm": 1}, {"norm": 2}, {"model": "complex"}, {"model": "rotate"}], ids=str)
def test_the_gradient_is_the_slope_of_the_loss(folder, choices):
    """This needs no torch, unlike the exact comparison with autograd."""
    splits, random = read_splits(folder), np.random.default_rng(0)
    settings = replace(settings_of(splits, dim=8, negatives=16, **choices), n3_weight=0)
    sampler = Sampler(splits.both_ways(splits.train), 144, settings, random)
    batch = sampler.batch(sampler.shuffle(random)[0], random)
    entities, relations = (random.standard_normal((count, 8), np.float32) for count in (144, 10))
    found = gradients(entities, relations, batch, settings)
    d_entities, d_relations = np.zeros_like(entities), np.zeros_like(relations)
    np.add.at(d_entities, found.entity_ids, found.entities)
    np.add.at(d_relations, found.relation_ids, found.relations)
    above, below = (
        gradients(entities + step * d_entities, relations + step * d_relations, batch, settings).mean_loss
        for step in (1e-4, -1e-4)
    )
    slope = (above - below) * settings.batch_size / 2e-4
    assert slope == pytest.approx((d_entities**2).sum() + (d_relations**2).sum(), rel=0.02)


def test_adagrad_adds_up_a_repeated_row_before_its_step():
    table, history, ids = np.zeros((3, 2), np.float32), np.zeros(3, np.float32), np.array([2, 0, 2])
    kernels.adagrad(table, history, ids, ids.argsort(), np.array([[1, 0], [-3, 3], [1, 2]], np.float32), 0.5)
    np.testing.assert_allclose(table, [[0.5, -0.5], [0, 0], [-0.5, -0.5]], rtol=1e-6)
    assert history.tolist() == [9, 0, 4]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("valid.tsv", None, "has no valid.tsv or valid.tsv.gz"),
        ("valid.tsv", b"\n", "holds no triples"),
        ("test.tsv", b"a\tr\tb\na r b\n", "test.tsv, line 2"),
        ("test.tsv", b"a\tr\t\xff\n", "cannot be read"),
        ("train.tsv.gz", gzip.compress(b"a\tr\tb\n" * 99, mtime=0)[:-12], "cannot be read"),
    ],
)
def test_bad_files_are_named(llmkg, folder, name, content, cause):
    (folder / name).unlink() if content is None else (folder / name).write_bytes(content)
    result = llmkg("embed", "--triples", folder)
    assert result.exit_code == 1
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--model complex --dim 7", "must be even"),
        ("--dim 10 --blocks 3", "multiple of --blocks"),
        ("--model rotate --norm 1", "TransE alone"),
        ("--negatives 4 --near-negatives 4", "fewer than"),
        ("--dim 4096 --shared-by 1 --batch-size 1000", "gigabytes"),
        ("--dim 0", "not in the range"),
        ("--learning-rate nan --epochs 1", "diverged"),
        ("--plot-map map.png", "cannot go with --triples"),
        ("--plot-loss loss.txt", "must end in"),
    ],
)
def test_bad_settings_are_refused(llmkg, folder, options, cause):
    result = llmkg("embed", "--triples", folder, *options.split())
    assert result.exit_code
    assert cause in result.stderr


@pytest.mark.parametrize("model", ["transe", "complex", "rotate"])
def test_one_triple_is_enough_to_run(llmkg, tmp_path, model):
    for name in ("train", "valid", "test"):
        (tmp_path / f"{name}.tsv").write_text("a\tr\ta\n")
    assert json.loads(llmkg("embed", "--triples", tmp_path, "--model", model, "--format", "json").stdout)["mrr"] == 1
