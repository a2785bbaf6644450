"""Scores the product on labelled public repositories, and prints the tables of docs/accuracy.md."""

import argparse
import csv
import json
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

from tests.accuracy.clones import Clones
from tests.accuracy.scoring import CannotScore, Measure, score_history, score_phrases, score_repository, score_steps

HERE = Path(__file__).parent


def parse(arguments):
    parser = argparse.ArgumentParser(prog="python -m tests.accuracy.run", description=__doc__)
    parser.add_argument("repositories", type=Path, help="the folder that has the clones, each as OWNER+NAME")
    parser.add_argument("--command", help="the program to score; the one beside this Python if left out")
    parser.add_argument("--labels", type=Path, default=HERE, help="a folder with other label files")
    parser.add_argument("-v", "--verbose", action="store_true", help="list every miss")
    options = parser.parse_args(arguments)
    folder = None if options.command else str(Path(sys.executable).parent)
    program = shutil.which(options.command or "checkpoint", path=folder)
    if program is None:
        parser.error(f"there is no program {options.command or 'checkpoint'}")
    options.command = [str(Path(program).absolute())]
    return options


def read_phrases(file):
    with file.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))


def commands_for_what_is_missing(clones, cases):
    commits = defaultdict(set)
    for case in cases:
        commits[case["repo"]] |= {case[key] for key in ("commit", "written", "resumed") if key in case}
    return [line for name in sorted(commits) for line in clones.commands_to_complete(name, sorted(commits[name]))]


def score_each(score, command, clones, cases):
    for case in cases:
        try:
            yield from score(command, clones, case)
        except subprocess.CalledProcessError as error:
            raise CannotScore(f"{case['repo']}: git failed:\n{error.stderr}") from error
        except CannotScore as error:
            raise CannotScore(f"{case['repo']}: {error}") from error


def print_table(title, outcomes, with_misses):
    outcomes = list(outcomes)
    print(f"| Measure | {title} |\n|---|---|")
    for measure in Measure:
        if results := [each.is_right for each in outcomes if each.measure is measure]:
            print(f"| {measure.value} | {sum(results)}/{len(results)} |")
    if with_misses:
        for miss in (each for each in outcomes if not each.is_right):
            print(f"Missed ({miss.measure.value}): {miss.detail}")
    print(flush=True)


def main(arguments=None):
    options = parse(arguments)
    command, clones = options.command, Clones(options.repositories)
    repositories = json.loads((options.labels / "repositories.json").read_bytes())
    histories = json.loads((options.labels / "histories.json").read_bytes())
    steps = json.loads((options.labels / "steps.json").read_bytes())
    phrases = read_phrases(options.labels / "phrases.tsv")
    if commands := commands_for_what_is_missing(clones, repositories + histories + steps):
        print("Some repositories or commits are missing. Get them with:", *commands, sep="\n", file=sys.stderr)
        return 1
    tables = {
        f"{len(repositories)} repositories": score_each(score_repository, command, clones, repositories),
        f"{len(histories)} notes, read again later": score_each(score_history, command, clones, histories),
        **{
            f"{len(cases)} notes with finished steps ({name})": score_each(score_steps, command, clones, cases)
            for name in dict.fromkeys(case["set"] for case in steps)
            if (cases := [case for case in steps if case["set"] == name])
        },
        f"{len(phrases)} phrases": score_phrases(command, phrases),
    }
    try:
        for title, outcomes in tables.items():
            print_table(title, outcomes, options.verbose)
    except CannotScore as error:
        print(error, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.stdout.reconfigure(encoding="utf-8")
    sys.exit(main())
