"""Several boards and one television, through an MQTT broker. Loaded only with `[club]` set."""
