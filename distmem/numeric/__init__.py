"""Array operations, sparse kernels and decompositions, on plain arrays."""
