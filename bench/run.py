"""Times Shove beside its peers, and prints the medians, the ratios and the same-work checks.

It fails if a harness or a check does, that of memory included. A missed time is only shown.
"""

import argparse
import sys
from pathlib import Path

from measure import SCENES, measure, plan
from report import chart, results_table, verdicts_table
from targets import judge_costs, judge_races


def parse_arguments() -> argparse.Namespace:
    known = [scene.name for scene in SCENES]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="*", help=f"default all: {' '.join(known)}")
    parser.add_argument("--programs", type=Path, default=Path("build/bench"), metavar="FOLDER",
                        help="where the harnesses are")
    parser.add_argument("--rounds", type=int, default=3, help="default 3; slow runs get fewer")
    parser.add_argument("--alone", action="store_true", help="run Shove and no other engine")
    parser.add_argument("--markdown", type=Path, metavar="FILE", help="also write the tables here")
    parser.add_argument("--svg", type=Path, metavar="FILE", help="write a chart of the ratios")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.scenes if name not in known]:
        parser.error(f"no scene is called {unknown[0]}; choose from {' '.join(known)}")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    jobs = plan(arguments.programs, arguments.scenes, peers=not arguments.alone)
    if missing := [job.program for job in jobs if not job.program.exists()]:
        sys.exit(f"{missing[0]} is missing: build it with `make bench-programs`")
    results = measure(jobs, arguments.rounds)
    races, costs = list(judge_races(results)), list(judge_costs(results))

    tables = [results_table(results)]
    if races:
        tables.append(verdicts_table(races, "Fastest peer", "Times faster", "At least"))
    if costs:
        tables.append(verdicts_table(costs, "Baseline", "Times as long", "At most"))
    markdown = "\n".join(tables)
    print(markdown)
    print("The peers also solve rigid-body dynamics and find contact points.")
    if arguments.markdown:
        arguments.markdown.write_text(markdown, encoding="utf-8")
    if arguments.svg:
        arguments.svg.write_text(chart(races), encoding="utf-8")
    wrong_work = any(verdict.faults for verdict in races + costs)
    return int(wrong_work or any(job.failed for job in jobs))


if __name__ == "__main__":
    sys.exit(main())
