"""Live sources. Each is a fetch through one HTTP layer, and a pure parse."""
