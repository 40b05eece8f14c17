"""List the tasks. Queries, `explain`, `help` and completion all read this registry.

To add a task, write a module that defines a `Task`, list it in `_ENTRIES`, and add its statement to
`grammar/query.lark`.
"""

from distmem.tasks import alternation, categories, commands, examples, properties, qualia, sketch
from distmem.tasks.analogy import tasks as analogy
from distmem.tasks.design import tasks as design
from distmem.tasks.fit import event_query
from distmem.tasks.fit import tasks as fit
from distmem.tasks.inspection import cells, dimensions, links
from distmem.tasks.relations import classification, similar_links
from distmem.tasks.sentences import query as sentences
from distmem.tasks.similarity import comparison, neighbours, synonyms
from distmem.tasks.task import HelpTopic, Task

# In the order in which `help` lists them. A bare `HelpTopic` documents a statement that `Memory` answers itself.
_ENTRIES: tuple[Task | HelpTopic, ...] = (
    neighbours.SIMILAR,
    comparison.COMPARE,
    synonyms.SYNONYM,
    categories.CLUSTER,
    properties.PROPERTIES,
    qualia.QUALIA,
    fit.FIT,
    fit.EXPECT,
    fit.LIST_VERBS,
    event_query.SCORE_EVENT,
    sentences.SCORE_SENTENCE,
    alternation.ALTERNATION,
    analogy.ANALOGY,
    classification.CLASSIFY,
    cells.RELATE,
    cells.CELLS,
    links.LINKS,
    similar_links.LINKS_LIKE,
    commands.EXPLAIN_HELP,
    examples.EXAMPLES,
    sketch.SKETCH,
    design.STIMULI,
    design.DESIGN_EVENTS,
    commands.PLOT_HELP,
    commands.EXPORT_HELP,
    commands.LET_HELP,
    dimensions.DIMENSIONS,
    commands.SPACES_HELP,
    commands.DROP_HELP,
    commands.HELP_HELP,
)
_TOPICS = [entry.help if isinstance(entry, Task) else entry for entry in _ENTRIES]

# By the name of the statement in the grammar.
TASKS = {entry.name: entry for entry in _ENTRIES if isinstance(entry, Task)}

# By the keyword that starts the query.
HELP_TOPICS = {topic.keyword: topic for topic in _TOPICS if topic is not None}
METHODS_BY_KEYWORD = {task.help.keyword: task.methods for task in TASKS.values() if task.help and task.methods}
EXPLAINABLE_KEYWORDS = tuple(task.help.keyword for task in TASKS.values() if task.help and task.explain)
