"""Runs each command in docs/questions.md on the current graph, and writes its output back into the page.

python benchmarks/questions.py
"""

import os
import re
import subprocess
import sys
from pathlib import Path

PAGE = Path(__file__).parents[1] / "docs" / "questions.md"
WIDTH = 150


def run(block: re.Match[str]) -> str:
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    output = subprocess.run(block[1], shell=True, env=environment, capture_output=True, text=True, check=True)
    text = re.sub(r"file:///\S*/(\S+)(  )?", without_folder, output.stdout or output.stderr)
    lines = [line if len(line) <= WIDTH else line[: WIDTH - 1] + "…" for line in squeeze(text.splitlines())]
    return "\n".join([f"```console\n$ {block[1]}", *lines, "```"])


def without_folder(path: re.Match[str]) -> str:
    """A table's cell keeps its width, so that the columns stay aligned."""
    return f"…/{path[1]}".ljust(len(path[0]) if path[2] else 0)


def squeeze(lines: list[str]) -> list[str]:
    """Drop the blank columns that shortening the paths has left."""

    def is_gap(column: int) -> bool:
        return column >= 2 and all(not line[column - 2 : column + 1].strip() for line in lines)

    return ["".join(letter for column, letter in enumerate(line) if not is_gap(column)).rstrip() for line in lines]


if __name__ == "__main__":
    PAGE.write_text(re.sub(r"```console\n\$ (.+)\n(?s:.*?)```", run, PAGE.read_text()))
