"""`llmkg embed`, `similar` and `predict`."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from llmkg.cli.output import format_option, note, print_record, print_rows
from llmkg.cli.show import kind_option
from llmkg.schema.vocabulary import Kind

if TYPE_CHECKING:
    from llmkg.embed.questions import Answers
    from llmkg.embed.training import Trained

_PICTURES = (".png", ".svg", ".pdf")
_top_option = click.option(
    "--top", type=click.IntRange(1, 100_000), default=10, show_default=True, help="How many to list."
)


def _picture(_: click.Context, __: click.Parameter, path: Path | None) -> Path | None:
    if path and path.suffix.lower() not in _PICTURES:
        raise click.BadParameter(f"the name must end in {', '.join(_PICTURES)}.")
    if path and not path.parent.is_dir():
        raise click.BadParameter(f"there is no folder {path.parent}.")
    return path


@click.command()
@click.option(
    "--triples",
    "folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Use no database: train and score on this folder's train, valid and test .tsv[.gz].",
)
@click.option("--model", type=click.Choice(["transe", "complex", "rotate"], False), help="[default: transe]")
@click.option("--dim", type=click.IntRange(2, 4096), help="Real numbers in a vector.")
@click.option("--blocks", type=click.IntRange(1, 16), help="Train a vector as this many separate parts.")
@click.option("--negatives", type=click.IntRange(1), help="Wrong answers scored for each question.")
@click.option("--epochs", type=click.IntRange(1, 100_000), help="The most passes over the triples.")
@click.option("--norm", type=click.IntRange(1, 2), help="TransE's distance, L1 or L2.")
@click.option("--loss", type=click.Choice(["softmax", "margin"]), help="[default: softmax]")
@click.option("--margin", type=click.FloatRange(0, 1000), help="For the margin loss.  [default: 1]")
@click.option("--reciprocal/--no-reciprocal", default=None, help="Learn each relation's inverse apart.  [default: yes]")
@click.option("--near-negatives", type=click.IntRange(0), help="How many negatives lie within two steps of the entity.")
@click.option("--batch-size", type=click.IntRange(1), help="Questions in one step.")
@click.option("--shared-by", type=click.IntRange(1), help="Questions that share their negatives.  [default: the batch]")
@click.option("--learning-rate", type=click.FloatRange(0, 1000, min_open=True), help="Adagrad's, at the start.")
@click.option("--seed", type=click.IntRange(0), help="With one thread, a seed gives the same vectors.  [default: 0]")
@click.option("--threads", type=click.IntRange(1, 256), help="Threads that train at once.")
@click.option("--plot-loss", type=click.Path(path_type=Path), callback=_picture, help="Draw the loss curve here.")
@click.option("--plot-map", type=click.Path(path_type=Path), callback=_picture, help="Draw a map of the models here.")
@format_option
def embed(
    folder: Path | None, plot_loss: Path | None, plot_map: Path | None, output_format: str, **options: Any
) -> None:
    """Train vectors on the graph's facts, store them, and score them on held-out facts.

    Unset numbers follow from the model and the size of the data.

    \b
    Example:
      llmkg embed --plot-map models.png
      llmkg embed --triples fb15k-237/ --model complex --format json
    """
    if folder and plot_map:
        raise click.UsageError("--plot-map draws the graph's models, so it cannot go with --triples.")
    choices = {name: value for name, value in options.items() if value is not None}
    if folder:
        trained = _embed_folder(folder, choices, output_format)
    else:
        trained = _embed_graph(choices, plot_map, output_format)
    if plot_loss:
        from llmkg.embed.plots import plot_losses

        plot_losses(trained.losses, trained.validation, plot_loss)


def _embed_folder(folder: Path, choices: dict[str, Any], output_format: str) -> "Trained":
    started = time.perf_counter()
    from llmkg.embed.evaluation import metrics, rank_test_split
    from llmkg.embed.settings import settings_for
    from llmkg.embed.training import train
    from llmkg.embed.triples import read_splits

    splits = read_splits(folder)
    settings = settings_for(len(splits.entities), len(splits.train), **choices)
    trained = train(splits, settings)
    result = {
        **metrics(rank_test_split(trained.vectors, splits, settings.threads)),
        "validation_mrr": max(trained.validation.values()),
        **_effort(trained, started, output_format),
    }
    print_record(result | {name: value for name, value in vars(settings).items() if name not in result}, output_format)
    return trained


def _embed_graph(choices: dict[str, Any], plot_map: Path | None, output_format: str) -> "Trained":
    started = time.perf_counter()
    from llmkg.embed.graph_vectors import train_on_graph
    from llmkg.graph.connection import connect

    with connect() as graph:
        stored, trained, held_out = train_on_graph(graph, **choices)
        note(f"Stored {stored.dim}-number vectors of {stored.entities:,} entities, from {stored.triples:,} triples.")
        if not held_out:
            note("Too little to evaluate: the graph has too few facts that could be held out and still be guessed.")
        if output_format == "json":
            print_record({**vars(stored), **_effort(trained, started, "json"), "held_out": held_out}, "json")
        elif held_out:
            print_rows(held_out, output_format)
        if plot_map:
            from llmkg.embed.plots import plot_models

            plot_models(graph, plot_map)
    return trained


def _effort(trained: "Trained", started: float, output_format: str) -> dict[str, object]:
    losses = [round(loss, 4) for loss in trained.losses]
    return {
        "seconds": round(time.perf_counter() - started, 2),
        "pairs_per_second": round(trained.pairs_per_second),
        "epochs": len(losses),
        **({"losses": losses} if output_format.startswith("json") else {"last_loss": losses[-1]}),
    }


@click.command()
@click.argument("name")
@kind_option
@_top_option
@format_option
def similar(name: str, kind: Kind | None, top: int, output_format: str) -> None:
    """The entities of the same kind whose vectors are nearest, and the facts that they share.

    \b
    Example:
      llmkg similar "Llama 2"
    """
    from llmkg.embed import questions
    from llmkg.graph.connection import connect

    with connect() as graph:
        _print_answers(questions.similar(graph, name, kind, top), output_format)


@click.command()
@click.argument("name")
@click.argument("relation")
@click.option("--head", is_flag=True, help="Ask the other way round: what has this relation to NAME?")
@click.option("--cosine", is_flag=True, help="Rank by cosine instead of the model's own score.")
@_top_option
@format_option
def predict(name: str, relation: str, head: bool, cosine: bool, top: int, output_format: str) -> None:
    """Rank likely answers. They are guesses and are never stored; `known` marks those that are facts already.

    RELATION is a relationship such as developed_by or based_on, or open_source, size_class or year.

    \b
    Example:
      llmkg predict Mistral-7B-Instruct-v0.3 open_source
      llmkg predict "Mistral AI" developed_by --head
    """
    from llmkg.embed import questions
    from llmkg.graph.connection import connect

    with connect() as graph:
        _print_answers(questions.predict(graph, name, relation, head, cosine, top), output_format)


def _print_answers(answers: "Answers", output_format: str) -> None:
    print_rows(answers.rows, output_format)
    if answers.graph_changed:
        note("The graph has changed since these vectors were trained. Run `llmkg embed` to renew them.")
