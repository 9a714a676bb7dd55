"""Files and pastes to a table; wide and long tables to groups."""
