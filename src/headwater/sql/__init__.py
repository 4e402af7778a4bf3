"""SQL text and known columns in, findings out. No I/O."""

from headwater.sql.script import Script, Surroundings

__all__ = ["Script", "Surroundings"]
