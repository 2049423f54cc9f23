"""The figures are fit to print: measured sizes, fonts, colours and bytes."""

import io
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from xml.etree import ElementTree

import matplotlib as mpl
import numpy as np
import pytest
from figure_cases import ODD_NAMES, analyze, case, long_name, own_suite
from figure_checks import CENTIMETRES, KINDS, faults, texts, words
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib.colors import to_rgb
from matplotlib.font_manager import fontManager
from PIL import Image
from pypdf import PdfReader

from glue_diag import plot
from glue_diag.analysis.public import each_suite
from glue_diag.render.figures.paper_figure import as_bytes
from glue_diag.render.figures.standard import standard_figures
from glue_diag.render.figures.style import look_of

from made import noisy

pytestmark = pytest.mark.filterwarnings("error:Glyph")

LAYOUTS = [
    *(("odd", "column", kind) for kind in KINDS),
    *(("twelve", "page", kind) for kind in ("categories", "phenomena", "confusion")),
    ("twelve", "column", "heatmap"),
    ("odd", "slide", "calibration"),
    ("odd", "neurips", "categories"),
    ("200 tags", "slide", "delta"),
    ("20 labels", "column", "confusion"),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.getbasetemp()


@pytest.fixture(scope="module")
def named(folder):
    suite = own_suite(folder, "few", rows=60)
    return lambda *names: analyze(
        {name: noisy(suite, 0.7, i) for i, name in enumerate(names)}, suite
    )


@pytest.mark.parametrize(("name", "width", "kind"), LAYOUTS)
def test_text_is_large_enough_whole_and_apart(folder, name, width, kind):
    figure = getattr(plot, kind)(case(name, folder), width=width)
    assert faults(figure) == []
    assert figure.get_figwidth() * 2.54 == pytest.approx(CENTIMETRES[width])
    assert figure.get_figheight() * 2.54 < (19.05 if width == "slide" else 22)


def test_the_measurement_notices_bad_text(named):
    figure = plot.categories(named("a"))
    figure.text(0.999, 0.9, "outside")
    figure.text(0.02, 0.8, "tiny", size=6)
    figure.text(0.02, 0.8, "on top")
    assert {fault.split(":")[0] for fault in faults(figure)} == {"clipped", "small", "overlap"}


def test_a_pdf_has_the_exact_width_truetype_fonts_and_the_signature(folder, tmp_path):
    analysis = case("odd", folder)
    with mpl.rc_context({"savefig.bbox": "tight", "pdf.fonttype": 3}):
        plot.heatmap(analysis, width="column", top=2).savefig(tmp_path / "heatmap.pdf")
    pdf = PdfReader(tmp_path / "heatmap.pdf")
    (page,) = pdf.pages
    assert float(page.mediabox.width) == pytest.approx(7.7 / 2.54 * 72)
    assert {font.get_object()["/Subtype"] for font in page["/Resources"]["/Font"].values()} == {
        "/Type0"
    }
    assert analysis.signature in pdf.metadata.subject
    assert ODD_NAMES[0] in page.extract_text().replace(" ", "")


def test_svg_and_png_carry_the_signature_and_jupyter_gets_a_picture(named):
    analysis = named("a--><script>")
    figure = plot.categories(analysis, width="column")
    svg = ElementTree.fromstring(as_bytes(figure, "svg"))
    assert analysis.signature in svg.find(".//{*}description").text
    assert svg.find(".//{*}script") is None
    picture = Image.open(io.BytesIO(figure._repr_png_()[0]))
    assert analysis.signature in picture.info["Description"]
    assert picture.width == int(7.7 / 2.54 * 300)


def test_the_same_input_gives_the_same_bytes_under_any_theme_and_leaves_it_alone(named):
    def files():
        figure = standard_figures(each_suite(named("a", "b"))[0])[-1]
        return [figure.render(format) for format in ("pdf", "svg", "png")]

    plain = files()
    theme = {"font.size": 20, "text.usetex": True, "axes.facecolor": "red", "savefig.dpi": 50}
    with mpl.rc_context(theme):
        before = dict(dict.items(mpl.rcParams))
        assert files() == plain
        assert dict(dict.items(mpl.rcParams)) == before
    assert not any(b"CreationDate" in file or b"dc:date" in file for file in plain)


def test_a_reports_figures_are_those_that_the_functions_draw(named):
    analysis = named("a", "b")
    for figure in standard_figures(each_suite(analysis)[0])[::2]:
        drawn = getattr(plot, figure.kind)(analysis)
        with mpl.rc_context({"figure.facecolor": "red"}), ThreadPoolExecutor(1) as compressor:
            png = figure.start_png(compressor)
            assert figure.render("pdf") == as_bytes(drawn, "pdf")
        assert png.result() == as_bytes(drawn, "png")


def test_only_drawing_loads_matplotlib_and_it_loads_no_other_heavy_library():
    loaded = "print(*{'matplotlib', 'pandas', 'scipy.stats', 'sklearn'} & set(sys.modules))"
    lines = [
        "import sys, glue_diag.plot, glue_diag.cli.figure, glue_diag.render.figures.standard",
        loaded,
        "import glue_diag.render.figures.heatmap, glue_diag.render.figures.confusion",
        loaded,
    ]
    printed = subprocess.check_output([sys.executable, "-c", "\n".join(lines)], text=True)
    assert printed.splitlines() == ["", "matplotlib"]


def test_a_cells_number_has_the_contrast_that_wcag_asks_for(named):
    (ax,) = plot.confusion(named("a")).axes
    shades = ax.collections[0].to_rgba(ax.collections[0].get_array())[..., :3].reshape(-1, 3)
    lightness = shades**2.2 @ VISION["greyscale"][0]
    colours = [number.get_color() for number in ax.texts]
    assert set(colours) == {"white", "black"}
    on_white, on_black = 1.05 / (lightness + 0.05), (lightness + 0.05) / 0.05
    assert np.where(np.equal(colours, "white"), on_white, on_black).min() >= 4.5


def test_every_caption_states_the_companion_suites_caveat(folder):
    captions = [plot.seeds(case("odd", folder)).caption]
    captions += (
        getattr(plot, kind)(case("odd", folder), models=ODD_NAMES[0], width="column").caption
        for kind in KINDS[:-1]
    )
    assert all("model-written and model-labelled" in caption for caption in captions)


def test_shortened_names_keep_the_part_that_tells_them_apart(named):
    figure = plot.confusion(named(long_name(100), long_name(200)), width="column")
    assert [ax.get_title().split("\n")[0] for ax in figure.axes] == ["…step100…", "…step200…"]


def test_a_character_that_no_font_has_is_shown_as_its_code(named):
    figure = plot.categories(named("a\U0010fffd"))
    assert "a[U+10FFFD]" in words(figure)
    assert "No installed font has U+10FFFD" in figure.caption


def test_a_character_is_taken_from_an_installed_font_that_has_it(named, tmp_path, monkeypatch):
    builder = FontBuilder(1000, isTTF=True)
    builder.setupGlyphOrder([".notdef", "rare"])
    builder.setupCharacterMap({0x10FFFC: "rare"})
    builder.setupGlyf({name: TTGlyphPen(None).glyph() for name in (".notdef", "rare")})
    builder.setupHorizontalMetrics({".notdef": (500, 0), "rare": (900, 0)})
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Rare Letters", "styleName": "Regular"})
    builder.setupOS2()
    builder.setupPost()
    builder.save(tmp_path / "rare.ttf")
    monkeypatch.setattr(fontManager, "ttflist", list(fontManager.ttflist))
    fontManager.addfont(tmp_path / "rare.ttf")

    figure = plot.categories(named("a\U0010fffc"))
    (name,) = (text for text in texts(figure) if text.get_text() == "a\U0010fffc")
    assert "Rare Letters" in name.get_fontfamily()
    assert faults(figure) == []


# Machado, Oliveira and Fernandes's matrices for linear RGB, and the sRGB luminance.
VISION = {
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
    "greyscale": [[0.2126, 0.7152, 0.0722]] * 3,
}


@pytest.mark.parametrize("vision", VISION)
def test_the_first_four_colours_stay_apart(vision):
    linear = np.array([to_rgb(look_of(i).colour) for i in range(4)]) ** 2.2
    seen = np.clip(linear @ np.transpose(VISION[vision]), 0, 1) ** (1 / 2.2)
    assert min(np.abs(a - b).max() for a, b in combinations(seen, 2)) > 0.1


def test_twelve_models_differ_by_marker_alone_and_a_hundred_by_marker_and_colour():
    assert len({look_of(i).marker for i in range(12)}) == 12
    assert len({look_of(i) for i in range(100)}) == 100


@pytest.mark.latex
def test_every_kind_fits_an_acl_page(folder, tmp_path):
    lines = [
        r"\documentclass[11pt,twocolumn]{article}",
        r"\usepackage[a4paper,margin=2.5cm]{geometry}\usepackage{graphicx,times}",
        r"\setlength\columnsep{0.6cm}\begin{document}",
    ]
    for name in ("odd", "twelve"):
        for width, environment in (("column", "figure"), ("page", "figure*")):
            for kind in KINDS:
                file = f"{name}-{width}-{kind}.pdf"
                getattr(plot, kind)(case(name, folder), width=width).savefig(tmp_path / file)
                body = rf"\centering\includegraphics{{{file}}}\caption{{{kind}}}"
                lines.append(rf"\begin{{{environment}}}[p]{body}\end{{{environment}}}\clearpage")
    (tmp_path / "paper.tex").write_text("\n".join([*lines, r"\end{document}"]))
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    log = subprocess.check_output(command, cwd=tmp_path, text=True, errors="replace")
    assert "Overfull" not in log
    assert "Float too large" not in log
    assert len(PdfReader(tmp_path / "paper.pdf").pages) == 4 * len(KINDS)
