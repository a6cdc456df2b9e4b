"""Sources, each a fetch and a pure parse, and the pipeline that stores them."""
