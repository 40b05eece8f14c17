"""Read files, strings and Docs as shards of input for the parser.

The modules, in the order in which data passes through them:

- `inputs`: the entry point, which classifies what the user passed.
- `discovery` and `catalogue`: find the files and detect their formats.
- `formats/`: one module a format, each with a `ReaderSpec` (see `spec`) that `registry` lists.
- `sharding`: group passages into pieces and shards.
- `paragraphs` and `cleaning/`: repair prose, in the workers.
- `annotation/` and `spacy_docs`: convert input that is parsed already.
- `deduplication/`: find repeated text in the finished parse.

`lines` and `delimited` decode files and split rows, for higher layers too. `conllu_writer` writes a parse.
"""
