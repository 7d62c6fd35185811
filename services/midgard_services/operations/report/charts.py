"""Turns the rows of a query into a Plotly figure."""

import html
from collections import defaultdict
from collections.abc import Sequence
from itertools import cycle
from typing import Any, Final

import plotly.graph_objects as go
from plotly.colors import qualitative

from midgard_contracts.values import DAY_MS

Row = dict[str, Any]

_COLOURS: Final = qualitative.Safe
_GREY: Final = "#b9b4a8"
_LARGEST_MARKER_PX: Final = 11
_FRAME_MS: Final = 500


def lines(rows: Sequence[Row], y_title: str) -> go.Figure:
    """A line for each column but the first, which is the x."""
    x, *names = rows[0]
    traces = [go.Scatter(name=_words(name), **_points(rows, x, name)) for name in names]
    return _figure(traces, _words(x), y_title)


def lines_by_name(rows: Sequence[Row], y_title: str) -> go.Figure:
    """The columns are the x, a name and the y. Each name gets a line."""
    x, name, y = rows[0]
    groups = _grouped(rows, name).items()
    traces = [go.Scatter(name=_text(key), **_points(own, x, y)) for key, own in sorted(groups)]
    return _figure(traces, x, y_title).update_layout(showlegend=True)


def stacked(rows: Sequence[Row], y_title: str) -> go.Figure:
    """The columns are the x, a name and the y. Each name gets a layer."""
    x, name, y = rows[0]
    groups = _grouped(rows, name).items()
    traces = [go.Bar(name=_words(key), **_points(own, x, y)) for key, own in groups]
    return _figure(traces, x, y_title).update_layout(barmode="stack", showlegend=True)


def retention(rows: Sequence[Row], y_title: str) -> go.Figure:
    shares = [name for name in rows[0] if name.startswith("day_")]
    traces = [go.Bar(name=_words(name), **_points(rows, "joining_day", name)) for name in shares]
    return _figure(traces, "day of joining", y_title).update_yaxes(tickformat=".0%", range=[0, 1])


def unit_balance(rows: Sequence[Row], y_title: str) -> go.Figure:
    labelled = [row | {"unit": _words(row["unit"])} for row in rows]
    traces = [
        go.Bar(name=name, **_points(labelled, "unit", f"resources_{name}"))
        for name in ("killed", "lost")
    ]
    return _figure(traces, "", y_title)


def wars(rows: Sequence[Row], y_title: str) -> go.Figure:
    pairs = [_text(f"{row['attackers']} → {row['defenders']}") for row in rows]
    traces = [
        go.Bar(name=name, x=list(range(len(rows))), y=[sign * row[name] for row in rows])
        for name, sign in (("killed", 1), ("lost", -1), ("loot", 1))
    ]
    figure = _figure(traces, "", y_title).update_layout(barmode="relative")
    # Two alliances may have had the same tag, so the bars are placed by number.
    return figure.update_xaxes(tickvals=list(range(len(rows))), ticktext=pairs)


def map_over_time(rows: Sequence[Row], _: str) -> go.Figure:
    """A frame for each moment, with a slider. It opens on the last."""
    alliances = sorted({row["alliance"] for row in rows} - {None})
    colours = {None: _GREY} | dict(zip(alliances, cycle(_COLOURS)))
    largest = max(1, *(row["population"] for row in rows))
    frames = [
        go.Frame(name=str(moment), data=_villages(own, colours, largest))
        for moment, own in _grouped(rows, "moment").items()
    ]
    jump = {"mode": "immediate", "frame": {"duration": _FRAME_MS}, "transition": {"duration": 0}}
    steps = [
        {"label": f"{int(f.name) / DAY_MS:.1f}", "method": "animate", "args": [[f.name], jump]}
        for f in frames
    ]
    play = {"label": "Play", "method": "animate", "args": [None, jump]}
    reach = 5 + max(max(abs(row["x"]), abs(row["y"])) for row in rows)
    figure = _figure(frames[-1].data, "", "").update(frames=frames)
    figure.update_xaxes(range=[-reach, reach], constrain="domain")
    figure.update_yaxes(range=[-reach, reach], scaleanchor="x", constrain="domain")
    return figure.update_layout(
        height=720,
        hovermode="closest",
        legend={"itemsizing": "constant"},
        sliders=[{"steps": steps, "active": len(steps) - 1, "currentvalue": {"prefix": "day "}}],
        updatemenus=[{"type": "buttons", "buttons": [play], "x": 0, "xanchor": "left"}],
    )


def _villages(rows: Sequence[Row], colours: dict[Any, str], largest: int) -> list[go.Scatter]:
    """Every frame has a trace for every alliance, since a frame updates traces by their number."""
    groups = _grouped(rows, "alliance")
    return [
        go.Scatter(
            name=_text(alliance or "others"),
            mode="markers",
            hovertext=[_text(f"{row['player_name']}: {row['population']}") for row in own],
            marker={
                "color": colour,
                "size": [row["population"] for row in own],
                "sizemode": "area",
                "sizeref": 2 * largest / _LARGEST_MARKER_PX**2,
                "sizemin": 2,
                "line": {"width": 0},
            },
            **_points(own, "x", "y"),
        )
        for alliance, colour in colours.items()
        for own in [groups.get(alliance, [])]
    ]


def _figure(traces: Sequence[Any], x_title: str, y_title: str) -> go.Figure:
    return go.Figure(traces).update_layout(
        template="plotly_white",
        colorway=_COLOURS,
        height=340,
        margin={"l": 8, "r": 8, "t": 8, "b": 8},
        font={"family": "system-ui, sans-serif"},
        hovermode="x unified",
        legend={"orientation": "h", "y": 1.02, "yanchor": "bottom", "traceorder": "normal"},
        xaxis_title=x_title,
        yaxis={"title": y_title, "rangemode": "tozero"},
    )


def _points(rows: Sequence[Row], x: str, y: str) -> dict[str, list[Any]]:
    return {"x": [row[x] for row in rows], "y": [row[y] for row in rows]}


def _grouped(rows: Sequence[Row], column: str) -> dict[Any, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[column]].append(row)
    return groups


def _words(name: str) -> str:
    return _text(name.replace("_", " "))


def _text(text: str) -> str:
    """Plotly reads tags and entities in a label, and players choose their own names."""
    return html.escape(text, quote=False)
