"""Define the command `info`."""

import textwrap
from collections.abc import Mapping, Sequence

import distmem
from distmem.cli.options import MemoryPath
from distmem.cli.output import print_output
from distmem.result import escape_control_characters

_TITLE_WIDTH = 10
_PARAGRAPH_WIDTH = 100
_BYTES_PER_MEGABYTE = 1e6


def run_info_command(memory_path: MemoryPath) -> None:
    """Describe a memory, with a paragraph for a paper, and check all its files."""
    memory = distmem.open(memory_path)
    memory.verify()
    megabytes = sum(path.stat().st_size for path in memory.path.glob("*/*/*.npy")) / _BYTES_PER_MEGABYTE
    disk_summary = f"{megabytes:,.1f} MB; shards: {len(memory.manifest.shards):,}; all checksums match"
    lines = _format_facts(memory.facts() | {"On disk": [disk_summary]})
    lines += ["", "For a methods section:", ""]
    lines += [textwrap.fill(line, _PARAGRAPH_WIDTH, break_on_hyphens=False) for line in memory.methods().split("\n")]
    print_output(escape_control_characters("\n".join(lines)))


def _format_facts(facts: Mapping[str, Sequence[str]]) -> list[str]:
    """Return one line per fact, with each title beside its first fact."""
    lines = []
    for title, texts in facts.items():
        for index, text in enumerate(texts):
            label = title if index == 0 else ""
            lines.append(label.ljust(_TITLE_WIDTH) + text)
    return lines
