import re
from io import BytesIO
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

import openpyxl
import PIL.Image
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.drawing.image import Image
from openpyxl.formatting.rule import DataBarRule
from openpyxl.styles import Font
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.table import Table

from sheets_sync.base.errors import Unusable
from sheets_sync.books.grid import Page
from tests.books.xlsx.workbooks import (
    INDEXES,
    LINKS,
    MAIN,
    SHEET,
    STYLES,
    TYPE,
    TYPES,
    WORKBOOK,
    WORKBOOK_LINKS,
    bare,
    edited,
    job_pages,
    opened,
    unzipped,
)

pytestmark = pytest.mark.filterwarnings("ignore:Workbook contains no default style")

ZOE = bare('<row><c t="s"><v>0</v></c></row>', texts="<si><t>Zoë</t></si>")


def decorate(sheet):
    sheet.append(["Player", "Wins"])
    sheet.append(["Ann", 3])
    sheet["A2"].font = Font(name="Papyrus")
    sheet["A2"].comment = Comment("Owes subs", "Bob")
    chart, picture = BarChart(), BytesIO()
    chart.add_data(Reference(sheet, 2, 1, 2, 2))
    sheet.add_chart(chart)
    PIL.Image.new("RGB", (4, 4)).save(picture, "PNG")
    sheet.add_image(Image(picture))


@pytest.fixture
def rich(path):
    """The parts of a much-used workbook, with some that no library knows."""
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    decorate(sheet)
    sheet["D1"] = "=Map!A2"
    sheet.add_table(Table(displayName="Wins", ref="A1:B2"))
    sheet.conditional_formatting.add("B2", DataBarRule("min", None, "max", None, "0072B2"))
    workbook.defined_names["Leader"] = DefinedName("Leader", attr_text="Sheet!$A$2")
    workbook.create_chartsheet("Chart").add_chart(BarChart())
    workbook.save(path)
    unknown = {"xl/vbaProject.bin": bytes(range(256)), "customXml/élan.xml": b"<a  b = 'c'/>"}
    return unzipped(path.read_bytes()) | unknown


def written(path, parts=None, turn=1):
    opened(path, parts).write(*job_pages(turn))
    return unzipped(path.read_bytes())


def test_only_the_indexes_change(path, rich):
    after = written(path, rich)
    assert {part for part in rich if after[part] != rich[part]} == INDEXES
    workbook = openpyxl.load_workbook(path)
    assert workbook.sheetnames == ["Sheet", "Chart", "Map", "Record"]
    assert workbook["Sheet"]["A2"].font.name == "Papyrus"
    assert workbook["Record"].sheet_state == "hidden"
    assert "Leader" in workbook.defined_names


def test_a_rewrite_changes_our_tabs_alone(path, rich):
    first, second = written(path, rich), written(path, turn=2)
    assert first.keys() == second.keys()
    changed = {part for part in first if first[part] != second[part]}
    assert changed == {"xl/worksheets/sheet2.xml", "xl/worksheets/sheet3.xml"}


def test_notes_charts_and_pictures_on_our_tab_stay(path):
    workbook = openpyxl.Workbook()
    decorate(workbook.create_sheet("Map"))
    workbook["Map"].sheet_properties.codeName = "Sheet7"
    workbook.save(path)
    after = written(path)
    sheet = openpyxl.load_workbook(path)["Map"]
    assert (sheet["A1"].value, sheet["A2"].value) == (None, "Ann, turn 1")
    assert sheet.sheet_properties.codeName == "Sheet7"
    links = rb'<drawing r:id="rId1"/><legacyDrawing r:id="anysvml"/></worksheet>'
    assert after["xl/worksheets/sheet2.xml"].endswith(links)


def prefixed(xml):
    return re.sub(r"<(/?)", r"<\1x:", xml).replace("xmlns=", "xmlns:x=")


def declared(encoding):
    return lambda xml: f'<?xml version="1.0" encoding="{encoding}"?>\n{xml}'.encode(encoding)


