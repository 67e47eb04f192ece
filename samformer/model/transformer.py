"""The encoder over all of a clip's cells, and the decoder. Layers bear the names of DETR's weights."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from samformer.model.attention import AdaptedLinear, Attention, TimeBias
from samformer.model.spec import Architecture


@dataclass
class Memory:
    """An encoded clip: `tokens` and `positions` (B, T, n, d) for n cells a frame; `valid` (B, n)."""

    tokens: Tensor
    positions: Tensor
    valid: Tensor


class Layer(nn.Module):
    """What encoder and decoder layers share: self-attention and the feed-forward block."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        width, hidden, rank = architecture.width, architecture.hidden_width, architecture.adapter_rank
        self.self_attn = Attention(width, architecture.heads, rank)
        self.self_attn_layer_norm = nn.LayerNorm(width)
        self.fc1 = nn.Linear(width, hidden)
        self.fc2 = AdaptedLinear(hidden, width, rank)
        self.final_layer_norm = nn.LayerNorm(width)
        self.dropout = nn.Dropout(architecture.dropout)

    def attend_self(self, x: Tensor, positions: Tensor, valid: Tensor | None, bias: Tensor | None) -> Tensor:
        placed = x + positions
        return self.self_attn_layer_norm(x + self.dropout(self.self_attn(placed, placed, x, valid, bias)))

    def feed_forward(self, x: Tensor) -> Tensor:
        return self.final_layer_norm(x + self.dropout(self.fc2(self.fc1(x).relu())))


class EncoderLayer(Layer):
    def __init__(self, architecture: Architecture, frames: int) -> None:
        super().__init__(architecture)
        self.time_bias = TimeBias(architecture.heads, frames) if frames > 1 else None

    def forward(self, memory: Memory) -> Memory:
        frames, cells = memory.tokens.shape[1:3]
        tokens, positions = memory.tokens.flatten(1, 2), memory.positions.flatten(1, 2)
        bias = self.time_bias(cells) if self.time_bias else None
        x = self.attend_self(tokens, positions, memory.valid.repeat(1, frames), bias)
        return Memory(self.feed_forward(x).unflatten(1, (frames, cells)), memory.positions, memory.valid)


class DecoderLayer(Layer):
    """Reads each frame apart, and mixes the readings by learned shares that start on the keyframe alone.

    One softmax over all frames with a time bias would not do here: DETR's logits for the same query
    differ by up to 50 between frames, so any bias that can be learned is swamped.
    """

    def __init__(self, architecture: Architecture, frames: int, keyframe: int) -> None:
        super().__init__(architecture)
        self.encoder_attn = Attention(architecture.width, architecture.heads, architecture.adapter_rank)
        self.encoder_attn_layer_norm = nn.LayerNorm(architecture.width)
        self.frame_share = nn.Parameter(torch.zeros(frames, 1, architecture.width))
        self.frame_share.data[keyframe] = 1

    def forward(self, x: Tensor, positions: Tensor, memory: Memory) -> Tensor:
        x = self.attend_self(x, positions, None, None)
        frames = memory.tokens.shape[1]
        read = self.encoder_attn(
            (x + positions).repeat_interleave(frames, dim=0),
            (memory.tokens + memory.positions).flatten(0, 1),
            memory.tokens.flatten(0, 1),
            memory.valid.repeat_interleave(frames, dim=0),
        )
        read = (read.unflatten(0, (-1, frames)) * self.frame_share).sum(1)
        return self.feed_forward(self.encoder_attn_layer_norm(x + self.dropout(read)))


class Encoder(nn.Module):
    def __init__(self, architecture: Architecture, frames: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(EncoderLayer(architecture, frames) for _ in range(architecture.encoder_layers))

    def forward(self, tokens: Tensor, positions: Tensor, valid: Tensor) -> Memory:
        """`tokens` and `positions` are (B, T, h, w, d), and `valid` is (B, h, w)."""
        memory = Memory(tokens.flatten(2, 3), positions.flatten(2, 3), valid.flatten(1))
        for layer in self.layers:
            memory = layer(memory)
        return memory


class Decoder(nn.Module):
    def __init__(self, architecture: Architecture, frames: int, keyframe: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(
            DecoderLayer(architecture, frames, keyframe) for _ in range(architecture.decoder_layers)
        )
        self.layernorm = nn.LayerNorm(architecture.width)

    def forward(self, x: Tensor, positions: Tensor, memory: Memory) -> Tensor:
        """Queries and their positions (B, Q, d) -> their states after each layer, (L, B, Q, d)."""
        states = []
        for layer in self.layers:
            x = layer(x, positions, memory)
            states.append(x)
        return self.layernorm(torch.stack(states))
