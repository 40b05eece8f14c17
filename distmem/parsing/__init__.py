"""Parse paragraphs into a `ParsedCorpus`: find a spaCy pipeline, and run it with stock spaCy or the fast parser."""
