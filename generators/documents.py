"""Files as text: plain text in any encoding, Word documents and PDFs."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from generators.errors import InputError, check_limit

LARGEST_FILE = 10_000_000  # bytes
LARGEST_UNPACKED = 30_000_000
MOST_PAGES = 100
SUFFIXES = (".txt", ".md", ".docx", ".pdf")


def document_text(path: Path) -> str:
    suffix = path.suffix.lower()
    text = _docx_text(path) if suffix == ".docx" else _pdf_text(path) if suffix == ".pdf" else plain_text(path)
    if not text.strip():
        raise InputError(f"{path.name} holds no text." + " A scan needs text recognition first." * (suffix == ".pdf"))
    return text


def plain_text(path: Path) -> str:
    import charset_normalizer

    with reading(path, "text"):
        best = charset_normalizer.from_path(
            path, cp_isolation=["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
        ).best()
    if best is None or "\0" in str(best):
        raise InputError(f"{path.name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    return str(best)


@contextmanager
def reading(path: Path, kind: str) -> Iterator[None]:
    """Checks a file's size, and turns any failure of its reader into a message."""
    if not path.is_file():
        raise InputError(f"There is no file {path.name}.")
    check_limit(f"bytes in {path.name}", path.stat().st_size, LARGEST_FILE)
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # these readers raise many types on a damaged file
        raise InputError(
            f"{path.name} could not be read as {kind}: it is damaged, locked or of another type."
        ) from error


def checked_archive(path: Path) -> Path:
    with zipfile.ZipFile(path) as archive:
        check_limit(
            f"bytes in {path.name} once unpacked",
            sum(entry.file_size for entry in archive.infolist()),
            LARGEST_UNPACKED,
        )
    return path


def _docx_text(path: Path) -> str:
    import docx
    from docx.table import Table

    with reading(path, "a Word document"):
        blocks = docx.Document(str(checked_archive(path))).iter_inner_content()
        return "\n\n".join(
            "\n".join("\t".join(cell.text for cell in row.cells) for row in block.rows)
            if isinstance(block, Table)
            else block.text
            for block in blocks
        )


def _pdf_text(path: Path) -> str:
    import pypdf

    with reading(path, "a PDF"):
        pages = pypdf.PdfReader(path).pages
        check_limit(f"pages in {path.name}", len(pages), MOST_PAGES)
        return "\n".join(page.extract_text().strip() for page in pages)
