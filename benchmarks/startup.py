"""How long light commands take beside the least that they could. Run it on a built graph:

python benchmarks/startup.py
"""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from llmkg.graph.connection import connect

RUNS = 15
LLMKG = shutil.which("llmkg", path=Path(sys.executable).parent)
DRIVER = """
import os, neo4j
with neo4j.GraphDatabase.driver(os.environ["URI"], auth=(os.environ["LOGIN"], os.environ["PASSWORD"])) as driver:
    driver.execute_query("RETURN 1")
"""
# Each command, and the one that it is compared with.
COMMANDS = {
    "import click": ([sys.executable, "-c", "import click"], "import click"),
    "--help": ([LLMKG, "--help"], "import click"),
    "RETURN 1": ([sys.executable, "-c", DRIVER], "RETURN 1"),
    "show": ([LLMKG, "show", "Llama 2"], "RETURN 1"),
    "query descendants": ([LLMKG, "query", "descendants", "-p", "model=Llama 2"], "RETURN 1"),
    "query --cypher": ([LLMKG, "query", "--cypher", "RETURN 1"], "RETURN 1"),
    "licence": ([LLMKG, "licence", "Vicuna"], "RETURN 1"),
}


def main() -> None:
    with connect() as graph:
        address = graph.address
    environment = os.environ | {"URI": address.uri, "LOGIN": address.user, "PASSWORD": address.password}
    wall: dict[str, list[float]] = {name: [] for name in COMMANDS}
    processor: dict[str, list[float]] = {name: [] for name in COMMANDS}
    for _ in range(RUNS):  # in turns, so that a busy moment hits them all
        for name, (command, _) in COMMANDS.items():
            started, used = time.perf_counter(), sum(os.times()[2:4])
            subprocess.run(command, env=environment, capture_output=True, check=True)
            wall[name].append(time.perf_counter() - started)
            processor[name].append(sum(os.times()[2:4]) - used)
    print(f"Medians of {RUNS} runs\n{'':20}{'wall ms':>8}{'ratio':>7}{'client CPU ms':>15}{'ratio':>7}")
    for name, (_, baseline) in COMMANDS.items():
        seconds, used = median(wall[name]), median(processor[name])
        ratios = seconds / median(wall[baseline]), used / median(processor[baseline])
        print(f"{name:20}{seconds * 1000:8.0f}{ratios[0]:7.2f}{used * 1000:15.0f}{ratios[1]:7.2f}")


if __name__ == "__main__":
    main()
