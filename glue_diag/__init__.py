"""Which linguistic phenomena a model gets wrong, and whether two models really differ.

The names in `__all__` are the public interface; every submodule but `plot` is private.
"""

from typing import TYPE_CHECKING

from glue_diag import plot
from glue_diag.analysis.analyze import analyze
from glue_diag.analysis.gate import gate
from glue_diag.analysis.public import Analysis
from glue_diag.errors import GlueDiagError
from glue_diag.findings import Finding
from glue_diag.predict.labelling import predict_labels
from glue_diag.render.latex.scores import to_latex
from glue_diag.render.report import write_report
from glue_diag.suites.load import load_suite
from glue_diag.suites.suite import Suite
from glue_diag.version import __version__ as __version__

__all__ = [
    "Analysis",
    "Finding",
    "GlueDiagError",
    "Suite",
    "analyze",
    "gate",
    "load_suite",
    "plot",
    "predict_labels",
    "score_benchmark",
    "to_latex",
    "write_report",
]

if TYPE_CHECKING:
    from glue_diag.benchmark.public import score_benchmark
else:

    def __getattr__(name: str) -> object:
        """Every command imports this package, and few need the benchmark's modules."""
        if name != "score_benchmark":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from glue_diag.benchmark.public import score_benchmark

        return score_benchmark

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
