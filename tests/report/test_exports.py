import csv
import io
import json
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import docx
import openpyxl
import pypdf
import pytest
from PIL import Image

from effectlab import __version__, analyses
from effectlab.exporting import Finished, export
from effectlab.report import formats
from effectlab.report.export.picture import Styling, picture
from tests.support import wide

LABELS = ["=1+1", "<b>", "$x$", "50%_a", "対照"]


@pytest.fixture(scope="module")
def answer():
    columns = {label: [i + 1, i + 2.5, 2 * i + 4] for i, label in enumerate(LABELS)}
    request = analyses.parse(wide("anova", columns, measure="_a & b"))
    return Finished(request, analyses.run(request), "Run [1]", "Mice were fed.\n- ad libitum")


@pytest.fixture
def exported(answer, tmp_path, qapp):
    def write(extension):
        export([answer], path := tmp_path / f"my report.{extension}")
        return path

    return write


class Texts(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.found = []
        self.feed(html)

    def handle_data(self, data):
        self.found.append(data)


def texts_of(path):
    """The text of each cell or run, as a reader of the format sees it."""
    match path.suffix:
        case ".docx":
            return [
                cell.text
                for table in docx.Document(path).tables
                for row in table.rows
                for cell in row.cells
            ]
        case ".xlsx":
            cells = (
                cell for row in openpyxl.load_workbook(path).active.iter_rows() for cell in row
            )
            return [cell.value for cell in cells if cell.data_type == "s"]
        case ".html":
            return Texts(path.read_text("utf-8")).found
        case ".csv":
            return [
                cell.removeprefix("'")
                for row in csv.reader(io.StringIO(path.read_text("utf-8-sig")))
                for cell in row
            ]
    return [re.sub(r"\\(.)", r"\1", cell) for cell in re.split(r"\| | \|", path.read_text("utf-8"))]


@pytest.mark.parametrize("extension", ["docx", "xlsx", "html", "csv", "md"])
def test_labels_arrive_as_text_with_the_source_settings_and_versions(exported, extension):
    texts = [text.strip() for text in texts_of(exported(extension))]
    assert [label for label in LABELS if label not in texts] == []
    assert "given in the request" in texts
    assert any(text.startswith(f"EffectLab {__version__}, Python") for text in texts)


def test_no_cell_of_a_csv_could_be_a_formula(exported):
    cells = [
        cell
        for row in csv.reader(io.StringIO(exported("csv").read_text("utf-8-sig")))
        for cell in row
    ]
    assert "'=1+1" in cells
    assert [cell for cell in cells if re.match(r"[=+@]|-\D", cell)] == []


def test_a_workbook_holds_numbers_at_full_precision(exported, answer):
    values = [
        cell.value
        for row in openpyxl.load_workbook(exported("xlsx")).active.iter_rows()
        for cell in row
    ]
    assert pytest.approx(answer.result.terms[0].ratio.p, rel=1e-14) in [
        x for x in values if isinstance(x, float)
    ]


def test_word_has_italics_figures_references_and_notes(exported):
    document = docx.Document(exported("docx"))
    assert {"F", "p"} <= {
        run.text for paragraph in document.paragraphs for run in paragraph.runs if run.italic
    }
    assert len(document.inline_shapes) == 3
    text = "\n".join(paragraph.text for paragraph in document.paragraphs)
    assert [
        part
        for part in ("Games and Howell (1976)", "Mice were fed.", "Run [1]")
        if part not in text
    ] == []


def test_a_pdf_holds_its_text(exported):
    text = " ".join(page.extract_text() for page in pypdf.PdfReader(exported("pdf")).pages)
    assert [label for label in LABELS[:4] if label not in text] == []


def test_latex_escapes_and_its_figures_lie_beside_it(exported):
    source = (path := exported("tex")).read_text("utf-8")
    wanted = [
        r"\textless{}b\textgreater{}",
        r"\$x\$",
        r"50\%\_a",
        r"{min}対照\end{CJK}",
        r"\ensuremath{\omega}",
        r"Run {[}1{]}",
    ]
    assert [part for part in wanted if part not in source] == []
    assert all(
        path.with_name(name).exists() for name in re.findall(r"linewidth\]\{(.*?)\}", source)
    )


def test_a_web_page_needs_no_other_file(exported):
    assert {
        source[:10] for source in re.findall('src="(.*?)"', exported("html").read_text("utf-8"))
    } == {"data:image"}


def test_json_has_the_result_with_its_settings(exported, answer):
    (record,) = json.loads(exported("json").read_bytes())["analyses"]
    assert (record["result"], record["settings"]["measure"]) == (answer.as_json(), "_a & b")


@pytest.mark.parametrize("kind", ["png", "tiff"])
def test_a_picture_has_its_size_and_can_be_grey(answer, kind):
    figure = analyses.present(answer.request, answer.result).figures[0]
    with Image.open(io.BytesIO(picture(figure, kind, Styling(89, 600, greyscale=True)))) as image:
        assert (image.width, image.mode) == (pytest.approx(89 / 25.4 * 600, abs=1), "L")
        assert image.info["dpi"] == pytest.approx((600, 600), abs=0.1)
        assert image.getpixel((0, 0)) == 255


def test_text_stays_text_in_vector_files(answer):
    figure, styling = (
        analyses.present(answer.request, answer.result).figures[0],
        Styling(183, title="Dose $1$", labels={(0, "x"): "Arm"}),
    )
    texts = [
        node.text
        for node in ElementTree.fromstring(picture(figure, "svg", styling)).iter(
            "{http://www.w3.org/2000/svg}text"
        )
    ]
    assert [label for label in [*LABELS, "Dose $1$", "Arm", "_a & b"] if label not in texts] == []
    (page,) = pypdf.PdfReader(io.BytesIO(picture(figure, "pdf", styling))).pages
    assert "50%_a" in page.extract_text()
    assert float(page.mediabox.width) == pytest.approx(183 / 25.4 * 72)


@pytest.mark.parametrize(
    ("write", "value", "text"),
    [
        (formats.P_VALUE, 0.0004, "< .001"),
        (formats.P_VALUE, 0.0449, ".045"),
        (formats.P_VALUE, 1, "> .999"),
        (formats.TWO_PLACES, -0.001, "0.00"),
        (formats.BOUNDED, -0.214, "−.21"),
        (formats.DEGREES, 10.0, "10"),
        (formats.fitting(0.066), 1234.5678, "1,234.568"),
        (formats.fitting(2e-9), 3.21e-9, "3.210e−09"),
    ],
)
def test_numbers_are_written_in_apa_style(write, value, text):
    assert write(value) == text
