"""Where events come from: the pins and trace files."""
