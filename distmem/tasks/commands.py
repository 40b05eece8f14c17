"""Hold the help text of the statements that are not tasks.

A method of `Memory` answers each of these, since they write to the memory or to a file, or read the registry itself.
"""

from distmem.expressions.registry import FUNCTIONS
from distmem.tasks.task import HelpTopic

EXPLAIN_HELP = HelpTopic(
    keyword="explain",
    example="explain similarity city, town",
    summary="what made a score",
    syntax="explain QUERY",
    notes=("QUERY is a similarity, fit, analogy or classify query. The contributions add up to its score.",),
)
PLOT_HELP = HelpTopic(
    keyword="plot",
    example='plot dog, cat, car, bus into 2 to "map.png"',
    summary="a figure, as PNG, SVG or PDF",
    syntax='plot WHAT [by METHOD] [in SPACE] to "FILE"',
    notes=(
        "WHAT is WORD, ... [into N]; or WORD : WORD, ... for arrows; or ROLE of VERB; or spectrum of SPACE;",
        'or ratings of "SET"; or models of "SET", ..., which takes lists after `by` and `in`.',
    ),
)
EXPORT_HELP = HelpTopic(
    keyword="export",
    example='export lmi(dep) to "tensor.txt"',
    summary="a file for another tool",
    syntax='export EXPRESSION to "FILE" [as FORMAT]',
    notes=("FORMAT is tensor, sm, dm, mtx, npz, word2vec, bin or glove. By default the extension decides.",),
)
LET_HELP = HelpTopic(
    keyword="let",
    example="let s = svd(ppmi(dep.w1_lw2), rank=50)",
    summary="a name for a space",
    syntax="let NAME = EXPRESSION",
    notes=(
        "A tensor (dep, lex, type, role) becomes a matrix with .w1_lw2, .w1w2_l, .w1l_w2 or .l_w1w2.",
        f"The functions are {', '.join(FUNCTIONS)}. `help svd` lists one's settings.",
    ),
)
SPACES_HELP = HelpTopic(keyword="spaces", example="spaces", summary="what the memory holds", syntax="spaces")
DROP_HELP = HelpTopic(
    keyword="drop", example="drop s", summary="a name or a cached space removed", syntax="drop NAME|EXPRESSION"
)
HELP_HELP = HelpTopic(keyword="help", example="help fit", summary="the full form of a query", syntax="help [QUERY]")