DIALECTS = {
    "prefixes": prefixed,
    "another prefix for links": lambda xml: xml.replace(":r=", ":q=").replace(" r:id", " q:id"),
    "UTF-16": declared("utf-16"),
    "Latin-1": declared("iso-8859-1"),
    "byte order mark": lambda xml: xml.encode("utf-8-sig"),
    "absolute targets": lambda xml: re.sub('Target="(xl/)?', 'Target="/xl/', xml),
    "single quotes and spaces": lambda xml: xml.replace('"', "'").replace("><", ">\n <"),
    "comments": lambda xml: xml.replace("<sheets>", "<!-- <sheets></sheets> <calcPr/> --><sheets>"),
    "empty lists": lambda xml: xml.replace("<cellXfs>", '<fonts count="0"/><fills/><cellXfs>'),
}


@pytest.mark.parametrize("dialect", DIALECTS)
def test_each_dialect_of_xml(path, dialect):
    parts = {part: DIALECTS[dialect](xml) for part, xml in ZOE.items()}
    assert written(path, parts)[STYLES] == written(path, turn=2)[STYLES]
    assert opened(path).table("Results").rows == {1: {1: "Zoë"}}
    workbook = openpyxl.load_workbook(path)
    assert workbook["Map"]["A2"].value == "Ann, turn 2"
    assert workbook["Map"]["A2"].fill.fgColor.rgb == "FF0072B2"


def test_a_workbook_without_styles_gets_them(path):
    written(path, {part: xml for part, xml in ZOE.items() if part != STYLES})
    workbook = openpyxl.load_workbook(path)
    assert workbook["Map"]["A2"].font.b
    assert not workbook["Results"]["A1"].font.b


def test_recalculation_is_asked_for_in_its_proper_place(path):
    parts = edited(ZOE, WORKBOOK, "</sheets>", "</sheets><definedNames/><extLst/>")
    *_, names, calculation, extensions = fromstring(written(path, parts)[WORKBOOK])
    assert (names.tag, extensions.tag) == (f"{{{MAIN}}}definedNames", f"{{{MAIN}}}extLst")
    assert calculation.attrib == {"fullCalcOnLoad": "1"}


@pytest.mark.parametrize(("title", "kept"), [("Map", False), ("Results", True)])
def test_the_calculation_chain_goes_when_a_formula_is_overwritten(path, title, kept):
    parts = bare("<row><c><f>1</f></c></row>", title=title) | {"xl/calcChain.xml": "<calcChain/>"}
    link = f'<Relationship Id="c" Type="{LINKS}/calcChain" Target="calcChain.xml"/>'
    override = f'<Override PartName="/xl/calcChain.xml" ContentType="{TYPE}.calcChain+xml"/>'
    parts = edited(edited(parts, WORKBOOK_LINKS, "</", link + "</"), TYPES, "</", override + "</")
    after = written(path, parts)
    assert ("xl/calcChain.xml" in after) == kept
    assert (b"calcChain" in after[TYPES]) == (b"calcChain" in after[WORKBOOK_LINKS]) == kept


def test_a_title_in_another_case_is_the_same_tab(path):
    written(path, bare(title="MAP"))
    assert opened(path).read() == ["MAP", "Record"]
    assert opened(path).table("Map").rows == {2: {1: "Ann, turn 1"}}


def test_a_record_left_open_is_hidden_again_and_not_active(path):
    view = '<sheetViews><sheetView tabSelected="1" workbookViewId="0"/></sheetViews>'
    written(path, bare(before=view, title="Record"))
    workbook = openpyxl.load_workbook(path)
    assert (workbook.active.title, workbook["Record"].sheet_state) == ("Map", "hidden")
    assert not workbook["Record"].sheet_view.tabSelected


def test_a_damaged_view_is_mended_by_redrawing(path):
    written(path, bare(title="Map") | {SHEET: "<worksheet"})
    assert opened(path).table("Map").rows == {2: {1: "Ann, turn 1"}}


def test_a_chart_tab_is_never_overwritten(path, rich):
    with pytest.raises(Unusable, match="Rename the tab"):
        opened(path, rich).export([Page("Chart")])


