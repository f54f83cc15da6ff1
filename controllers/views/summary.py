"""The two summaries, the article shaded by focus, and the charts of topics and entropy."""

import html
from typing import Any

from controllers.views.markup import actions, card, esc, marked
from generators.summary.records import Summary
from generators.text import content_words, lemma

# Name, colour and pattern. The colours read on light and on dark.
SERIES = {
    "article": ("Article", "#94a3b8", "."),
    "plain": ("Unsteered", "#0d9488", "/"),
    "steered": ("Steered", "#6366f1", ""),
}


def _with_topic(text: str, summary: Summary) -> str:
    wanted = content_words(" ".join(summary.topic.words))
    return marked(text, lambda word: lemma(word) in wanted, "topic")


def summaries(summary: Summary) -> str:
    def one(key: str, title: str, text: str) -> str:
        measured = (
            f"Topic entropy {summary.entropies[key]:.2f} nats · {len(text.split())} words"
            if summary.entropies
            else "&nbsp;"
        )
        aside = actions("summary", [summary]) if summary.done and key == "steered" else ""
        return card(
            title, f'<p class="text summary {key}">{_with_topic(text, summary)}</p>', hint=measured, aside=aside
        )

    return (
        f'<div class="pair">{one("plain", "Unsteered", summary.plain)}{one("steered", "Steered", summary.text)}</div>'
    )


def article(summary: Summary) -> str:
    low, high = (edge(passage.focus for passage in summary.passages) for edge in (min, max))
    body = "".join(
        "</p><p>"
        * passage.opens_paragraph
        + f'<span class="passage{"" if passage.read else " unread"}{" focused" * (passage.focus > 0)}" '
        f'style="--push:{(passage.focus - low) / (high - low or 1) * passage.read:.2f}">'
        f"{_with_topic(passage.text, summary)}</span> "
        for passage in summary.passages
    )
    hint = "Attention went to the yellow sentences, each in its turn; struck-out ones were not read."
    bag = f'<p class="hint">Topic words, in bold above: {esc(", ".join(summary.topic.words))}</p>'
    return card("What it read", f'<div class="text article scroll"><p>{body}</p></div>{bag}', hint=hint)


def topic_chart(summary: Summary) -> Any:
    import plotly.graph_objects as go

    assert summary.distributions and summary.entropies
    names, shares = summary.topic_names, summary.distributions
    shown = sorted(
        range(len(names)), key=lambda i: max(one[i] for one in shares.values()) + (names[i] == summary.topic.name)
    )[-5:]
    bars = [
        go.Bar(
            name=f"{label} {summary.entropies[key]:.2f}",
            y=[html.escape(names[i]) for i in shown],
            x=[shares[key][i] for i in shown],
            orientation="h",
            marker={"color": colour, "pattern": {"shape": pattern, "solidity": 0.25, "size": 4, "fillmode": "overlay"}},
            texttemplate="%{x:.0%}",
            textposition="outside",
            cliponaxis=False,
        )
        for key, (label, colour, pattern) in reversed(SERIES.items())
    ]
    return _styled(go.Figure(bars)).update_layout(
        xaxis={"tickformat": ".0%", "title": "Share of the text"}, legend_traceorder="reversed"
    )


def entropy_chart(summary: Summary) -> Any:
    import plotly.graph_objects as go

    lines = [
        go.Scatter(
            name=SERIES[key][0],
            y=list(values),
            x0=1,
            mode="lines",
            line={"color": SERIES[key][1], "dash": "dot" if key == "plain" else "solid"},
        )
        for key, values in (summary.entropy_by_token or {}).items()
    ]
    return _styled(go.Figure(lines)).update_layout(xaxis_title="Tokens written", yaxis_title="Entropy (nats)")


def _styled(figure: Any) -> Any:
    axis = {"gridcolor": "rgba(128,128,128,0.2)", "zeroline": False, "automargin": True, "fixedrange": True}
    return figure.update_layout(
        template="none",
        height=340,
        margin={"l": 10, "r": 30, "t": 30, "b": 10},
        paper_bgcolor="rgba(0,0,0,0)",
        plot_bgcolor="rgba(0,0,0,0)",
        font={"color": "#7b8494", "size": 12},
        legend={"orientation": "h", "y": 1, "yanchor": "bottom", "x": 1, "xanchor": "right"},
        xaxis=axis,
        yaxis=axis,
    )
