"""The relations sheet: all lineage out as a spreadsheet, and a person's changes to it back in."""

from headwater.curation.sheets.applying import Outcome, import_sheet
from headwater.curation.sheets.layout import Fault, SheetRefusedError
from headwater.curation.sheets.writing import Format, export_sheet

__all__ = ["Fault", "Format", "Outcome", "SheetRefusedError", "export_sheet", "import_sheet"]
