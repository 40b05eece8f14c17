"""Count, weight, matricize and decompose the word-link-word tensor."""
