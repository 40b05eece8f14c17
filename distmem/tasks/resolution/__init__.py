"""Resolve the words that a user types to word ids of the vocabulary and to rows of a space."""
