"""Short, stable digests for ids and for telling whether something changed."""

from hashlib import blake2b


def digest(*parts: object) -> str:
    return blake2b(repr(parts).encode(), digest_size=10).hexdigest()
