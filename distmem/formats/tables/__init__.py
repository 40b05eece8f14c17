"""Read and write users' tables of items, in CSV, TSV and XLSX."""
