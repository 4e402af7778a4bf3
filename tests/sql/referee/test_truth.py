import json
from pathlib import Path

from tests.sql.referee.truth import read_truth

CONSTRUCTS = Path(__file__).parent / "constructs"


def test_the_referee_reproduces_the_recorded_truth(referee):
    for file in [CONSTRUCTS / "schema.sql", *sorted((CONSTRUCTS / "queries").glob("*.sql"))]:
        referee.execute(file.read_text(encoding="utf-8"))

    assert read_truth(referee) == json.loads((CONSTRUCTS / "truth.json").read_bytes())["views"]
