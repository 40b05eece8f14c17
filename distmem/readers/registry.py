"""List the corpus file formats. To add one, define its `READER` in a module of `formats/` and list it here."""

from distmem.readers.formats import (
    chat,
    conllu,
    csv_table,
    docbin,
    jsonl,
    mediawiki,
    parquet,
    subtitles,
    text,
    vertical,
    wikiextractor,
)
from distmem.readers.spec import ReaderSpec

DEFAULT_READER = text.READER  # accepts any file, and is also the format of strings

# In order of detection. Binary formats come first, because the other tests decode the file.
READERS: dict[str, ReaderSpec] = {
    reader.name: reader
    for reader in (
        docbin.READER,
        parquet.READER,
        vertical.READER,
        mediawiki.READER,
        conllu.READER,
        jsonl.READER,
        subtitles.READER,
        chat.READER,
        csv_table.READER,
        wikiextractor.READER,
        DEFAULT_READER,
    )
}
