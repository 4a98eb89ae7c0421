"""The scanner's own process, where nothing that the daemon does can delay a scan."""
