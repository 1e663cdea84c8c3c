"""Seeded damage to the bytes of a file."""


def mutated(content, random):
    """With a bit flipped, or a few bytes replaced, zeroed, dropped or added."""
    changed = bytearray(content)
    place, length = int(random.integers(len(content))), int(random.integers(1, 9))
    span = slice(place, place + length)
    match random.choice(["bit", "bit", "byte", "byte", "noise", "zeros", "drop", "add"]):
        case "bit":
            changed[place] ^= 1 << int(random.integers(8))
        case "byte":
            changed[place] ^= int(random.integers(1, 256))
        case "noise":
            changed[span] = random.bytes(len(changed[span]))
        case "zeros":
            changed[span] = bytes(len(changed[span]))
        case "drop":
            del changed[span]
        case "add":
            changed[place:place] = random.bytes(length)
    return bytes(changed)
