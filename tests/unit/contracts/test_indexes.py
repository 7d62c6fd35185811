"""What the state remembers to save a search gives what the search would."""

from random import Random

from midgard_contracts.state.parts import Parts
from midgard_contracts.state.spacing import Spacing


def test_a_part_is_what_going_through_the_whole_table_finds():
    dice, table, parts = Random(1), {}, Parts(5)
    for _ in range(2_000):
        for key in dice.choices(range(40), k=dice.randrange(8)):
            if dice.random() < 0.4:
                table.pop(key, None)
            else:
                table[key] = object()
        part = dice.randrange(5)
        assert parts.values(table, part) == [table[k] for k in sorted(table) if k % 5 == part]


def test_a_roomy_cell_is_found_as_villages_come_and_go():
    dice, side, villages = Random(1), 12, set()
    cells, tiles = bytearray(1 + side**2), range(1, 1 + side**2)
    spacing = Spacing(cells, 1, side, 3)

    def is_roomy(tile):
        row, column = divmod(tile - 1, side)
        others = (divmod(village - 1, side) for village in villages)
        return all((row - r) ** 2 + (column - c) ** 2 > 9 for r, c in others)

    for _ in range(300):
        tile = dice.choice(sorted(villages) if len(villages) > 8 else tiles)
        villages ^= {tile}
        cells[tile] ^= 1
        asked = dice.sample(tiles, 20)
        assert spacing.first_roomy(asked) == next(filter(is_roomy, asked), None)
