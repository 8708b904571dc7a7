from matplotlib.figure import Figure

from oncorepro.methods.enrichment import over_representation
from oncorepro.plots.enrichment import plot_enrichment

GENES = [f"G{i}" for i in range(200)]
SETS = {"KEGG_CELL_CYCLE": GENES[:10], "GOBP_WEAK": GENES[7:90], "GO_MISSED": GENES[100:120]}


def test_only_significant_sets_are_coloured_and_missed_ones_are_left_out():
    ax = plot_enrichment(over_representation(GENES[:8], SETS, GENES), ax=Figure().subplots())
    assert [label.get_text() for label in ax.get_yticklabels()] == ["Cell cycle", "Weak"]
    bars = sorted((bar for bars in ax.containers for bar in bars), key=lambda bar: bar.get_y())
    assert [len(set(bar.get_facecolor()[:3])) > 1 for bar in bars] == [True, False]


def test_no_overlap_is_said_in_words():
    ax = plot_enrichment(over_representation([], SETS, GENES), ax=Figure().subplots())
    assert "No set" in ax.texts[0].get_text()
