"""Measure similarity as the cosine of two words' vectors (Baroni and Lenci 2010, sections 6.1.1 and 6.1.2)."""
