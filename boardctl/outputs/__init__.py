"""Where snapshots go: the screen, the buzzer, the disk and the broadcast."""
