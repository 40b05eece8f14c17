"""Solve analogies, a : b :: c : d, by the offsets of word vectors, by the links between the words, or by both."""
