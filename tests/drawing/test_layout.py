from sheets_sync.base import limits
from sheets_sync.drawing.blocks import Block, ranks
from sheets_sync.drawing.layout import PHONE_WIDTH, height_for, lay_out, new_page, text_width


def test_text_is_measured_by_its_letters():
    assert text_width("iiii") < text_width("nnnn") < text_width("WWWW") <= text_width("健二健二")


def test_each_wrapped_line_adds_to_the_height():
    one, two = height_for("word", 100), height_for("word\nword", 100)
    assert one < two == height_for("seventeen eighteen", 100) < height_for("x" * 40, 100)


def test_a_row_is_as_tall_as_its_fullest_cell():
    table = Block(header=("Name", "Note"), rows=[("Ann", "short"), ("Bob", "long words " * 20)])
    page = lay_out(new_page("Test", "Title"), [table])
    assert 4 not in page.heights
    assert page.heights[5] >= height_for("long words " * 20, page.widths[2])


def test_text_too_long_for_a_row_goes_on_in_the_next_and_loses_nothing():
    words = [f"T{number}" for number in range(3000)]
    page = lay_out(new_page("Test", "Title"), [Block(notes=[" ".join(words)])], [500])
    assert " ".join(cell.value for cell in page.cells.values()).split() == ["Title", *words]
    assert max(page.heights.values()) < 545


def test_notes_facts_and_a_table_s_first_columns_fit_a_phone():
    name = "Bartholomew Featherstonehaugh the Younger"
    header = ("General", "Rank", "Score", "Change", "Won", "Side")
    table = Block("Generals", ["A note. " * 30], header, [(name, 1, 12, "+1 tile", 3, name)])
    page = lay_out(new_page("Test", name), [table])
    assert sum(page.widths[column] for column in (1, 2, 3, 4)) == PHONE_WIDTH
    assert {span.right for span in page.merges} == {4}

    page = lay_out(new_page("Test", name), [Block(rows=[(f"v {name}", "words " * 50)])])
    assert sum(page.widths.values()) == PHONE_WIDTH


def test_no_cell_is_longer_than_campaign_reads():
    text = "名" * 3 * limits.CELL_CHARACTERS
    blocks = [Block(text, [text], rows=[(text, text)]), Block(header=["A", "B"], rows=[(text, 1)])]
    page = lay_out(new_page("Test", "Title"), blocks)
    assert max(len(str(cell.value)) for cell in page.cells.values()) <= limits.CELL_CHARACTERS


def test_a_page_stops_at_the_last_row_that_campaign_reads(monkeypatch):
    monkeypatch.setattr(limits, "FILLED_ROWS", 50)
    page = lay_out(new_page("Test", "Title"), [Block(notes=["A line."] * 80)])
    assert max(page.cells) == (50, 1)
    assert "left out" in page.cells[50, 1].value


def test_ties_share_a_rank():
    assert ranks({"a": 1, "b": 5, "c": 3, "d": 3}) == {"b": 1, "c": 2, "d": 2, "a": 4}
