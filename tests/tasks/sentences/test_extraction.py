"""Test the events that are found in sentences against analyses worked out from the grammar of English."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from distmem.tasks.sentences.extraction import MAX_SENTENCE_LENGTH, extract_stimuli
from distmem.tasks.sentences.selection import select_target

ARREST = "arrest: agent cop, patient crook"
SERVE = "serve: agent waitress, patient customer"
CUT = "cut: agent chef, patient bread, instrument knife"
# Each sentence with its events, the main one first.
EVENTS = {
    "The cop arrested the crook.": ARREST,
    "The crook was arrested by the cop.": ARREST,
    "THE COP ARRESTED THE CROOK": ARREST,
    "The Cop Arrested The Crook": ARREST,
    "The cop | arrested / the *crook* .": ARREST,
    "It was the crook that the cop arrested.": ARREST,
    "The day was hot. The cop arrested the crook.": ARREST,
    "The cop tried to arrest the crook.": f"{ARREST}; try: agent cop",
    "The boy said that the cop had arrested the crook.": f"{ARREST}; say: agent boy",
    "The teacher asked the boy to open the door.": "ask: agent teacher, patient boy; open: agent boy, patient door",
    "The owner forgot which customer the waitress had served.": f"{SERVE}; forget: agent owner",
    "The owner forgot which waitress had served the customer.": f"{SERVE}; forget: agent owner",
    "The owner forgot which waitress the customer served.": (
        "serve: agent customer, patient waitress; forget: agent owner"
    ),
    "The girl saw which fish the cats had eaten.": "eat: agent cat, patient fish; see: agent girl",
    "The owner asked the cook which meal the guests ordered.": (
        "order: agent guest, patient meal; ask: agent owner, patient cook"
    ),
    "Which customer did the waitress serve?": SERVE,
    "I know which knife the chef cut the bread with.": f"{CUT}; know: agent i",
    "I wonder which cop the crook was arrested by.": f"{ARREST}; wonder: agent i",
    "I wonder which girl the book was given to.": "give: patient book, recipient girl; wonder: agent i",
    "I know which dog the cat had run from in the park.": "run: agent cat, patient dog, location park; know: agent i",
    "The knife the chef cut the bread with was sharp.": CUT,
    "The crook that the cop arrested admitted the error.": f"admit: agent crook, patient error; {ARREST}",
    "The reporter the senator attacked admitted the error.": (
        "admit: agent reporter, patient error; attack: agent senator, patient reporter"
    ),
    "The dog which chased the cat had eaten the bone.": "eat: agent dog, patient bone; chase: agent dog, patient cat",
    "The crook arrested by the cop was guilty.": ARREST,
    "The horse raced past the barn fell.": "fall: agent horse; race: patient horse, past barn",
    "The man left after the dog barked.": "leave: agent man; bark: agent dog",
    "The bread had been cutting by the chef.": "cut: agent bread, by chef",
    "The nanny tutors the boy": "tutor: agent nanny, patient boy",
    "The chef slices onions.": "slice: agent chef, patient onion",
    "dogs chase cats": "chase: agent dog, patient cat",
    "The rich robbed the poor.": "rob: agent rich, patient poor",
    "The co-worker's dog bit the mail-carrier.": "bite: agent dog, patient mail-carrier",
    "The lawyer is giving money to the beggar.": "give: agent lawyer, patient money, recipient beggar",
    "The boy saw which sphere the girl had explored.": "explore: agent girl, patient sphere; see: agent boy",
    "The fact that the cop left surprised the boy.": "surprise: agent fact, patient boy; leave: agent cop",
    "The author wrote a book in the winter.": "write: agent author, patient book, time winter",
    "The chef cut the bread with a knife in the kitchen.": f"{CUT}, location kitchen",
    "The mole lived in a hole in the ground.": "live: agent mole, location hole",
    "The sky is blue.": "",
    "The kitchen table.": "",
}


def format_events(stimulus):
    def format_event(event):
        arguments = ", ".join(f"{role} {word.removesuffix('-n')}" for _, role, word, *_ in event.arguments)
        return f"{event.verb.removesuffix('-v')}: {arguments}"

    return "; ".join(map(format_event, stimulus.events))


@pytest.fixture(scope="module")
def context(everyday):
    return everyday._load_context()


@pytest.fixture(scope="module")
def stimuli(context):
    return dict(zip(EVENTS, extract_stimuli(context, list(EVENTS)), strict=True))


@pytest.mark.parametrize("sentence", EVENTS)
def test_extract_stimuli_finds_events(stimuli, sentence):
    assert format_events(stimuli[sentence]) == EVENTS[sentence]


def test_extract_stimuli_reports_retagging(stimuli):
    assert stimuli["dogs chase cats"].notes == ["Read chase as a verb."]
    assert not stimuli["The cop arrested the crook."].notes


def test_extract_stimuli_is_independent_of_batch_and_thread(context, stimuli):
    with ThreadPoolExecutor(4) as pool:
        singles = list(pool.map(lambda sentence: extract_stimuli(context, [sentence])[0], EVENTS))
    assert singles == list(stimuli.values())


def test_extract_stimuli_keeps_every_row(context):
    sentences = ["Dogs bark.", " ", "Dogs bark.", "Der Hund schläft im Garten.", "a " * MAX_SENTENCE_LENGTH]
    first, blank, repeated, foreign, overlong = extract_stimuli(context, sentences)
    assert first == repeated
    assert foreign.forms[:2] == ["der", "hund"]
    assert blank.notes == ["The sentence is blank."]
    assert overlong.notes == ["The text has more than 2,000 characters."]


WORDS = "the which dog cats chase raced bit had was been by to with from that not and - 's , . cannot Ann".split()


@settings(max_examples=10)
@given(st.lists(st.lists(st.sampled_from(WORDS), max_size=10).map(" ".join) | st.text(max_size=12), max_size=20))
def test_extract_stimuli_keeps_positions_within_each_sentence(context, sentences):
    for stimulus in extract_stimuli(context, sentences):
        for event in stimulus.events:
            positions = [event.position, *(argument.position for argument in event.arguments)]
            assert all(0 <= position < len(stimulus.forms) for position in positions)


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("Cats.", ("chase-v", "patient")),
        ("the cats", ("chase-v", "patient")),
        ("cat", ("chase-v", "patient")),
        ("had chased", ("chase-v", None)),
        ("dog#1", ("bite-v", "agent")),
        ("dog #2", ("bite-v", "patient")),
        ("dog", "ambiguous target"),
        ("dog#3", "target not found"),
        ("ca", "target not found"),
        ("old", "no role"),
        (" ", "no target"),
    ],
)
def test_select_target_finds_word(context, target, expected):
    (stimulus,) = extract_stimuli(context, ["The dog that had chased the cats has bitten an old dog."])
    event, argument, status, _ = select_target(stimulus, target)
    assert (status or (event.verb, argument and argument.role)) == expected
