"""Apply renames of random symbols to a scratch clone, one after another. Then run its compiler on the result."""

import argparse
import random
import re
from pathlib import Path

from reviewbot.config import Settings
from reviewbot.errors import ReviewbotError
from reviewbot.facts import Kind
from reviewbot.git.repo import Repository
from reviewbot.queries.rename.plan import rename
from reviewbot.queries.workspace import Workspace


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path, help="Its files are edited.")
    parser.add_argument("paths", help="A regular expression for the files to draw symbols from.")
    parser.add_argument("--count", type=int, default=40)
    arguments = parser.parse_args()
    generator, applied = random.Random(0), 0
    with Repository.open(arguments.clone) as repo, Workspace(repo, Settings()) as workspace:
        for _ in range(arguments.count):
            view = workspace.view()
            paths = [path for path in sorted(view.files.sources) if re.search(arguments.paths, path)]
            symbols = [
                symbol
                for source in view.graph.resolver.sources(generator.sample(paths, min(len(paths), 5)))
                for symbol in source.definitions
                if symbol.is_symbol and symbol.name.isidentifier() and symbol.kind is not Kind.CONSTRUCTOR
            ]
            symbol = generator.choice(symbols)
            try:
                applied += rename(view, symbol.id, f"{symbol.name}Zq", apply=True).applied
            except ReviewbotError as error:
                print(f"{symbol.id}: {' '.join(error.cause.split())[:200]}")
    print(f"{applied} applied, {arguments.count - applied} refused")


if __name__ == "__main__":
    main()
