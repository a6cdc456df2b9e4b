"""Training from end to end, on an encoder small enough to take seconds."""

import json
import random

import pytest

from llmkg.ml.annotation import Annotation, Relation, Span, to_record
from llmkg.ml.extractor import Extractor
from llmkg.ml.labels import Labels
from llmkg.ml.model_files import SHIPPED, TOKENIZER
from llmkg.ml.training.calibration import calibrate
from llmkg.ml.training.generated import Patterns
from llmkg.ml.training.names import Names
from llmkg.ml.training.settings import Settings, hold_out

LINES = ["{o1} made {m1}. => m1 developed_by o1", "{o1} hosts {m1}."]


@pytest.fixture(scope="module")
def sentences():
    patterns, names, rng = Patterns(), Names([]), random.Random(0)
    return [patterns.fill(line, names, rng) for line in LINES * 150]


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    transformers = pytest.importorskip("transformers")
    folder = tmp_path_factory.mktemp("encoder")
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_file=str(SHIPPED / TOKENIZER))
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
    transformers.set_seed(0)
    transformers.BertModel(transformers.BertConfig(vocab_size=len(tokenizer), **sizes)).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def test_a_trained_model_learns_and_is_selected_by_its_folder(llmkg, encoder, sentences, tmp_path):
    labels, model = tmp_path / "labels.jsonl", tmp_path / "model"
    labels.write_text("\n".join(json.dumps(to_record(sentence)) for sentence in sentences))
    train = ("train", labels, "-o", model, "--encoder", encoder, "--threads", 1, "--rate", 0.003)
    assert llmkg(*train, "--epochs", 16).exit_code == 0
    rows = {
        row["label"]: row for row in json.loads(llmkg("evaluate", labels, "--model", model, "--format", "json").stdout)
    }
    assert rows["developed_by"]["f1"] > 0.8
    assert Extractor(model).version != Extractor().version
    assert "other sentences or settings" in llmkg(*train, "--epochs", 2).stderr
    assert "entity types" in llmkg(*train, "--generated", 5).stderr
    assert "Cannot load the encoder" in llmkg("train", labels, "-o", model, "--encoder", tmp_path).stderr


def test_a_stopped_run_resumes_to_the_same_weights(encoder, sentences, tmp_path, monkeypatch):
    from llmkg.ml.training import trainer

    settings, few = Settings(str(encoder), epochs=2), sentences[:60]
    whole = trainer.fit(few, settings, tmp_path / "whole").network.state_dict()
    run_epoch, epochs = trainer._run_epoch, []

    def stop_once(*arguments):
        epochs.append(arguments[3])
        if len(epochs) == 2:
            raise KeyboardInterrupt
        run_epoch(*arguments)

    monkeypatch.setattr(trainer, "_run_epoch", stop_once)
    with pytest.raises(KeyboardInterrupt):
        trainer.fit(few, settings, tmp_path / "stopped")
    resumed = trainer.fit(few, settings, tmp_path / "stopped").network.state_dict()
    assert epochs == [0, 1, 1]
    assert all(whole[name].equal(resumed[name]) for name in whole)


def test_a_sentence_is_held_out_whatever_else_is_given(sentences):
    kept, held = hold_out(sentences, 0.2)
    assert 30 < len(held) < 90
    assert hold_out(held + kept[:5], 0.2) == (kept[:5], held)


def test_a_dearer_false_relation_raises_the_threshold():
    def sentence(*confidences):
        relations = tuple(Relation(1, "developed_by", 0, confidence) for confidence in confidences)
        return Annotation("A B", (Span(0, 1, "ORG"), Span(2, 3, "MODEL")), relations)

    gold = [sentence(1)] * 16 + [sentence()] * 4
    candidates = [sentence(0.97)] * 10 + [sentence(0.62)] * 10
    cheap, dear = (calibrate(gold, candidates, Labels.seen_in(gold), cost)["developed_by"] for cost in (1, 4))
    assert cheap < 0.62 < dear
