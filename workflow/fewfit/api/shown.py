"""A result that shows itself: as its sentences in a console, and with its chart in a notebook."""

from typing import TYPE_CHECKING

from fewfit.remedies import Style

if TYPE_CHECKING:
    from fewfit.report.drawing import Chart
    from fewfit.report.text_table import Parts


class Shown:
    def parts(self) -> "Parts":
        """Its sentences and tables, by their headings."""
        raise NotImplementedError

    def _chart(self) -> "Chart | None":
        return None

    def text(self, style: Style = "keywords") -> str:
        from fewfit.report.terminal import laid_out

        return laid_out(self.parts(), style)

    def __repr__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        from fewfit.report.page.cell import cell_html

        return cell_html(self.parts(), self._chart())
