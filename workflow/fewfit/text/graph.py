"""What a network's ONNX file says of itself: where its weights lie, and what it gives."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

SENTENCE = "sentence_embedding"
TOKENS = ("last_hidden_state", "token_embeddings")


class Output(NamedTuple):
    name: str
    shape: list[int]  # with 0 for a size that varies; empty where the file states none


class Graph(NamedTuple):
    weights: list[str]  # the files that hold some, from the network's own folder
    outputs: list[Output]

    def vectors_at(self, width: int | None) -> int | None:
        """The output with a text's vector, or else its tokens'. None where that is not clear."""
        names = [each.name for each in self.outputs]
        for name in SENTENCE, *TOKENS:
            if name in names:
                return names.index(name)
        # torch names an output after its last step, so there only the shape tells.
        possible = [
            place
            for place, (name, shape) in enumerate(self.outputs)
            if "logits" not in name.lower()
            and (not shape or (len(shape) == 3 and (not width or shape[-1] in (0, width))))
        ]
        return possible[0] if len(possible) == 1 else None


def read_graph(path: Path) -> Graph:
    """Raises `ValueError` if the file is no network."""
    import onnx
    from google.protobuf.message import DecodeError

    try:
        model = onnx.load(path, format="protobuf", load_external_data=False)
    except DecodeError:
        raise ValueError("it is not in the ONNX format") from None
    outputs = [
        Output(each.name, [size.dim_value for size in each.type.tensor_type.shape.dim])
        for each in model.graph.output
    ]
    return Graph(sorted(set(_locations(model))), outputs)


def _locations(part: Any) -> Iterator[str]:
    """A tensor may lie in a constant, a subgraph or a function, so every part is searched."""
    if part.DESCRIPTOR.name == "TensorProto":
        if part.data_location == part.EXTERNAL:
            yield from (each.value for each in part.external_data if each.key == "location")
        return
    for field, value in part.ListFields():
        if field.message_type:
            for inner in [value] if hasattr(value, "ListFields") else value:
                yield from _locations(inner)
