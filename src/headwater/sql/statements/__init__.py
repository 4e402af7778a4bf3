"""What each kind of plain statement declares and writes."""
