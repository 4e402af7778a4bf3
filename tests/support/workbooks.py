from io import BytesIO

from python_calamine import CalamineWorkbook


def sheets(data):
    """Each sheet's rows, by header. A formula would read as its cached value, 0."""
    book = CalamineWorkbook.from_filelike(BytesIO(data))
    tables = {name: book.get_sheet_by_name(name).to_python() for name in book.sheet_names}
    return {
        name: [dict(zip(header, row, strict=True)) for row in rows]
        for name, (header, *rows) in tables.items()
    }
