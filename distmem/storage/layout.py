"""Name the files and subdirectories of a memory directory."""

import re

MANIFEST = "manifest.json"
CHECKSUMS = "checksums.json"  # one in each part

# Each of these subdirectories holds the parts of one kind.
SHARDS = "shards"
VOCABULARY = "vocabulary"
TENSORS = "tensors"
TRAINED = "trained"
SPACES = "spaces"  # the cache, whose parts the manifest does not list
PART_KINDS = (SHARDS, VOCABULARY, TENSORS, TRAINED, SPACES)

PART_NAME = re.compile("[0-9a-f]{32}")  # a 128-bit digest
