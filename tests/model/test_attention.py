import torch

from samformer.model.attention import Attention, TimeBias


def test_bias_in_added_channels_equals_torchs_attention_with_a_mask():
    torch.manual_seed(0)
    attention, x, bias = Attention(16, 2, rank=0), torch.randn(1, 6, 16), torch.randn(2, 6, 3)
    reference = torch.nn.MultiheadAttention(16, 2, batch_first=True)
    projections = attention.q_proj, attention.k_proj, attention.v_proj
    reference.in_proj_weight.data = torch.cat([layer.weight for layer in projections])
    reference.in_proj_bias.data = torch.cat([layer.bias for layer in projections])
    reference.out_proj.load_state_dict(attention.out_proj.state_dict())

    expected, _ = reference(x, x, x, attn_mask=bias.repeat_interleave(2, dim=-1))

    torch.testing.assert_close(attention(x, x, x, bias=bias), expected)


def test_shut_time_bias_still_has_a_gradient_to_open_by():
    torch.manual_seed(0)
    attention, bias, x = Attention(16, 2, rank=0), TimeBias(2, frames=3), torch.randn(1, 6, 16)
    attention(x, x, x, bias=bias(cells=2)).square().sum().backward()
    assert 1e-4 < bias.share.grad[:, [0, 1, 3, 4]].abs().min() < bias.share.grad.abs().max() < 1e3
