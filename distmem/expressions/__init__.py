"""Resolve, evaluate and name space expressions.

`Workspace` is the entry point. It resolves an expression with a `NameScope`, and looks its value up in a `ValueCache`
before an `Evaluator` computes it from the functions in `registry`. `naming` and `inventory` change and list what a
memory has stored.
"""
