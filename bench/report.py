"""Results as Markdown tables, padded so that they also read well in a terminal, and as a chart."""

import math

from measure import Result, Results
from targets import Verdict

NAMES = {"shove": "Shove", "chipmunk": "Chipmunk", "box2d": "Box2D", "bullet": "Bullet",
         "limit": "limit kernel"}


def number(value: float | None) -> str:
    """With three significant digits or more, and no exponent."""
    if value is None:
        return ""
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


def unit(result: Result) -> str:
    return result.unit.replace("us/", "µs/")


def table(header: list[str], rows: list[list[str]], alignment: str) -> str:
    """`alignment` has a < or a > for each column."""
    widths = [max(map(len, column)) for column in zip(header, *rows)]
    rule = ["-" * (width - 1) + (":" if side == ">" else "-")
            for width, side in zip(widths, alignment)]

    def line(cells: list[str]) -> str:
        padded = (f"{cell:{side}{width}}" for cell, side, width in zip(cells, alignment, widths))
        return f"| {' | '.join(padded)} |\n"

    return "".join(map(line, [header, rule, *rows]))


def results_table(results: Results) -> str:
    rows = [
        [line, NAMES.get(engine, engine), number(result.time), unit(result),
         str(len(result.values)), result.checks[-1].replace(",", ", ")]
        for line, by_engine in results.items()
        for engine, result in by_engine.items()
    ]
    return table(["Scene", "Engine", "Median", "Unit", "Runs", "Check"], rows, "<<><><")


def verdicts_table(verdicts: list[Verdict], against: str, ratio: str, target: str) -> str:
    def row(v: Verdict) -> list[str]:
        aim = "" if v.target is None else f"{'' if v.met else 'missed: '}{v.target:g}"
        return [v.line, number(v.shove.time), unit(v.shove), NAMES.get(v.against, v.against),
                number(v.other.time if v.other else None), number(v.ratio), aim,
                "; ".join(v.faults) or "ok"]

    header = ["Scene", "Shove", "Unit", against, "Its time", ratio, target, "Checks"]
    return table(header, list(map(row, verdicts)), "<><<>>><")


def chart(races: list[Verdict]) -> str:
    """Bars of how many times faster Shove is, on a logarithmic scale that starts at parity."""
    bars = [(v, v.ratio) for v in races if v.ratio is not None]
    left, span, top, pitch = 170, 440, 56, 22
    bottom = top + pitch * len(bars)
    low = min([1.0, *(ratio for _, ratio in bars)])
    high = max([10.0, *(ratio for _, ratio in bars)])

    def x_of(ratio: float) -> float:
        return round(left + span * math.log(ratio / low) / math.log(high / low), 1)

    def text(x: float, y: float, words: str, anchor: str = "start", more: str = "") -> str:
        return f'<text x="{x}" y="{y}" text-anchor="{anchor}"{more}>{words}</text>'

    parts = [text(16, 26, "Times faster than the fastest peer, on one thread (log scale)",
                  more=' font-size="15" font-weight="bold"')]
    for tick in (tick for tick in (1, 2, 5, 10, 20, 50, 100, 200, 500) if tick <= high):
        parts.append(f'<path d="M{x_of(tick)} {top - 8}V{bottom}" stroke="#dde1e6"/>')
        parts.append(text(x_of(tick), bottom + 16, f"{tick}×", "middle", ' fill="#667"'))
    for index, (verdict, ratio) in enumerate(bars):
        y = top + pitch * index
        start, end = sorted((x_of(1), x_of(ratio)))
        parts.append(text(left - 10, y + 11, verdict.line, "end"))
        parts.append(f'<rect x="{start}" y="{y}" width="{end - start:.1f}" height="14" rx="2" '
                     'fill="#2f7fd1"/>')
        parts.append(text(end + 6, y + 11, f"{number(ratio)}× {NAMES[verdict.against]}"))
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 740 {bottom + 32}" width="740" '
        'font-family="sans-serif" font-size="12" fill="#223">',
        '<rect width="100%" height="100%" fill="#fff"/>', *parts, "</svg>\n"])
