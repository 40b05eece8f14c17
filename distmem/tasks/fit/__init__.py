"""Score thematic fit: how well a noun suits a role of a verb (Baroni and Lenci 2010, section 6.1.4).

The modules, from the data to the answer:

- `role_counts`, `slots`: the words that a tensor has in each role of each verb.
- `model`: what a method is, and what it receives.
- `counts`, `prototypes`, `kernel`, `density`: the formulas, over word ids.
- `scoring`: resolves a user's words and applies a method.
- `percentiles`, `evidence`: the rank of a score in its slot, and the counts behind it.
- `ranking`, `heads`, `explanation`: the result tables.
- `methods`, `selection`, `tasks`: the registry of methods, the choice of inputs, and the queries.
"""
