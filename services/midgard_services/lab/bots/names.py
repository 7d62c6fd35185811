"""Norse names for bots and their villages."""

from typing import Final

from midgard_services.lab.bots.chance import Chance

_MEN: Final = """
    Arne Asger Bjorn Dag Egil Eirik Einar Finn Geir Gorm Grim Gunnar Hakon Halfdan Harald Ivar
    Ketil Knut Leif Njal Odd Olaf Orm Ragnar Rolf Sigurd Stein Svein Thorkel Ulf Vidar Yngvar
"""
_WOMEN: Final = """
    Alfhild Asa Astrid Aud Bera Bodil Dagny Eydis Freydis Frida Gro Gudrun Gunhild Gyda Helga Hild
    Inga Ingrid Jorunn Kari Liv Ragna Runa Saga Signy Sigrid Solveig Thora Thyra Tove Unn Yrsa
"""
_PLACE_STARTS: Final = (
    "Ask Birk Bjarn Eik Elg Frost Hauk Hav Jarn Ravn Salt Sol Stein Ulf Varg Vind"
)
_PLACE_ENDS: Final = "by dal fell fjord gard heim holm lund nes stad vik voll"
_BANDS: Final = "Axes Bears Boars Eagles Hammers Oars Ravens Serpents Shields Spears Swords Wolves"


def person_name(chance: Chance) -> str:
    given, child = chance.pick(((_MEN, "son"), (_WOMEN, "dottir")))
    return f"{chance.pick(given.split())} {chance.pick(_MEN.split())}s{child}"


def village_name(chance: Chance) -> str:
    return chance.pick(_PLACE_STARTS.split()) + chance.pick(_PLACE_ENDS.split())


def alliance_name(chance: Chance) -> tuple[str, str]:
    """A name and its tag."""
    band, place = chance.pick(_BANDS.split()), village_name(chance)
    return f"{band} of {place}", (band[0] + place[:2] + place[-1]).upper()
