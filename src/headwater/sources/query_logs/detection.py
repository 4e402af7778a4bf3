"""Which format of log a file is."""

import re
from pathlib import Path

from headwater.sources import files
from headwater.sources.query_logs import exports, records, server_logs
from headwater.sources.query_logs.log import Log
from headwater.sources.saved_tables import grids, key_of, table_in

_SUFFIXES = re.compile(r"\.(?:csv|tsv|txt|log|xlsx|xlsm|jsonl?|ndjson|parquet|\d+)|")
_JSON_KEY = re.compile(rb'"(\w+)"\s*:')


def may_be_log(target: str) -> bool:
    return "://" not in target and _SUFFIXES.fullmatch(files.suffix(target)) is not None


def is_log(path: Path) -> bool:
    if records.first_character(path) == b"[":  # without loading it whole
        return exports.is_header({key_of(key.decode()) for key in _JSON_KEY.findall(files.head(path))})
    try:
        return log_in(path) is not None
    except files.UnreadableFileError:
        return False


def log_in(path: Path, forced: bool = False) -> Log | None:
    start = records.first_character(path)
    if start == b"{":
        return server_logs.jsonlog(path) or exports.export(records.of_json_lines(path), forced)
    if start == b"[":
        return exports.export(records.of_json_array(path), forced)
    if files.head(path, 4) == b"PAR1":
        return exports.export(records.of_parquet(path), forced)
    candidates = list(grids(path))
    for grid in candidates:
        if log := server_logs.csvlog(grid):
            return log
        if table := table_in(grid, exports.is_header):
            return exports.export(records.of_table(table))
    for grid in candidates if forced else ():
        if table := table_in(grid, lambda keys: not {*exports.TEXT_KEYS}.isdisjoint(keys)):
            return exports.export(records.of_table(table), forced)
    return None
