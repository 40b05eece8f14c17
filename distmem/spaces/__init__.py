"""Vector spaces: labelled matrices, and the functions that count, weight, transform and train them."""
