"""The network in PyTorch: the encoder's layers, a linear layer for the tags, and the files that ship."""

import json
import tempfile
from pathlib import Path
from typing import Any, Self

import numpy as np
import onnx
import torch
from onnx.numpy_helper import to_array
from onnxruntime.quantization import QuantType, quantize_dynamic
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from reservo_site.concierge.builtin.network.inputs import FEATURES, MOST_PIECES, NO_SPELLING, SPELLINGS
from reservo_site.concierge.builtin.tags import FLAGS, ROLES

WIDTH, HEADS, LAYERS, SPELT, NEAR = 384, 12, 12, 40, 160
# Each part of a layer, and its name in the pretrained encoder.
PARTS = {
    "mixing": "attention.output.dense",
    "mixed": "attention.output.LayerNorm",
    "widening": "intermediate.dense",
    "narrowing": "output.dense",
    "done": "output.LayerNorm",
}


class Linear(nn.Module):
    """Its weight has a column for each output, as in ONNX, so the exported weight keeps its name."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.weight, self.bias = nn.Parameter(torch.zeros(inputs, outputs)), nn.Parameter(torch.zeros(outputs))

    def forward(self, state: Tensor) -> Tensor:
        if torch.onnx.is_in_onnx_export():
            return state @ self.weight + self.bias
        return torch.addmm(self.bias, state.flatten(0, 1), self.weight).unflatten(0, state.shape[:2])


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.attending, self.mixing = Linear(WIDTH, 3 * WIDTH), Linear(WIDTH, WIDTH)
        self.widening, self.narrowing = Linear(WIDTH, 4 * WIDTH), Linear(4 * WIDTH, WIDTH)
        self.mixed, self.done = nn.LayerNorm(WIDTH, 1e-12), nn.LayerNorm(WIDTH, 1e-12)

    def forward(self, state: Tensor, mask: Tensor | None) -> Tensor:
        count, size = state.shape[:2]
        query, key, value = self.attending(state).view(count, size, 3, HEADS, -1).permute(2, 0, 3, 1, 4).unbind(0)
        # On a CPU, PyTorch's own attention takes as long to differentiate as all the rest.
        scores = query @ key.transpose(2, 3) * (WIDTH // HEADS) ** -0.5
        heard = ((scores if mask is None else scores + mask).softmax(-1) @ value).transpose(1, 2)
        state = self.mixed(state + self.mixing(heard.reshape(count, size, WIDTH)))
        return self.done(state + self.narrowing(functional.gelu(self.widening(state))))


class Neighbours(nn.Module):
    """The encoder was taught to sum a sentence up, and blurs its words. This looks at the few around each one."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.opening, self.windows = Linear(inputs, NEAR), nn.ModuleList(Linear(5 * NEAR, NEAR) for _ in range(2))
        for part in (self.opening, *self.windows):
            nn.init.normal_(part.weight, std=0.5 * len(part.weight) ** -0.5)

    def forward(self, state: Tensor, real: Tensor | None) -> Tensor:
        state, size = self.opening(functional.dropout(state, 0.1, self.training)), state.shape[1]
        for step, window in enumerate(self.windows, 1):
            wide = functional.layer_norm(state, (NEAR,)).to(state.dtype)
            wide = functional.pad(wide if real is None else wide * real[..., None], (0, 0, 2 * step, 2 * step))
            around = torch.cat([wide[:, first * step : first * step + size] for first in range(5)], 2)
            state = state + functional.gelu(window(around))
        return functional.layer_norm(state, (NEAR,)).to(state.dtype)


