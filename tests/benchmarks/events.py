"""`memory.score` on 100,000 events beside 100,000 single items, and its accuracy on the model-labelled events.

python tests/benchmarks/events.py MEMORY

The timed events are random: 1,000 verbs with an agent and a patient from 5,000 nouns, the most frequent of each. The
single items are those of fit.py.
"""

import argparse
from functools import partial
from pathlib import Path

import numpy as np
import pandas
from fit import make_random_items
from measure import describe_machine, measure_seconds

import distmem

LABELLED_EVENTS = Path(__file__).with_name("model_labelled_events.csv")


def measure_accuracy(memory, pairs, column):
    plausible = memory.score(pairs[["verb", "agent", "patient"]])
    foils = pairs[["verb", "foil_agent", "foil_patient"]].set_axis(["verb", "agent", "patient"], axis=1)
    return (plausible[column] > memory.score(foils)[column]).mean()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("memory")
    memory = distmem.open(parser.parse_args().memory)
    for (group, split), pairs in pandas.read_csv(LABELLED_EVENTS).groupby(["group", "split"]):
        accuracy = measure_accuracy(memory, pairs, "patient_fit" if group == "associate" else "fit")
        print(f"{group}, {split}: {accuracy:.0%} of {len(pairs)}")

    items = make_random_items(memory)
    agents = np.random.default_rng(1).permutation(items["noun"])
    events = pandas.DataFrame({"verb": items["verb"], "agent": agents, "patient": items["noun"]})
    item_seconds = measure_seconds(partial(memory.score, items), 2)
    event_seconds = measure_seconds(partial(memory.score, events), 2)
    print(
        f"{describe_machine()}; items: {item_seconds:.1f} s; "
        f"events: {event_seconds:.1f} s ({event_seconds / item_seconds:.1f} times as long)"
    )


if __name__ == "__main__":
    main()
