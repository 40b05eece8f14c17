"""Find the sentences that repeat earlier text. The rules are stated in docs/scale.md.

In order of use: `fingerprints` hashes the sentences of each shard, `outline` joins them in temporary files, `repeats`
finds the sentences that occur more than once, and `matching` decides which of these to drop. Only the last step holds
its arrays in memory, so memory use follows the number of repeated sentences and not the size of the corpus.
"""
