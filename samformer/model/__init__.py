"""The SaMFormer network and its checkpoints."""
