"""The 128x64 screen: pictures of snapshots, and the thread that sends them."""
