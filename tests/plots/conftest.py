import matplotlib.pyplot as plt
import pytest


@pytest.fixture(autouse=True)
def default_style():
    """Another test may have left the book's theme on."""
    with plt.style.context("default"):
        yield
