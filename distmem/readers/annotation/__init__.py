"""Convert the annotation of parsed input to the columns, tags and trees that the link schemes expect."""