class TrainedNetwork(nn.Module):
    def __init__(self, kinds: list[str]) -> None:
        super().__init__()
        self.kinds, self.places = kinds, nn.Parameter(torch.zeros(MOST_PIECES + 2, WIDTH))
        self.features, self.ready = Linear(len(FEATURES), WIDTH), nn.LayerNorm(WIDTH, 1e-12)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.spellings, self.spelt = nn.Parameter(torch.zeros(SPELLINGS, SPELT)), Linear(SPELT, WIDTH)
        self.neighbours = Neighbours(WIDTH + SPELT + len(FEATURES))
        self.tags = Linear(WIDTH + SPELT + NEAR, 1 + len(kinds) + len(FLAGS) + len(ROLES))
        self.matching = nn.Parameter(torch.tensor([20.0, 2.0, 9.0]))  # Of the sense, the shared words, and no policy.

    def forward(
        self, words: Tensor, features: Tensor, spellings: Tensor, real: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """Each piece's scores for the tags, and the whole text's sense. `real` is false for padding."""
        spelt = functional.embedding(spellings, self.spellings, padding_idx=0).sum(2)
        state = self.ready(words + self.places[: words.shape[1]] + self.features(features) + self.spelt(spelt))
        state = functional.dropout(state, 0.1, self.training)
        state = state.to(torch.bfloat16) if torch.is_autocast_enabled("cpu") else state
        mask = None if real is None else (~real[:, None, None] * -1e4).to(state.dtype)
        for layer in self.layers[:3]:
            state = layer(state, mask)
        spelt = 3 * spelt.to(state.dtype)
        near = self.neighbours(torch.cat([state, spelt, 3 * features.to(state.dtype)], 2), real)
        for layer in self.layers[3:]:
            state = layer(state, mask)
        whole = (state if real is None else state * real[..., None]).sum(1)
        seen = functional.dropout(torch.cat([state, spelt, near], 2), 0.1, self.training)
        return self.tags(seen), functional.normalize(whole, dim=-1)

    @classmethod
    def pretrained(cls, kinds: list[str], encoder: Path) -> Self:
        base, network = load_file(encoder / "model.safetensors"), cls(kinds)
        places = base["embeddings.position_embeddings.weight"] + base["embeddings.token_type_embeddings.weight"][0]
        weights = {"places": places[: MOST_PIECES + 2]}
        for kind in ("weight", "bias"):
            weights[f"ready.{kind}"] = base[f"embeddings.LayerNorm.{kind}"]
            for number in range(LAYERS):
                theirs, ours = f"encoder.layer.{number}", f"layers.{number}"
                three = [base[f"{theirs}.attention.self.{name}.{kind}"] for name in ("query", "key", "value")]
                weights[f"{ours}.attending.{kind}"] = torch.cat(three).t()
                weights |= {
                    f"{ours}.{part}.{kind}": base[f"{theirs}.{name}.{kind}"].t() for part, name in PARTS.items()
                }
        # Most words start no clause, raise no flag and have no role.
        weights["tags.bias"] = torch.tensor([-2.0, *[0] * len(kinds), *[-2.5] * len(FLAGS), 4, *[0] * (len(ROLES) - 1)])
        weights["spelt.weight"] = torch.randn(SPELT, WIDTH) / 100
        weights["tags.weight"] = torch.randn_like(network.tags.weight) / 100
        network.load_state_dict(weights, strict=False)
        return network

    @classmethod
    def shipped(cls, kinds: list[str], folder: Path) -> Self:
        """To go on from. A kind or a flag that it has never seen starts with no weights."""
        graph = onnx.load(folder / "network.onnx").graph
        stored = {one.name.replace("spellings.1", "spellings"): to_array(one) for one in graph.initializer}
        # The exporter stores weights that are equal only once.
        stored |= {node.output[0]: stored.get(node.input[0]) for node in graph.node if node.op_type == "Identity"}
        facts, network = json.loads((folder / "network.json").read_bytes()), cls(kinds)
        weights = {name: _restored(name, stored) for name in network.state_dict().keys() - {"matching"}}
        known, after = facts["kinds"], 1 + len(facts["kinds"])
        columns = [0, *(1 + known.index(kind) if kind in known else -1 for kind in kinds)]
        columns += [after + facts["flags"].index(flag) if flag in facts["flags"] else -1 for flag in FLAGS]
        columns += range(after + len(facts["flags"]), after + len(facts["flags"]) + len(ROLES))
        for name in ("tags.weight", "tags.bias"):
            weights[name] = np.concatenate([weights[name], weights[name][..., :1] * 0], axis=-1)[..., columns]
        weights["matching"] = np.array(list(facts["matching"].values()))
        network.load_state_dict({name: torch.tensor(value) for name, value in weights.items()})
        return network

    def ship(self, folder: Path) -> None:
        """In 7 bits of a byte, since older processors overflow on the eighth."""
        self.eval()
        axes = {name: {1: "pieces"} for name in ("words", "features", "spellings", "tags")}
        example = (torch.zeros(1, 5, WIDTH), torch.zeros(1, 5, len(FEATURES)), torch.tensor([[NO_SPELLING] * 5]))
        with tempfile.TemporaryDirectory() as scratch:
            exact = Path(scratch) / "exact.onnx"
            names = {"input_names": ["words", "features", "spellings"], "output_names": ["tags", "sense"]}
            torch.onnx.export(self, example, exact, dynamic_axes=axes, opset_version=20, dynamo=False, **names)
            options = {"per_channel": True, "reduce_range": True, "weight_type": QuantType.QInt8}
            kept = ["/features/MatMul", "/spelt/MatMul", "/tags/MatMul"]
            quantize_dynamic(exact, folder / "network.onnx", ["MatMul", "Gather"], nodes_to_exclude=kept, **options)
        matching = dict(zip(("sense", "words", "none"), self.matching.tolist(), strict=True))
        facts = {"kinds": self.kinds, "flags": FLAGS, "matching": matching}
        (folder / "network.json").write_text(json.dumps(facts, indent=1) + "\n")


def _restored(name: str, stored: dict[str, Any]) -> Any:
    if name in stored:
        return stored[name]
    return (stored[f"{name}_quantized"].astype(np.float32) - stored[f"{name}_zero_point"]) * stored[f"{name}_scale"]
