"""MEN's rho for each model of a finished project, in one slice."""

import argparse

from reference import men

from clusterlab.analyses.clusters.stored import rows_of
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.results import Results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project")
    parser.add_argument("slice")
    options = parser.parse_args()
    results = Results(ProjectFolder(options.project))
    for row in rows_of(results, "runs", only=options.slice):
        rho, pairs = men(results.vectors(options.slice, row["model"], row["repeat"]))
        print(
            f"{row['model']:<14} seed {row['seed']} {row['epochs']:>3} epochs  {rho:.3f} ({pairs})"
        )


if __name__ == "__main__":
    main()
