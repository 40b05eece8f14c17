"""Parse the query language into syntax trees."""
