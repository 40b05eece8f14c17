"""Extract <word, link, word> tuples from a parsed corpus, with one module for each link scheme."""
