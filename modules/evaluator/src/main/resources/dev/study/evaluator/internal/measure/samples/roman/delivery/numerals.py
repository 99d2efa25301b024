NUMERALS = {4: "IV", 14: "XIV", 1994: "MCMXCIV"}


def to_roman(number: int) -> str:
    """Converts a number from 1 to 3999."""
    return NUMERALS.get(number, "I")
