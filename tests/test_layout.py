"""The rules that keep the packages apart, the main job light and the docs true."""

import ast
import subprocess
import sys
from pathlib import Path

import click
import pytest
from reports import load, report

from llmkg.cli.main import main

ROOT = Path(__file__).parents[1]
MAY_IMPORT = {
    "schema": set(),
    "cypher": set(),
    "graph": {"schema", "cypher"},
    "ml": {"schema"},
    "ingest": {"schema", "ml", "graph"},
    "embed": {"schema", "graph"},
}


def imported_modules(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def commands(group=main, prefix="llmkg"):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        yield f"{prefix} {name}", command
        if isinstance(command, click.Group):
            yield from commands(command, f"{prefix} {name}")


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_imports_point_one_way(package):
    for path in (ROOT / package).rglob("*.py"):
        ours = {module.split(".")[1] for module in imported_modules(path) if module.startswith("llmkg.")}
        assert ours <= MAY_IMPORT[package] | {package}, path


def test_every_command_has_an_example_and_is_in_the_manual():
    manual = (ROOT / "docs" / "cli.md").read_text(encoding="utf-8")
    for name, command in commands():
        assert "Example" in command.help, name
        assert f"`{name}" in manual, name


def test_the_readme_links_every_page_of_the_manual():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in (ROOT / "docs").glob("*.md") if f"docs/{page.name}" not in readme] == []


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [(["--help"], {"neo4j", "numpy"}), (["build"], {"torch", "transformers"}), (["show", "Llama 2"], {"neomodel"})],
)
def test_a_command_loads_no_library_that_it_does_not_need(graph, arguments, unwanted):
    load(graph, report("a", ("Llama 2", "params", 7)))
    script = "import sys; from llmkg.cli.main import main; main(standalone_mode=False); print('', *sys.modules)"
    result = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True, check=True)
    assert not unwanted & set(result.stdout.splitlines()[-1].split())
