"""Reads "source target" lines, and prints the modularity and seconds of each reference Leiden, as JSON."""
import json
import random
import sys
import time

import igraph
import leidenalg

path, runs = sys.argv[1], int(sys.argv[2])
graph = igraph.Graph.Read_Edgelist(path, directed=False)


def with_igraph(seed, iterations):
    random.seed(seed)
    return graph.community_leiden(objective_function="modularity", n_iterations=iterations).membership


def with_leidenalg(seed, iterations):
    kind = leidenalg.ModularityVertexPartition
    return leidenalg.find_partition(graph, kind, n_iterations=iterations, seed=seed).membership


def measure(detect, iterations):
    found = []
    for seed in range(1, runs + 1):
        started = time.perf_counter()
        membership = detect(seed, iterations)
        seconds = time.perf_counter() - started
        found.append({"modularity": graph.modularity(membership), "seconds": seconds})
    return found


# Both do two iterations by default. With -1 they go on until nothing improves.
print(json.dumps([measure(with_igraph, 2), measure(with_igraph, -1), measure(with_leidenalg, 2)]))
