"""PDFs for tests, drawn piece by piece so that each layout is exact."""

from io import BytesIO
from textwrap import wrap

from reportlab.pdfgen.canvas import Canvas


def draw(*pages, **options):
    """Each page is a list of (x, y, text[, size]), or a function that draws on the canvas."""
    output = BytesIO()
    canvas = Canvas(output, invariant=True, **options)
    for page in pages:
        for piece in [page] if callable(page) else page:
            if callable(piece):
                piece(canvas)
            else:
                x, y, text, size = (*piece, 10)[:4]
                canvas.setFont("Helvetica", size)
                canvas.drawString(x, y, text)
        canvas.showPage()
    canvas.save()
    return output.getvalue()


def column(lines, x=72, top=700, size=10):
    return [(x, top - 1.2 * size * number, line, size) for number, line in enumerate(lines)]


def marked(x, y, *parts, size=10):
    """One line, in which a part that starts with ^ is a superscript and one that starts with _ a subscript."""

    def piece(canvas):
        left = x
        for part in parts:
            rise = {"^": 0.35, "_": -0.2}.get(part[0], 0)
            text, part_size = (part[1:], 0.7 * size) if rise else (part, size)
            canvas.setFont("Helvetica", part_size)
            canvas.drawString(left, y + rise * size, text)
            left += canvas.stringWidth(text)

    return piece


def stamp(text):
    def piece(canvas):
        canvas.saveState()
        canvas.rotate(90)
        canvas.setFont("Times-Roman", 20)
        canvas.drawString(250, -35, text)
        canvas.restoreState()

    return piece


def paper(title, authors, abstract, *more_pages, extra=()):
    """`authors` are lines of text, or lists of parts for `marked`."""
    block = [marked(150, 720 - 14 * n, *([line] if isinstance(line, str) else line)) for n, line in enumerate(authors)]
    first = [(72, 760, title, 16), *block, (270, 620, "Abstract", 12), *column(wrap(abstract, 90), top=600), *extra]
    return draw(first, *(column([line for text in page for line in [*wrap(text, 90), ""]]) for page in more_pages))
