"""Read corpus file formats. Each public module defines one `READER`, which `readers.registry` lists."""
