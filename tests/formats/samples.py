"""Small files of each format, built in memory."""

import io
import json
import struct
import zipfile
import zlib
from typing import NamedTuple


class Text(NamedTuple):
    words: str
    size: float = 10
    x: float = 72
    y: float | None = None
    """By default, one line below the text before."""
    font: str = "Helvetica"


SCAN = "q 500 0 0 700 50 50 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI Q"
PASSWORD = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'11' * 32}> /U <{'22' * 32}> >> /ID [<00> <00>]"


def pdf(pages, bookmarks=(), trailer=""):
    """A page is a list of lines, or a content stream. A bookmark is a title and a page number."""
    objects = ["<< /Type /Catalog /Pages 2 0 R /Outlines 3 0 R >>", "", "<< >>"]
    fonts = " ".join(
        f"/{name} << /Type /Font /Subtype /Type1 /BaseFont /{name} >>" for name in ("Helvetica", "Courier")
    )
    for page in pages:
        content = page if isinstance(page, str) else _content(page)
        objects.append(f"<< /Type /Page /Parent 2 0 R /Contents {len(objects) + 2} 0 R >>")
        objects.append(f"<< /Length {len(content)} >>\nstream\n{content}\nendstream")
    kids = " ".join(f"{4 + 2 * at} 0 R" for at in range(len(pages)))
    shared = f"/MediaBox [0 0 612 792] /Resources << /Font << {fonts} >> >>"
    objects[1] = f"<< /Type /Pages /Count {len(pages)} /Kids [{kids}] {shared} >>"
    if bookmarks:
        objects[2] = f"<< /First {len(objects) + 1} 0 R >>"
    for at, (title, page) in enumerate(bookmarks, 1):
        following = f"/Next {len(objects) + 2} 0 R" if at < len(bookmarks) else ""
        objects.append(f"<< /Title ({title}) /Parent 3 0 R /Dest [{2 + 2 * page} 0 R /Fit] {following} >>")
    file, table = io.BytesIO(), ["0000000000 65535 f \n"]
    file.write(b"%PDF-1.4\n")
    for number, content in enumerate(objects, 1):
        table.append(f"{file.tell():010} 00000 n \n")
        file.write(f"{number} 0 obj\n{content}\nendobj\n".encode("latin-1"))
    ending = f"trailer\n<< /Size {len(table)} /Root 1 0 R {trailer} >>\nstartxref\n{file.tell()}\n%%EOF\n"
    return file.getvalue() + f"xref\n0 {len(table)}\n{''.join(table)}{ending}".encode()


def _content(lines):
    commands, y = [], 712
    for line in (Text(line) if isinstance(line, str) else line for line in lines):
        y = line.y or y - 1.2 * line.size
        commands.append(f"BT /{line.font} {line.size} Tf {line.x} {y} Td ({line.words}) Tj ET")
    return "\n".join(commands)


def png(width=2, height=3):
    def chunk(name, data):
        return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0))
    return (
        b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(bytes(height * (width + 1)))) + chunk(b"IEND", b"")
    )


GIF = b"GIF89a\2\0\3\0\x80\0\0\0\0\0\xff\xff\xff,\0\0\0\0\2\0\3\0\0\2\2D\1\0;"
JPEG = b"\xff\xd8\xff\xe0\0\4JF\xff\xc0\0\x0b\x08\0\3\0\2\1\1\x11\0\xff\xd9"
WEBP = b"RIFF\x12\0\0\0WEBPVP8L\5\0\0\0/" + struct.pack("<I", 1 | 2 << 14) + b"\0"


