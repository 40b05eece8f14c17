import json


def test_wikiextractor_elements_and_json_give_same_text(read_file):
    body = "Owl & Co\n\nThe owl ( ; ) hunts.\nSection::::Diet.\nIt eats mice.\n"
    url = "https://example.org/wiki?curid=4"
    elements = f'<doc id="4" url="{url}" title="Owl &amp; Co">\n{body}\n</doc>\n'
    record = json.dumps({"id": "4", "url": url, "title": "Owl & Co", "text": body}) + "\n"
    for text in (elements, record):
        assert read_file(text * 2, "wiki_00")[:2] == (["The owl hunts.", "It eats mice."] * 2, ["Owl & Co"] * 2)
