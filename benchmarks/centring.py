"""What mixed clusters (`--centre`) do to mixing and to stability, on a project with repeats."""

import argparse
from itertools import combinations

import numpy as np
from sklearn.metrics import adjusted_rand_score

from clusterlab.analyses.clusters.stored import clustering_of
from clusterlab.clustering.measures import mixing
from clusterlab.clustering.tree import cut, points_of
from clusterlab.clustering.ward import ward
from clusterlab.corpus.tagsets import PROPN
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.results import Results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project")
    results = Results(ProjectFolder(parser.parse_args().project))
    seeds = range(results.settings.repeats)
    print("model,centred,mixing,self_ari")
    for model in results.models:
        for centre in (False, True):
            mixed, stable = [], []
            for name in results.finished:
                cuts = clustering_of(results, name, model).cuts
                matrices = (results.vectors(name, model, seed).of(cuts.words) for seed in seeds)
                trees = (ward(points_of(matrix, cuts.kinds, centre)) for matrix in matrices)
                labels = [cut(tree, results.settings.k) for tree in trees]
                mixed += [mixing(one, cuts.kinds == PROPN) for one in labels]
                stable += [adjusted_rand_score(*pair) for pair in combinations(labels, 2)]
            print(f"{model},{centre},{np.mean(mixed):.2f},{np.mean(stable):.2f}")


if __name__ == "__main__":
    main()