def archive(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as zipped:
        for name, content in files.items():
            zipped.writestr(name, content)
    return buffer.getvalue()


_SCHEMAS = "http://schemas.openxmlformats.org"
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"


def _relations(kind, target):
    relation = f'<Relationship Id="r1" Type="{_RELATIONS}/{kind}" Target="{target}"/>'
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{relation}</Relationships>'


def _package(main, kind, files):
    part = f'<Override PartName="/{main}" ContentType="application/vnd.openxmlformats-officedocument.{kind}.main+xml"/>'
    types = f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">{part}</Types>'
    return archive({"[Content_Types].xml": types, "_rels/.rels": _relations("officeDocument", main), **files})


def docx(words):
    body = f"<w:body><w:p><w:r><w:t>{words}</w:t></w:r></w:p></w:body>"
    main = f'<w:document xmlns:w="{_SCHEMAS}/wordprocessingml/2006/main">{body}</w:document>'
    return _package("word/document.xml", "wordprocessingml.document", {"word/document.xml": main})


def xlsx(words):
    names = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main" xmlns:r="{_RELATIONS}"'
    row = f'<row r="1"><c r="A1" t="inlineStr"><is><t>{words}</t></is></c></row>'
    files = {
        "xl/workbook.xml": f'<workbook {names}><sheets><sheet name="One" sheetId="1" r:id="r1"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": _relations("worksheet", "one.xml"),
        "xl/one.xml": f"<worksheet {names}><sheetData>{row}</sheetData></worksheet>",
    }
    return _package("xl/workbook.xml", "spreadsheetml.sheet", files)


def pptx(words):
    names = (
        f'xmlns="{_SCHEMAS}/presentationml/2006/main" xmlns:a="{_SCHEMAS}/drawingml/2006/main" xmlns:r="{_RELATIONS}"'
    )
    shape = f"<sp><txBody><a:p><a:r><a:t>{words}</a:t></a:r></a:p></txBody></sp>"
    slides = '<sldIdLst><sldId id="256" r:id="r1"/></sldIdLst>'
    files = {
        "ppt/presentation.xml": f"<presentation {names}>{slides}</presentation>",
        "ppt/_rels/presentation.xml.rels": _relations("slide", "one.xml"),
        "ppt/one.xml": f"<sld {names}><cSld><spTree>{shape}</spTree></cSld></sld>",
    }
    return _package("ppt/presentation.xml", "presentationml.presentation", files)


def epub(words):
    item = '<item id="a" href="a.xhtml" media-type="application/xhtml+xml"/>'
    return archive(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfiles><rootfile full-path="a.opf"/></rootfiles></container>',
            "a.opf": f'<package><manifest>{item}</manifest><spine><itemref idref="a"/></spine></package>',
            "a.xhtml": f'<html xmlns="http://www.w3.org/1999/xhtml"><body><p>{words}</p></body></html>',
        }
    )


RSS = b"""<?xml version="1.0"?><rss version="2.0"><channel><title>R&D notes</title>
<item><title>Version 2</title><link>https://blog.example/2</link><pubDate>Tue, 03 Mar 2026 10:00:00 GMT</pubDate>
<description><![CDATA[<h1>Changes</h1><p>Retries are <b>on</b>.</p><script>alert(1)</script>]]></description></item>
</channel></rss>"""
ATOM = b"""<feed xmlns="http://www.w3.org/2005/Atom"><title>Releases</title><entry><title>Vec&lt;T&gt; grows</title>
<link href="https://blog.example/3"/><updated>2026-04-01T00:00:00Z</updated>
<summary>Plain words.</summary></entry></feed>"""
NOTEBOOK = json.dumps(
    {
        "cells": [
            {"cell_type": "markdown", "source": ["# Sums\n", "Add two numbers."]},
            {
                "cell_type": "code",
                "source": "if True:\n    print(1 + 1)",
                "outputs": [
                    {"output_type": "stream", "text": ["2\n"]},
                    {"output_type": "display_data", "data": {"image/png": "QUJD" * 99, "text/plain": "<Figure>"}},
                    {"output_type": "error", "traceback": ["\x1b[31mValueError\x1b[0m: no"]},
                ],
            },
        ],
        "metadata": {"kernelspec": {"language": "python"}},
        "nbformat": 4,
    }
).encode()
