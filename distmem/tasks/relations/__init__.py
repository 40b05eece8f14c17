"""Classify the semantic relation of word pairs, and find the links that express a relation."""
