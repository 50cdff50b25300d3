"""A Jupyter notebook: its prose, its code, and the text of what the code printed."""

import msgspec

from pith.document import Document
from pith.formats import json
from pith.formats.draft import Draft

Text = str | list[str]


class _Result(msgspec.Struct, rename={"plain": "text/plain", "markdown": "text/markdown", "html": "text/html"}):
    plain: Text = ""
    markdown: Text = ""
    html: Text = ""


class _Output(msgspec.Struct):
    text: Text = ""
    traceback: list[str] = []
    data: _Result = msgspec.field(default_factory=_Result)


class _Cell(msgspec.Struct):
    cell_type: str
    source: Text = ""
    outputs: list[_Output] = []


class _Language(msgspec.Struct):
    name: str = ""
    language: str = ""


class _Metadata(msgspec.Struct):
    language_info: _Language = msgspec.field(default_factory=_Language)
    kernelspec: _Language = msgspec.field(default_factory=_Language)


class _Notebook(msgspec.Struct):
    cells: list[_Cell]
    metadata: _Metadata = msgspec.field(default_factory=_Metadata)


def parse(source: str, url: str = "") -> Document:
    try:
        notebook = msgspec.json.decode(source.lstrip("\ufeff"), type=_Notebook)
    except (ValueError, RecursionError):
        return json.parse(source, url)
    language = notebook.metadata.language_info.name or notebook.metadata.kernelspec.language
    draft = Draft(Document(url, media_type="application/x-ipynb+json"))
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            draft.markdown("".join(cell.source))
        else:
            draft.code("".join(cell.source), language if cell.cell_type == "code" else "")
        for output in cell.outputs:
            if output.data.markdown:
                draft.markdown("".join(output.data.markdown))
            elif output.data.html and "".join(output.data.plain)[:1] in ("", "<"):  # Only the object's name.
                draft.html("".join(output.data.html))
            else:
                draft.code("".join(output.text or output.data.plain) or "\n".join(output.traceback), "output")
    document = draft.finish()
    document.title = next((block.text for block in document.blocks[:5] if block.kind == "heading"), "")
    return document
