def test_remove_page_breaks_removes_running_headers(read_file):
    pages = ["Owl Review 1\n\nThe owl caught\n\n1\n", "Owl Review 2\n\na mouse.\n\nPage 2 of 2\n"]
    assert read_file("\f".join(pages)).texts == ["The owl caught a mouse."]
