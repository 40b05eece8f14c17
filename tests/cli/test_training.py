import pytest


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("glove --window 2 --set window=3", "window=3 contradicts --window 2"),
        ("glove --min-count 2 --set MIN_COUNT=3", "min_count=3 contradicts --min-count 2"),
        ("word2vec --cbow --set architecture=skipgram", "contradicts --cbow"),
        ("glove --set epochs=1 --set epochs=2", "'epochs' twice"),
        ("glove --set name=mine", "glove has no setting 'name'"),
        ("GloVe --cbow", "does not apply to glove"),
        ("glove --workers 0", "--workers must be an integer >= 1"),
    ],
)
def test_train_rejects_option_without_effect(command, own_toy, arguments, message):
    code, _, error = command("train", own_toy.path, *arguments.split())
    assert (code, own_toy.manifest.trained) == (1, {})
    assert message in error
