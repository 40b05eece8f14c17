"""Define the data model: the parsed corpus, its words, the vocabulary and token streams."""
