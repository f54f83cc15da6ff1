import textwrap

import docx
import pypdf
import pytest
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from generators import InputError
from generators.documents import document_text
from generators.summary.article import Article
from generators.text import paragraphs


@pytest.mark.parametrize("width", [40, 72, 100])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_hard_wrapped_text_reads_as_flowing(examples, width, newline):
    for text in (example["article"] for example in examples["summary"]):
        wrapped = "\n\n".join(textwrap.fill(paragraph, width) for paragraph in text.split("\n\n"))
        assert paragraphs(wrapped.replace("\n", newline)) == text.split("\n\n")


def test_paragraphs_on_single_lines_stay_apart(article):
    assert paragraphs(article.replace("\n\n", "\n")) == article.split("\n\n")


def test_word_document(tmp_path, article):
    document = docx.Document()
    for paragraph in article.split("\n\n"):
        document.add_paragraph(paragraph)
    document.save(tmp_path / "a.DOCX")
    assert document_text(tmp_path / "a.DOCX") == article


def write_pdf(path, lines):
    writer, content = pypdf.PdfWriter(), DecodedStreamObject()
    font = DictionaryObject(
        {
            NameObject(k): NameObject(v)
            for k, v in {
                "/Type": "/Font",
                "/Subtype": "/Type1",
                "/BaseFont": "/Courier",
                "/Encoding": "/WinAnsiEncoding",
            }.items()
        }
    )
    page = writer.add_blank_page(600, 800)
    page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): DictionaryObject({NameObject("/F"): font})})
    content.set_data(("BT /F 9 Tf 12 TL 20 780 Td " + "".join(f"({line}) Tj T* " for line in lines) + "ET").encode())
    page.replace_contents(content)
    writer.write(path)
    return path


def test_pdf(tmp_path, article):
    path = write_pdf(
        tmp_path / "a.pdf", [line for paragraph in article.split("\n\n") for line in textwrap.wrap(paragraph, 80)]
    )
    assert Article.parse(document_text(path)).sentences == Article.parse(article).sentences
    with pytest.raises(InputError, match="scan"):
        document_text(write_pdf(tmp_path / "blank.pdf", []))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"", "no text"),
        ("a.txt", bytes(range(256)) * 9, "not text"),
        ("a.pdf", b"%PDF-", "as a PDF"),
        ("a.docx", b"hello", "Word"),
        ("a.txt", b"a" * 10_000_001, "limit"),
    ],
    ids=range(5),
)
def test_bad_files_get_their_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        document_text(tmp_path / name)
