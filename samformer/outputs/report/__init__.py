"""Pages that open from disk: a result's report, and a batch's index. `docs/report.md` describes them."""

from samformer.outputs.report.index import write_index
from samformer.outputs.report.page import write_report

__all__ = ["write_index", "write_report"]
