"""Find the events of stimulus sentences, with the parser and the role rules of the corpus, and score them."""
