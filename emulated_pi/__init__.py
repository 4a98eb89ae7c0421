"""`make test-pi`: the installed service on QEMU's Raspberry Pi 3, with a real kernel."""
