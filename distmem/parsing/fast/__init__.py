"""Run a spaCy pipeline's own rules and weights over whole arrays. docs/parsing.md explains the method."""
