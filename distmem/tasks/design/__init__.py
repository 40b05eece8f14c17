"""Design the stimuli of an experiment.

The modules, from the data to the answer:

- `candidates`: the words that a participant will read as intended.
- `matching`: the properties on which an item's words must agree.
- `anomaly`: the words that are furthest from everything that fills a slot.
- `search`: what both designs share: the unused words, and the order in which verbs choose.
- `pairs`, `events`: the two designs, and their result tables.
- `tasks`: the queries.
"""