def test_macros_set_the_suffix(path):
    macros = "application/vnd.ms-excel.sheet.macroEnabled.main"
    assert opened(path, ZOE).suffix == ".xlsx"
    assert opened(path, edited(ZOE, TYPES, f"{TYPE}.sheet.main", macros)).suffix == ".xlsm"


def test_write_saves_the_very_file_that_was_exported(path):
    book, (record, views) = opened(path, ZOE), job_pages()
    before = path.read_bytes()
    exported = book.export([*views, record])
    assert book.export() == path.read_bytes() == before
    book.write(record, views)
    assert book.export() is exported
    assert path.read_bytes() == exported
    assert ZipFile(path).testzip() is None


def test_other_pages_are_spliced_afresh(path):
    book = opened(path, ZOE)
    book.export([job_pages(1)[0]])
    book.write(job_pages(2)[0], [])
    assert opened(path).table("Record").rows == {1: {1: "turn 2"}}


def test_every_new_part_has_its_content_type(path):
    after = written(path, {part: xml for part, xml in ZOE.items() if part != STYLES})
    declared = {
        entry.get("PartName"): entry.get("ContentType") for entry in fromstring(after[TYPES])
    }
    assert declared["/xl/worksheets/sheet2.xml"] == f"{TYPE}.worksheet+xml"
    assert declared["/xl/worksheets/sheet3.xml"] == f"{TYPE}.worksheet+xml"
    assert declared[f"/{STYLES}"] == f"{TYPE}.styles+xml"


@pytest.mark.parametrize("taken", [1, 2, 3, 40])
def test_a_new_tab_shares_no_id_with_another(path, taken):
    after = written(path, edited(ZOE, WORKBOOK, 'sheetId="1"', f'sheetId="{taken}"'))
    tabs = fromstring(after[WORKBOOK]).findall("{*}sheets/*")
    assert len({tab.get("sheetId") for tab in tabs}) == len(tabs) == 3
    links = list(fromstring(after[WORKBOOK_LINKS]))
    assert len({link.get("Id") for link in links}) == len(links) == 5


def test_each_list_of_styles_is_as_long_as_it_says(path, rich):
    before, after = fromstring(rich[STYLES]), fromstring(written(path, rich)[STYLES])
    for name in ("{*}fonts", "{*}fills", "{*}borders", "{*}cellXfs"):
        assert int(after.find(name).get("count")) == len(after.find(name)) > len(before.find(name))


def test_styles_do_not_pile_up_when_a_script_saves_the_workbook_between_turns(path, rich):
    written(path, rich)
    openpyxl.load_workbook(path).save(path)
    before = unzipped(path.read_bytes())[STYLES]
    assert written(path)[STYLES] == before


def test_an_excel_table_on_our_tab_goes_without_a_trace_and_peoples_stay(path):
    workbook = openpyxl.Workbook()
    for name in ("Map", "Mine"):
        sheet = workbook.create_sheet(name)
        decorate(sheet)
        sheet.add_table(Table(displayName=f"On{name}", ref="A1:B2"))
        sheet["A2"].hyperlink = f"https://club.example/{name}"
    workbook.save(path)
    after = written(path)
    everything = b"".join(after.values())
    assert [part for part in after if "/tables/" in part] == ["xl/tables/table2.xml"]
    assert b"table1.xml" not in everything
    assert b"club.example/Map" not in everything
    assert b"drawing1.xml" in after["xl/worksheets/_rels/sheet2.xml.rels"]
    assert list(openpyxl.load_workbook(path)["Mine"].tables) == ["OnMine"]


def test_the_index_keeps_its_prefixes_and_the_namespaces_that_nothing_uses(path):
    root = 'xmlns:mc="urn:mc" xmlns:x15="urn:x15" mc:Ignorable="x15"'
    name = '<definedName name="a" comment="two&#10;lines">"&amp;&#13;"</definedName>'
    parts = edited(ZOE, WORKBOOK, "<workbook ", f"<workbook {root} ")
    parts = edited(parts, WORKBOOK, "</sheets>", f"</sheets><definedNames>{name}</definedNames>")
    after = written(path, parts)[WORKBOOK].decode()
    assert root in after
    assert name in after
