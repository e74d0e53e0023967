"""A Piet interpreter that fails on everything about which real interpreters disagree."""

import functools
import operator

HUES = ("100", "110", "010", "011", "001", "101")
SHADES = ((0xC0, 0xFF), (0x00, 0xFF), (0x00, 0xC0))
COLOURS = {
    tuple(levels[int(bit)] for bit in bits): (hue, shade)
    for hue, bits in enumerate(HUES)
    for shade, levels in enumerate(SHADES)
}
WHITE, BLACK = (255, 255, 255), (0, 0, 0)
STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1))
ARITHMETIC = {
    (1, 0): operator.add,
    (1, 1): operator.sub,
    (1, 2): operator.mul,
    (2, 0): operator.floordiv,
    (2, 1): operator.mod,
    (3, 0): operator.gt,
}


def run(image, numbers):
    """What the picture prints. Reading past the last number is skipped, as npiet does."""
    pixels = {
        (x, y): image.getpixel((x, y)) for x in range(image.width) for y in range(image.height)
    }
    assert set(pixels.values()) <= {*COLOURS, WHITE, BLACK}

    def step(point, way):
        return point[0] + STEPS[way][0], point[1] + STEPS[way][1]

    @functools.cache
    def leave(point, way, side):
        block = [point]
        for one in block:
            near = (step(one, direction) for direction in range(4))
            block += [n for n in near if pixels.get(n) == pixels[point] and n not in block]
        assert len(block) < 20
        (dx, dy), (sx, sy) = STEPS[way], STEPS[(way + side) % 4]
        edge = max(block, key=lambda p: (p[0] * dx + p[1] * dy, p[0] * sx + p[1] * sy))
        return step(edge, way), len(block)

    @functools.cache
    def slide(point, way, side):
        seen = set()
        while pixels[point] == WHITE:
            assert (point, way) not in seen, "trapped in white"
            seen.add((point, way))
            if pixels.get(step(point, way), BLACK) == BLACK:
                way, side = (way + 1) % 4, -side
            else:
                point = step(point, way)
        return point, way, side

    here, way, side, blocked = (0, 0), 0, -1, 0
    stack, printed, numbers = [], [], list(numbers)
    assert pixels[here] in COLOURS
    while blocked < 8:
        there, size = leave(here, way, side)
        if pixels.get(there, BLACK) == BLACK:
            way, side = ((way + 1) % 4, side) if blocked % 2 else (way, -side)
            blocked += 1
            continue
        blocked = 0
        if pixels[there] == WHITE:
            here, way, side = slide(there, way, side)
            continue
        (hue, shade), (next_hue, next_shade) = COLOURS[pixels[here]], COLOURS[pixels[there]]
        here = there
        match change := ((next_hue - hue) % 6, (next_shade - shade) % 3):
            case 0, 1:
                stack.append(size)
            case 0, 2:
                stack.pop()
            case 2, 2:
                stack.append(int(not stack.pop()))
            case 3, 1:
                assert 0 <= stack[-1] <= 3
                way = (way + stack.pop()) % 4
            case 4, 0:
                stack.append(stack[-1])
            case 4, 1:
                count, depth = stack.pop(), stack.pop()
                assert 0 < count < depth <= len(stack)
                stack[-depth:] = stack[-count:] + stack[-depth:-count]
            case 4, 2:
                stack += [numbers.pop(0)] if numbers else []
            case 5, 2:
                assert stack[-1] == 10 or 32 <= stack[-1] < 127
                printed.append(chr(stack.pop()))
            case _:
                right, left = stack.pop(), stack.pop()
                assert change[0] != 2 or (left >= 0 and right > 0)
                stack.append(int(ARITHMETIC[change](left, right)))
                assert -(2**31) <= stack[-1] < 2**31
    return "".join(printed)
