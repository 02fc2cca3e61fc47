"""A notebook runs in the order of its method. Its page opens with the answer, and shows only the method's code."""

from nbformat import NotebookNode, from_dict

_SET_UP = {"parameters", "injected-parameters"}


def arranged(cells: list[NotebookNode]) -> list[NotebookNode]:
    """The cells as a reader meets them: those tagged `answer` follow the banner, and the set-up is folded into one."""
    opening = next((cell for cell in cells if _has_banner(cell)), None)
    answers = [cell for cell in cells if opening and cell is not opening and "answer" in _tags(cell)]
    set_up = [cell for cell in cells if opening and cell is not opening and _tags(cell) & _SET_UP and not cell.outputs]
    ordered = []
    for cell in cells:
        if cell is opening:
            cell.source = "\n\n".join(part.source for part in (*set_up, cell))
            ordered += [_tagged(shown, "hide-input") for shown in (cell, *answers)]
        elif not any(cell is moved for moved in (*answers, *set_up)):
            ordered.append(_tagged(cell, "remove-input") if _only_closes_the_page(cell) else cell)
    return ordered


def _tags(cell: NotebookNode) -> set[str]:
    return set(cell.metadata.get("tags", [])) if cell.cell_type == "code" else set()


def _tagged(cell: NotebookNode, tag: str) -> NotebookNode:
    cell.metadata = from_dict({"tags": sorted({*_tags(cell), tag})})
    return cell


def _has_banner(cell: NotebookNode) -> bool:
    return any("phasebook" in output.get("metadata", {}) for output in cell.get("outputs", []))


def _only_closes_the_page(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and cell.source.strip() == "page.close()"
