"""The graph in other tools' formats. An export holds quotes, never a source's whole text, and no vectors."""
